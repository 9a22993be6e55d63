package dev.bowyer.integration;

import static dev.bowyer.integration.MemoryUsage.MIB;
import static dev.bowyer.integration.MemoryUsage.toMebibytes;
import static dev.bowyer.integration.RecordingDirectory.createReader;
import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Measures the off-heap memory that two tasks use to read one large recording, and many small ones.
 * The tests are ordered because the second reads the file that the first writes.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LargeScanSuite {
  private static final long TASK_MEMORY_LIMIT = 64 * MIB;
  private static final long WORDS_PER_SEGMENT = 1_000_000;
  private static final int SMALL_FILE_COUNT = 50_000;

  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final Path directory;
  private final Path largeFile;

  LargeScanSuite() throws IOException {
    directory = createDirectory("input");
    largeFile = directory.resolve("large.c10");
  }

  @Test
  @Order(1)
  void tenGigabytesUseNoMoreMemoryThanOne() throws IOException, InterruptedException {
    assertThat(Runtime.getRuntime().maxMemory()).as("heap size").isLessThanOrEqualTo(1024 * MIB);
    Path segment =
        new SyntheticFlight()
            .words(WORDS_PER_SEGMENT)
            .otherPacketFraction(0.8)
            .write(directory.resolve("segment.c10"));
    long segmentsPerGigabyte = 1_000_000_000 / Files.size(segment) + 1;
    long wordsPerGigabyte = segmentsPerGigabyte * WORDS_PER_SEGMENT;
    appendToLargeFile(segment, segmentsPerGigabyte);
    MemoryUsage baseline = measureScan("1 GB", largeFile, wordsPerGigabyte);
    appendToLargeFile(segment, 9 * segmentsPerGigabyte);
    MemoryUsage usage = measureScan("10 GB", largeFile, 10 * wordsPerGigabyte);
    // Sampling can miss the moment at which both tasks are at their peak.
    assertThat(usage.allocatedBytes()).isLessThan(baseline.allocatedBytes() * 3 / 2);
    // The JIT compiler's memory fluctuates.
    assertThat(usage.residentBytes()).isLessThan(baseline.residentBytes() + TASK_MEMORY_LIMIT);
  }

  @Test
  @Order(2)
  void limitDecodesOneBatchOfTheLargeFile() throws IOException {
    String metricsPath = createDirectory("metrics").toString();
    Dataset<Row> rows =
        createReader(spark).option("metricsPath", metricsPath).load(largeFile.toString());
    assertThat(rows.limit(10).collectAsList()).hasSize(10);
    long wordCount = spark.read().json(metricsPath).groupBy().sum("words").first().getLong(0);
    System.out.printf("%,d words decoded for a limit of 10%n", wordCount);
    assertThat(wordCount).as("words decoded").isBetween(10L, 8192L);
  }

  @Test
  @Order(3)
  void manySmallFilesStayWithinTheTaskMemoryLimit() throws IOException, InterruptedException {
    byte[] content =
        Files.readAllBytes(new SyntheticFlight().words(100).write(directory.resolve("small.c10")));
    Path smallFileDirectory = createDirectory("small");
    for (int i = 0; i < SMALL_FILE_COUNT; i++) {
      Files.write(smallFileDirectory.resolve(i + ".c10"), content);
    }
    measureScan("50,000 files", smallFileDirectory, SMALL_FILE_COUNT * 100L);
  }

  /** Concatenating recordings is much faster than generating a large one. */
  private void appendToLargeFile(Path segment, long copyCount) throws IOException {
    try (OutputStream output =
        Files.newOutputStream(largeFile, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      for (long i = 0; i < copyCount; i++) {
        Files.copy(segment, output);
      }
    }
  }

  /** Reads every value, checks the row count and the memory limit, and returns the peak usage. */
  private MemoryUsage measureScan(String description, Path path, long expectedRowCount)
      throws IOException, InterruptedException {
    long initialBytes = MemoryUsage.measureCurrent().allocatedBytes();
    long startNanos = System.nanoTime();
    Dataset<Row> totals =
        createReader(spark).load(path.toString()).selectExpr("count(*)", "max(hash(*))");
    MemoryUsage peak =
        MemoryUsage.measurePeak(() ->
            assertThat(totals.first().getLong(0)).as("row count").isEqualTo(expectedRowCount));
    System.out.printf(
        "%s, %,d words, %.0f s: at most %.1f MiB allocated off-heap, %.0f MiB resident%n",
        description,
        expectedRowCount,
        (System.nanoTime() - startNanos) / 1e9,
        toMebibytes(peak.allocatedBytes()),
        toMebibytes(peak.residentBytes()));
    // Both tasks together stay within the limit of one. Zero growth would mean a broken
    // measurement.
    assertThat(peak.allocatedBytes())
        .as("allocated bytes")
        .isLessThan(TASK_MEMORY_LIMIT)
        .isGreaterThan(initialBytes);
    return peak;
  }
}
