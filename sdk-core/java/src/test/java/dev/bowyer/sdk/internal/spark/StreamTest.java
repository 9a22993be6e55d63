package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stream reads every file that arrives, or fails. */
class StreamTest {
  @TempDir Path input;
  @TempDir Path work;

  private final List<String> rows = new CopyOnWriteArrayList<>();
  private StreamingQuery query;

  @org.junit.jupiter.api.AfterEach
  void stopQuery() throws Exception {
    query.stop();
  }

  @Test
  void filesOfAnyAgeAreRead() throws Exception {
    moveIn("future.txt", "1", 400);
    startQuery(load(Map.of()).select("bus", "_metadata.file_name"));
    moveIn("today.txt", "2", 0);
    moveIn("old.txt", "3", -8);
    query.processAllAvailable();
    assertThat(rows).containsExactlyInAnyOrder("1,future.txt", "2,today.txt", "3,old.txt");
  }

  @Test
  void fileNamesWithGlobCharactersAreReadOnce() throws Exception {
    moveIn("tail=N1/[a].txt", "1", 0);
    moveIn("tail=N1/{b}.txt", "2", 0);
    moveIn("tail=N2/c.txt", "3", 0);
    startQuery(load(Map.of()).select("bus", "tail", "_metadata.file_size"));
    assertThat(rows).containsExactlyInAnyOrder("1,N1,2", "2,N1,2", "3,N2,2");
    query.stop();

    moveIn("tail=N2/[d].txt", "4", 0);
    moveIn("tail=N2/e.txt", "5", 0);
    startQuery(load(Map.of("recursiveFileLookup", "true")).select("bus"));
    assertThat(rows.subList(3, rows.size())).containsExactlyInAnyOrder("4", "5");
  }

  @Test
  void explicitMaxFileAgeIsHonored() throws Exception {
    moveIn("today.txt", "1", 0);
    startQuery(load(Map.of("MAXFILEAGE", "1d")).select("bus"));
    moveIn("old.txt", "2", -8);
    query.processAllAvailable();
    assertThat(rows).containsExactly("1");
  }

  @Test
  void sideFileIsReadOnceForEachStart() throws Exception {
    Path units = Files.writeString(work.resolve("units"), "ft");
    Dataset<Row> stream = load(Map.of("units", units.toString())).select("bus", "unit");
    moveIn("a.txt", "1", 0);
    startQuery(stream);
    Files.writeString(units, "kt");
    moveIn("b.txt", "2", 0);
    query.processAllAvailable();
    query.stop();

    moveIn("c.txt", "3", 0);
    startQuery(stream);
    assertThat(rows).containsExactly("1,ft", "2,ft", "3,kt");
  }

  @Test
  void restartKeepsTheSchemaOfItsLoad() throws Exception {
    moveIn("day=1/a.txt", "1", 0);
    Dataset<Row> stream = load(Map.of());
    moveIn("day=3000000000/a.txt", "2", 0);
    assertThatThrownBy(() -> startQuery(stream)).hasStackTraceContaining("3000000000");

    startQuery(load(Map.of()).select("bus", "day"));
    assertThat(rows).containsExactlyInAnyOrder("1,1", "2,3000000000");
  }

  @Test
  void nestedFileThatArrivesLaterFailsTheStream() throws Exception {
    startQuery(load(Map.of()));
    moveIn("2024/a.txt", "1", 0);
    assertThatThrownBy(() -> query.awaitTermination(60_000))
        .hasMessageContaining("2024/a.txt would be skipped");
  }

  @Test
  void fileThatArrivesBesidePartitionsFailsTheStreamAndIsNotLost() throws Exception {
    moveIn("tail=N1/a.txt", "1", 0);
    startQuery(load(Map.of()).select("bus"));
    moveIn("stray.txt", "2", 0);
    assertThatThrownBy(() -> query.awaitTermination(60_000))
        .hasMessageContaining("stray.txt")
        .hasMessageContaining("recursiveFileLookup");

    startQuery(load(Map.of("recursiveFileLookup", "true")).select("bus"));
    assertThat(rows).containsExactly("1", "2");
  }

  @Test
  void explicitlyNonRecursiveStreamSkipsFilesBesidePartitions() throws Exception {
    moveIn("tail=N1/a.txt", "1", 0);
    startQuery(load(Map.of("recursiveFileLookup", "false")).select("bus", "tail"));
    moveIn("stray.txt", "2", 0);
    query.processAllAvailable();
    moveIn("tail=N2/a.txt", "3", 0);
    query.processAllAvailable();
    assertThat(rows).containsExactly("1,N1", "3,N2");
  }

  @Test
  void partitionsThatAppearInAnEmptyDirectoryNeedARestartOrASchema() throws Exception {
    startQuery(load(Map.of()));
    moveIn("tail=N1/a.txt", "1", 0);
    assertThatThrownBy(() -> query.awaitTermination(60_000))
        .hasMessageContaining("partition columns [tail]");

    startQuery(load(Map.of()).select("bus", "tail"));
    assertThat(rows).containsExactly("1,N1");
  }

  @Test
  void givenSchemaMayNamePartitionsThatAppearLater() throws Exception {
    startQuery(
        TestSpark.getSession()
            .readStream()
            .format(LineSource.FORMAT)
            .schema("bus INT, tail STRING")
            .load(input.toString()));
    moveIn("tail=N1/a.txt", "1", 0);
    query.processAllAvailable();
    assertThat(rows).containsExactly("1,N1");
  }

  private Dataset<Row> load(Map<String, String> options) {
    return TestSpark.getSession()
        .readStream()
        .format(LineSource.FORMAT)
        .options(options)
        .load(input.toString());
  }

  private void startQuery(Dataset<Row> stream) throws Exception {
    List<String> target = rows;
    VoidFunction2<Dataset<Row>, Long> sink = (batch, id) -> target.addAll(collectText(batch));
    query =
        stream
            .writeStream()
            .foreachBatch(sink)
            .option("checkpointLocation", work + "/checkpoint")
            .start();
    query.processAllAvailable();
  }

  private void moveIn(String name, String digits, int daysFromNow) throws IOException {
    Path staged = LineSource.writeFile(work.resolve("staged"), digits);
    Files.setLastModifiedTime(
        staged, FileTime.from(Instant.now().plus(Duration.ofDays(daysFromNow))));
    Files.createDirectories(input.resolve(name).getParent());
    Files.move(staged, input.resolve(name));
  }
}
