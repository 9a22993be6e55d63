package dev.bowyer.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Checks that a format's rows do not depend on how they are read, that corrupt data is tolerated
 * and reported, and that nothing leaks. To check the values too, override {@link #getOracleFile}.
 *
 * <pre>{@code
 * class ConformanceIT extends ConformanceSuite {
 *   protected String format() {
 *     return "acmelog";
 *   }
 *
 *   protected List<Path> samples() {
 *     return List.of(Path.of("samples/readings.bin"));
 *   }
 * }
 * }</pre>
 *
 * <p>Give the subclass a name that ends in {@code IT}, so that it runs against the packaged jar.
 * Write one for each set of options. The checks read copies of the samples, which keep their names
 * and stay under {@code target/conformance} for inspection. To skip a check, override it without
 * {@code @Test}.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ConformanceSuite {
  private @Nullable FormatUnderTest tested;
  private @Nullable CorruptionChecks corruptionChecks;

  /** Creates the suite. */
  protected ConformanceSuite() {}

  /** Returns the name that users pass to {@code format(...)}. */
  protected abstract String format();

  /**
   * Returns valid, uncompressed files that share a schema, unless {@link #options} sets {@code
   * mergeSchema}. Together they should hold every kind of record in a few thousand rows: they are
   * read a few hundred times.
   */
  protected abstract List<Path> samples() throws IOException;

  /** Returns the format's own options for every read. */
  protected Map<String, String> options() {
    return Map.of();
  }

  /**
   * Returns a Parquet or CSV file with the rows of all samples, as an independent program decodes
   * them. It may omit columns, and may name nested values by paths such as {@code q[0]}.
   */
  protected Optional<Path> getOracleFile() throws IOException {
    return Optional.empty();
  }

  /**
   * Returns how many mutated copies are decoded. The default is 2,000, or fewer if the samples
   * average over 256 KiB.
   */
  protected int getMutationCount() throws IOException {
    return MutationCheck.getDefaultCount(getFormatUnderTest().samples);
  }

  /**
   * Returns how many bytes a mutated copy may use in each of the Java heap, Arrow memory and the
   * Rust heap. The default is 512 MiB.
   */
  protected long getMemoryLimit() {
    return 512 << 20;
  }

  /** Returns how long one query or mutated copy may take before it counts as a hang. */
  protected Duration getQueryTimeout() {
    return Duration.ofMinutes(1);
  }

  /** Compares the samples' rows with {@link #getOracleFile}. It is skipped without that file. */
  @Test
  protected void rowsEqualTheOracle() throws IOException {
    Optional<Path> file = getOracleFile();
    assumeTrue(file.isPresent(), "Override getOracleFile() to check the decoded values.");
    new OracleCheck(getFormatUnderTest(), file.orElseThrow()).run();
  }

  /** Reads the samples in 2, 13 and 211 ranges. */
  @Test
  protected void rowsAreTheSameAtEverySplitSize() throws IOException {
    new RowChecks(getFormatUnderTest()).checkSplitSizes();
  }

  /** Reads the samples in batches of one row and more. */
  @Test
  protected void rowsAreTheSameAtEveryBatchSize() throws IOException {
    new RowChecks(getFormatUnderTest()).checkBatchSizes();
  }

  /** Checks that the largest batch depends on {@code batchSize}, which is approximate. */
  @Test
  protected void batchesFollowTheBatchSize() throws IOException {
    new BatchSizeCheck(getFormatUnderTest()).run();
  }

  /** Reads no column, each column alone, and several in other orders. */
  @Test
  protected void rowsAreTheSameUnderEveryProjection() throws IOException {
    new RowChecks(getFormatUnderTest()).checkProjections();
  }

  /** Filters each column of a type that can be pushed down, in each way that can be. */
  @Test
  protected void rowsAreTheSameUnderEveryFilter() throws IOException {
    new RowChecks(getFormatUnderTest()).checkFilters();
  }

  /** Compares pushed {@code count}, {@code min} and {@code max}, also grouped, with the rows. */
  @Test
  protected void aggregatesAreTheSameWhenPushedDown() throws IOException {
    new PushDownChecks(getFormatUnderTest()).checkAggregates();
  }

  /** Reads the samples under limits below, at and above their row count. */
  @Test
  protected void limitsGiveTheRequestedRows() throws IOException {
    new PushDownChecks(getFormatUnderTest()).checkLimits();
  }

  /** Reads several files with one reader, as a task does when files are small. */
  @Test
  protected void rowsDoNotDependOnEarlierFiles() throws IOException {
    new RowChecks(getFormatUnderTest()).checkSharedReader();
  }

  /** Reads the samples as catalog tables and SQL on paths do. */
  @Test
  protected void rowsAreTheSameThroughV1() throws IOException {
    new RowChecks(getFormatUnderTest()).checkV1();
  }

  /** Reads the samples with {@code readStream}. */
  @Test
  protected void rowsAreTheSameInAStream() throws IOException {
    new RowChecks(getFormatUnderTest()).checkStream();
  }

  /** Passes the bytes of each sample to the SQL function {@code from_FORMAT}. */
  @Test
  protected void rowsAreTheSameThroughTheFunction() throws IOException {
    new FunctionCheck(getFormatUnderTest()).run();
  }

  /** Reads truncated and flipped copies, an empty file and noise. */
  @Test
  protected void damageNeverCrashesOrHangs() throws IOException {
    getCorruptionChecks().checkNoCrash();
  }

  /**
   * Decodes seeded mutations of the samples in another JVM, without Spark. Any rows, bad records
   * and bad files pass. Another exception, a panic that reaches the host, an abort, a timeout, a
   * leak of Arrow memory and memory use above {@link #getMemoryLimit} fail.
   */
  @Test
  protected void mutationsNeverCrashOrHang() throws IOException {
    new MutationCheck(getFormatUnderTest(), getMutationCount(), getQueryTimeout(), getMemoryLimit())
        .run();
  }

  /** Checks that rows do not disappear from corrupt copies without a report. */
  @Test
  protected void damageIsReported() throws IOException {
    getCorruptionChecks().checkReported();
  }

  /** Reads the corrupt copies in each {@code mode}, and with {@code badRecordsPath}. */
  @Test
  protected void damageHonoursEachMode() throws IOException {
    getCorruptionChecks().checkModes();
  }

  /** Reads the corrupt copies in small ranges. */
  @Test
  protected void damageCostsTheSameRowsAtEverySplitSize() throws IOException {
    getCorruptionChecks().checkSplitSizes();
  }

  /** Measures Arrow and native memory around reads that finish, stop early and fail. */
  @Test
  protected void nothingLeaks() throws IOException {
    new LeakCheck(getFormatUnderTest(), getCorruptionChecks()).run();
  }

  FormatUnderTest getFormatUnderTest() throws IOException {
    if (tested == null) {
      Path directory = Path.of("target", "conformance", getClass().getName().replace('$', '.'));
      tested =
          new FormatUnderTest(
              format(), options(), samples(), directory, new QueryWatchdog(getQueryTimeout()));
    }
    return tested;
  }

  private CorruptionChecks getCorruptionChecks() throws IOException {
    if (corruptionChecks == null) {
      corruptionChecks = new CorruptionChecks(getFormatUnderTest());
    }
    return corruptionChecks;
  }
}
