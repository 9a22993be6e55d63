package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Opens the files in {@code format-version-1}, which release 0.1.0 (commit 3928456) wrote with
 * {@link LineSource}. Never regenerate them.
 *
 * <p>Its stream read {@code a.txt}, then {@code b.txt} and {@code c.txt}, and was stopped before it
 * committed the second micro-batch. Its batch query read all three. The paths are on a ViewFs
 * mount, so that they are the same on every machine.
 */
class StoredFormatTest {
  private static final String ROOT = "viewfs://fixture/data";

  @TempDir Path directory;

  private SparkSession session;

  @BeforeEach
  void mountFixture() throws IOException {
    FileUtils.copyDirectory(
        Path.of("src/test/resources/format-version-1").toFile(), directory.toFile());
    writeInput("a.txt", "1x");
    writeInput("b.txt", "y2");
    writeInput("c.txt", "!");
    session =
        TestSpark.createSession(
            Map.of(
                "fs.viewfs.mounttable.fixture.link./data",
                directory.toUri().toString(),
                "fs.viewfs.impl.disable.cache",
                "true"));
  }

  @Test
  void newQueryAddsEqualEntriesBesideTheStoredOnes() {
    Map<String, List<String>> stored = new HashMap<>();
    for (String glob :
        List.of("batch-bad/*/bad_records", "batch-bad/*/bad_files", "batch-metrics")) {
      stored.put(glob, readJson(glob));
    }
    assertThat(stored.get("batch-bad/*/bad_records")).hasSize(2);
    assertThat(stored.get("batch-bad/*/bad_files")).hasSize(1);
    assertThat(stored.get("batch-metrics")).hasSize(3);

    ReadPath.LOAD.read(session, ROOT + "/input", createOptions("batch"), "true").collectAsList();
    stored.forEach((glob, entries) ->
        assertThat(readJson(glob))
            .containsExactlyInAnyOrderElementsOf(
                entries.stream().flatMap(entry -> Stream.of(entry, entry)).toList()));
  }

  @Test
  void streamResumesAndKeepsOneCopyOfTheReplayedEntries() throws Exception {
    writeInput("d.txt", "3z");
    List<String> rows = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> sink = (batch, id) -> rows.addAll(collectText(batch));
    StreamingQuery query =
        session
            .readStream()
            .format(LineSource.FORMAT)
            .options(createOptions("stream"))
            .load(ROOT + "/input")
            .select("bus")
            .writeStream()
            .foreachBatch(sink)
            .option("checkpointLocation", directory + "/checkpoint")
            .start();
    query.processAllAvailable();
    query.stop();

    assertThat(rows).containsExactly("2", "3");
    assertThat(readFileNames("stream-bad/*/*")).containsExactly("a.txt", "b.txt", "c.txt", "d.txt");
    assertThat(readFileNames("stream-metrics")).containsExactly("a.txt", "b.txt", "c.txt", "d.txt");
  }

  private static Map<String, String> createOptions(String kind) {
    return Map.of(
        "badRecordsPath",
        ROOT + "/" + kind + "-bad",
        "metricsPath",
        ROOT + "/" + kind + "-metrics");
  }

  private List<String> readJson(String glob) {
    return session.read().json(directory + "/" + glob).toJSON().collectAsList();
  }

  private List<String> readFileNames(String glob) {
    return collectText(
        session
            .read()
            .json(directory + "/" + glob)
            .selectExpr("substring_index(path, '/', -1) name")
            .orderBy("name"));
  }

  private void writeInput(String name, String digits) throws IOException {
    Path file = LineSource.writeFile(directory.resolve("input").resolve(name), digits);
    Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2026-01-01T00:00:00Z")));
  }
}
