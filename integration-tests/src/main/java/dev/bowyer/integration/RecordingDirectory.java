package dev.bowyer.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Oracle;
import dev.bowyer.synthetic.SyntheticFlight;
import dev.bowyer.synthetic.TransmittedWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.zip.CRC32;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/**
 * A directory of synthetic ARINC 429 recordings, with the rows, bad records and counters that their
 * generator expects a reader to return.
 */
final class RecordingDirectory {
  /**
   * The SQL for a row's checksum. A missing, duplicate or changed row changes the sum over rows.
   */
  static final String ROW_CHECKSUM =
      "crc32(concat_ws(' ', label, word, file_offset, unix_micros(timestamp)))";

  private final Path directory;
  private final List<String> expectedBadRecords = new ArrayList<>();
  private long wordCount;
  private long checksumSum;
  private long parityErrorCount;
  private int fileCount;

  RecordingDirectory(Path directory) {
    this.directory = directory;
  }

  static DataFrameReader createReader(SparkSession spark) {
    return spark.read().format("arinc429");
  }

  /** Returns the options that write bad records and counters under {@code outputDirectory}. */
  static Map<String, String> createOutputOptions(String outputDirectory) {
    return Map.of(
        "badRecordsPath", outputDirectory + "/bad", "metricsPath", outputDirectory + "/metrics");
  }

  /** Writes a recording in which {@code corruptFraction} of the packets are corrupt. */
  Path addRecording(String fileName, long words, double corruptFraction) throws IOException {
    Oracle oracle =
        new Oracle() {
          @Override
          public void onWord(TransmittedWord word, long offset) {
            checksumSum += computeChecksum(word, offset);
            parityErrorCount += word.parityOk() ? 0 : 1;
            wordCount++;
          }

          @Override
          public void onCorruptPacket(ByteRange packet) {
            expectedBadRecords.add(fileName + " " + packet.offset() + " " + packet.length());
          }
        };
    Files.createDirectories(directory);
    return new SyntheticFlight()
        .seed(++fileCount)
        .words(words)
        .corruptFraction(corruptFraction)
        .write(directory.resolve(fileName), oracle);
  }

  /** Computes {@link #ROW_CHECKSUM} without Spark. */
  private static long computeChecksum(TransmittedWord word, long offset) {
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, word.time());
    String row =
        word.label() + " " + Integer.toUnsignedLong(word.word()) + " " + offset + " " + micros;
    CRC32 crc = new CRC32();
    crc.update(row.getBytes(UTF_8));
    return crc.getValue();
  }

  String getPath() {
    return directory.toString();
  }

  long getWordCount() {
    return wordCount;
  }

  void assertRows(Dataset<Row> rows) {
    assertChecksums(rows.selectExpr(ROW_CHECKSUM + " AS checksum"));
  }

  /** Checks a table whose column "checksum" has the {@link #ROW_CHECKSUM} of each row. */
  void assertChecksums(Dataset<Row> checksums) {
    Row totals = checksums.selectExpr("count(*)", "sum(checksum)").collectAsList().get(0);
    assertThat(totals.getLong(0)).as("row count").isEqualTo(wordCount);
    assertThat(totals.getLong(1)).as("sum of row checksums").isEqualTo(checksumSum);
  }

  /** Checks that {@code badRecordsPath} has exactly one entry for each corrupt packet. */
  void assertBadRecords(SparkSession spark, String badRecordsPath) {
    List<String> entries =
        spark
            .read()
            .schema("path STRING, offset LONG, length LONG")
            .json(badRecordsPath + "/*/bad_records")
            .selectExpr("concat_ws(' ', substring_index(path, '/', -1), offset, length)")
            .as(Encoders.STRING())
            .collectAsList();
    assertThat(entries).isNotEmpty().containsExactlyInAnyOrderElementsOf(expectedBadRecords);
  }

  /** Checks that the counters under {@code metricsPath} sum to the expected totals. */
  void assertCounters(SparkSession spark, String metricsPath) {
    Row sums =
        spark
            .read()
            .schema("words LONG, parity_errors LONG, bad_records LONG")
            .json(metricsPath)
            .groupBy()
            .sum()
            .first();
    assertThat(List.of(sums.get(0), sums.get(1), sums.get(2)))
        .as("words, parity_errors and bad_records")
        .containsExactly(wordCount, parityErrorCount, (long) expectedBadRecords.size());
  }

  /** Checks the files of a read that used {@link #createOutputOptions}. */
  void assertOutputFiles(SparkSession spark, String outputDirectory) {
    assertBadRecords(spark, outputDirectory + "/bad");
    assertCounters(spark, outputDirectory + "/metrics");
  }

  /** Loads a copy of the recordings, and checks the rows, bad records and counters. */
  void assertBatchRead(SparkSession spark, String inputPath, String outputDirectory) {
    assertRows(createReader(spark).options(createOutputOptions(outputDirectory)).load(inputPath));
    assertOutputFiles(spark, outputDirectory);
  }

  /** Streams a copy of the recordings, two files per micro-batch, with the same checks. */
  void assertStreamRead(SparkSession spark, String inputPath, String outputDirectory)
      throws StreamingQueryException, TimeoutException {
    String tableName = "stream_" + UUID.randomUUID().toString().replace('-', '_');
    spark
        .readStream()
        .format("arinc429")
        .options(createOutputOptions(outputDirectory))
        .option("maxFilesPerTrigger", 2)
        .load(inputPath)
        .selectExpr(ROW_CHECKSUM + " AS checksum")
        .writeStream()
        .format("memory")
        .queryName(tableName)
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertChecksums(spark.table(tableName));
    assertOutputFiles(spark, outputDirectory);
  }
}
