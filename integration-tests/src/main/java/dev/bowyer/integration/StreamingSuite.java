package dev.bowyer.integration;

import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.examples.BackfillDelta;
import dev.bowyer.examples.DataQuality;
import dev.bowyer.examples.StreamToDelta;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Kills the streaming example during a micro-batch, and restarts it with another core count. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StreamingSuite {
  private final Path inputDirectory;
  private final Path outputDirectory;
  private final RecordingDirectory recordings;

  StreamingSuite() throws IOException {
    inputDirectory = createDirectory("input");
    outputDirectory = createDirectory("output");
    recordings = new RecordingDirectory(inputDirectory);
  }

  @BeforeAll
  void killAndRestartExample() throws Exception {
    setAgeInDays(recordings.addRecording("first.c10", 100_000, 0), 2);
    setAgeInDays(recordings.addRecording("corrupt.c10", 100_000, 0.05), 1);
    killExampleDuringSecondBatch();

    setAgeInDays(recordings.addRecording("late upload.c10", 20_000, 0.1), 400);
    setAgeInDays(Files.writeString(inputDirectory.resolve("notes.c10"), "Not a recording."), 400);
    StreamToDelta.main(new String[] {inputDirectory.toString(), outputDirectory.toString()});
  }

  @Test
  void tableHasEachWordOnce() {
    recordings.assertRows(
        SparkSession.active().read().format("delta").load(outputDirectory + "/words"));
  }

  @Test
  void backfillKeepsTheColumnarWritersFiles() throws IOException {
    Path table = outputDirectory.resolve("backfill");

    BackfillDelta.main(new String[] {inputDirectory.toString(), table.toString()});

    Dataset<Row> words = SparkSession.active().read().format("delta").load(table.toString());
    recordings.assertRows(words);
    for (String file : words.inputFiles()) {
      // The footer names the library that wrote the file.
      assertThat(
              Files.readString(Path.of(URI.create(file)), StandardCharsets.ISO_8859_1)
                  .contains("parquet-rs"))
          .as(file)
          .isTrue();
    }
  }

  @Test
  void decodedWordsEqualParametersTable() throws IOException {
    Path icd = new SyntheticFlight().writeIcd(outputDirectory.resolve("icd.csv"));
    SparkSession spark = SparkSession.active();
    Dataset<Row> decoded =
        spark
            .read()
            .format("delta")
            .load(outputDirectory + "/words")
            .selectExpr(
                "file_offset",
                "inline(decode_arinc429(struct(*), map('icd', '%s')))".formatted(icd));
    Dataset<Row> parameters =
        RecordingDirectory.createReader(spark)
            .options(Map.of("table", "parameters", "icd", icd.toString(), "mode", "DROPMALFORMED"))
            .load(inputDirectory.toString());
    String[] summary = {
      "count(value)", "sum(hash(file_offset, parameter, value, text, unit, status))"
    };

    Row expected = parameters.selectExpr(summary).first();
    assertThat(expected.getLong(0)).isPositive();
    assertThat(decoded.selectExpr(summary).first()).isEqualTo(expected);
  }

  @Test
  void eachBadRecordIsWrittenOnce() {
    recordings.assertBadRecords(SparkSession.active(), outputDirectory + "/bad");
  }

  @Test
  void eachWordIsCountedOnce() {
    recordings.assertCounters(SparkSession.active(), outputDirectory + "/metrics");
  }

  @Test
  void dataQualityJobListsCorruptFilesWithTheirBatchIds() {
    assertThat(
            DataQuality.findFilesWithErrors(SparkSession.active(), outputDirectory.toString())
                .selectExpr("concat(batch_id, ' ', substring_index(path, '/', -1))")
                .as(Encoders.STRING())
                .collectAsList())
        .containsExactly("1 corrupt.c10", "2 late upload.c10", "2 notes.c10");
  }

  /** Kills the example after micro-batch 1 has written counters, and before it commits. */
  private void killExampleDuringSecondBatch() throws IOException, InterruptedException {
    // The variable has one argument per line.
    List<String> command =
        new ArrayList<>(SuiteEnvironment.getVariable("BOWYER_EXAMPLE_COMMAND").lines().toList());
    command.addAll(List.of(inputDirectory.toString(), outputDirectory.toString()));
    Process example = new ProcessBuilder(command).inheritIO().start();
    try {
      Polling.await("micro-batch 1 has a metrics file")
          .until(() -> !example.isAlive() || hasMetricsFile(1));
    } finally {
      example.destroyForcibly().waitFor();
    }
    assertThat(outputDirectory.resolve("checkpoint/offsets/1")).exists();
    assertThat(outputDirectory.resolve("checkpoint/commits/1")).doesNotExist();
  }

  private boolean hasMetricsFile(int batchId) {
    File[] files =
        outputDirectory
            .resolve("metrics")
            .toFile()
            .listFiles((directory, name) -> name.matches("part-.{36}-" + batchId + "-.*"));
    return files != null && files.length > 0;
  }

  private static void setAgeInDays(Path file, int days) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(days, ChronoUnit.DAYS)));
  }
}
