package dev.bowyer.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.conformance.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads two files that differ in their epochs, units, types and datasets as one table. */
class DirectoryIT {
  @TempDir static Path inputDirectory;

  @BeforeAll
  static void writeInput() throws IOException {
    Fixtures.writeFile("day_1", inputDirectory);
    Fixtures.writeFile("day_2", inputDirectory);
  }

  private static DataFrameReader createReader() {
    return LocalSpark.session().read().format("hdf5");
  }

  private static Dataset<Row> loadDatasets(String paths) {
    return createReader().option("dataset", paths).load(inputDirectory.toString());
  }

  @Test
  void decodesEachEpochAndReturnsNullsForAMissingDataset() {
    assertThat(
            loadDatasets("time,first_only")
                .selectExpr("unix_seconds(time)", "first_only")
                .collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create(1_577_836_800L, 7L), RowFactory.create(1_577_923_200L, null));
  }

  @Test
  void namesThatDifferInCaseDoNotSwap() {
    Dataset<Row> table = createReader().option("group", "/cases").load(inputDirectory.toString());
    assertThat(table.select("T", "t_2").collectAsList())
        .containsExactly(RowFactory.create(300L, 1L), RowFactory.create(300L, 1L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "speed|'m/s' for units, but the table has 'kt'",
        "grid|_dimensions, but the table has",
        "df/table|'datetime64[us]' for pandas_time_type"
      })
  void fileWithAnotherMeaningForAColumnIsABadFile(String paths, String expectedMessage) {
    assertThatThrownBy(() -> loadDatasets(paths).collectAsList())
        .hasStackTraceContaining(expectedMessage);
  }

  @Test
  void selectionThatNoFileHasIsAnInvalidOption() {
    assertThatThrownBy(() -> loadDatasets("sped"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Similar paths: /speed");
  }

  @Test
  void datasetThatTheFirstFileLacksNeedsMergeSchema() {
    assertThatThrownBy(() -> loadDatasets("first_only,second_only"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("Cannot find dataset /second_only", "mergeSchema=true");
    DataFrameReader reader = createReader().option("mergeSchema", true);
    String path = inputDirectory.toString();
    assertThat(reader.option("dataset", "first_only,second_only").load(path).collectAsList())
        .containsExactlyInAnyOrder(RowFactory.create(7L, null), RowFactory.create(null, 8L));
    assertThatThrownBy(() -> reader.option("dataset", "time,sped").load(path))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Cannot find dataset /sped");
  }

  @Test
  void sizeEstimateFollowsTheShape(@TempDir Path directory) throws IOException {
    Dataset<Row> table =
        createReader()
            .option("dataset", "frames")
            .load(Fixtures.writeFile("mixed_row_sizes", directory).toString());
    assertThat(table.queryExecution().optimizedPlan().stats().sizeInBytes().longValue())
        .isBetween(16L << 20, 64L << 20);
  }
}
