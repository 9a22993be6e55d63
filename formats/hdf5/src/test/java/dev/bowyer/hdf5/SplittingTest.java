package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.createRead;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplittingTest {
  private static Read selectReadings(String datasets) {
    return createRead("readings").option("dataset", datasets).option("rowIndex", "true");
  }

  @ParameterizedTest
  @CsvSource({"1, 4096", "1, 7", "5, 45", "200, 4096"})
  void decodesEachChunkOnce(int splitCount, int batchSize) throws IOException {
    Outcome outcome =
        selectReadings("grid").splitCount(splitCount).batchSize(batchSize).run(SOURCE);
    assertThat(outcome.rows()).hasSize(1_000);
    assertThat(outcome.counts()).containsEntry("chunks_read", 34L * 2);
  }

  @ParameterizedTest
  @CsvSource({"flat, labels", "flat, times", "frames, labels", "frames, times"})
  void smallDatasetDoesNotPreventSplittingOfLargeDataset(String largeDataset, String smallDataset)
      throws IOException {
    List<Outcome> splits =
        createRead("mixed_row_sizes")
            .option("dataset", largeDataset + "," + smallDataset)
            .columns(smallDataset)
            .splitCount(4)
            .runSplits(SOURCE);
    assertThat(splits).map(split -> split.rows().size()).containsExactly(16, 16, 16, 16);
    assertThat(splits)
        .flatMap(split -> split.column(smallDataset))
        .isEqualTo(IntStream.range(0, 64).boxed().toList());
  }

  @Test
  void rowIndexFilterReadsOnlyMatchingChunks() throws IOException {
    Filter filter =
        new Filter.Integers(
            List.of(
                new Filter.Range(Long.MIN_VALUE, -1),
                new Filter.Range(101, 101),
                new Filter.Range(199, 200),
                new Filter.Range(999, Long.MAX_VALUE)));
    Outcome outcome = selectReadings("id").splitCount(3).filter("index_0", filter).run(SOURCE);
    assertThat(outcome.column("id")).containsExactly(101, 199, 200, 999);
    assertThat(outcome.counts()).containsEntry("chunks_read", 3L);
  }

  @Test
  void readsOnlyChunksOfSelectedColumns() throws IOException {
    assertThat(selectReadings("id,grid,name").columns("id").run(SOURCE).counts())
        .containsEntry("chunks_read", 10L);
  }

  @Test
  void emptyProjectionReadsNoChunks() throws IOException {
    Outcome outcome = selectReadings("id,grid,name").columns().run(SOURCE);
    assertThat(outcome.rows()).hasSize(1_000);
    assertThat(outcome.counts()).containsEntry("chunks_read", 0L);
  }

  @Test
  void readsOversizedRowOfChunksInTiles() throws IOException {
    Outcome outcome =
        createRead("oversized_rows")
            .option("dataset", "x")
            .option("rowDims", "2")
            .option("rowIndex", "true")
            .columns("index_0", "index_1")
            .splitCount(5)
            .run(SOURCE);
    assertThat(outcome.rows())
        .hasSize(6_000)
        .doesNotHaveDuplicates()
        .element(1_000)
        .isEqualTo(List.of(1L, 0L));
  }
}
