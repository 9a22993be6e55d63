package dev.bowyer.conformance;

import static org.apache.spark.sql.functions.col;

import dev.bowyer.conformance.DirectReader.MemoryFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The format under test: its samples, their reference rows, and methods that read them. */
final class FormatUnderTest {
  final String format;
  final Map<String, String> options;
  final Path directory;

  /** Holds a directory for each sample. */
  final Path sampleDirectory;

  final List<Path> samples = new ArrayList<>();
  final SparkSession spark = createSession();
  final DirectReader directReader;
  final StructType schema;

  /** The reference rows: every column, no filter, and a new reader for each whole file. */
  final CollectedRows rows;

  private final QueryWatchdog watchdog;

  FormatUnderTest(
      String format,
      Map<String, String> options,
      List<Path> originals,
      Path directory,
      QueryWatchdog watchdog)
      throws IOException {
    this.format = format;
    this.options = options;
    this.directory = directory.toAbsolutePath();
    this.sampleDirectory = this.directory.resolve("samples");
    this.watchdog = watchdog;
    FileUtil.fullyDelete(directory.toFile());
    for (Path original : originals) {
      Path sampleTarget = sampleDirectory.resolve(getSampleDirectoryName(samples.size()));
      samples.add(writeCopy(sampleTarget, original, Files.readAllBytes(original)));
    }
    String remedy = "name valid samples that have rows, and the options that they need.";
    DirectReader.findSource(format);
    directReader = run("the options", remedy, () -> new DirectReader(format, options));
    Dataset<Row> all = run("the samples", remedy, () -> readSamples(createReader(spark)));
    schema = all.schema();
    checkSchemasAreEqual(remedy);
    rows = collect("the samples", remedy, () -> all);
    if (rows.size() == 0) {
      throw createFailure("The samples give no rows.", remedy);
    }
  }

  /** Otherwise the columns that only a later sample has would never be checked. */
  private void checkSchemasAreEqual(String remedy) {
    if (new CaseInsensitiveStringMap(options).getBoolean("mergeSchema", false)) {
      return;
    }
    Map<List<String>, Path> sampleBySchema = new LinkedHashMap<>();
    for (Path sample : samples) {
      if (sample.toFile().length() > 0) {
        run(sample.toString(), remedy, () -> directReader.readSchema(MemoryFile.load(sample)))
            .map(found -> found.getFields().stream().map(Field::toString).sorted().toList())
            .ifPresent(fields -> sampleBySchema.putIfAbsent(fields, sample));
      }
    }
    if (sampleBySchema.size() > 1) {
      throw createFailure(
          "These samples have different schemas: " + sampleBySchema.values() + ".",
          "add mergeSchema=true to options(), or write one test class for each schema.");
    }
  }

  /** Returns a session that reads each file whole, with a reader of its own. */
  static SparkSession createSession() {
    SparkSession spark = LocalSpark.session();
    spark.conf().set("spark.sql.files.openCostInBytes", 128 << 20);
    spark.conf().set("spark.sql.sources.parallelPartitionDiscovery.threshold", Integer.MAX_VALUE);
    spark.conf().set("spark.sql.legacy.allowHashOnMapType", true);
    spark.conf().set("spark.sql.adaptive.enabled", false);
    // Queries are many and small, so compiling each would take longer than running it.
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    return spark;
  }

  static SparkSession createSessionWithSplits(long bytes) {
    SparkSession spark = createSession();
    spark.conf().set("spark.sql.files.maxPartitionBytes", bytes);
    return spark;
  }

  /** Returns the split size that divides the largest sample into about this many ranges. */
  long getSplitSize(int ranges) {
    long largest = samples.stream().mapToLong(file -> file.toFile().length()).max().orElseThrow();
    return largest / ranges + 1;
  }

  DataFrameReader createReader(SparkSession session) {
    return session.read().format(format).options(options).option("recursiveFileLookup", true);
  }

  /** One task reads every range in iteration, which is much faster than a task for each. */
  Dataset<Row> readSamples(DataFrameReader reader) {
    return reader.load(sampleDirectory.toString()).coalesce(1);
  }

  CollectedRows collect(String description, String remedy, Callable<Dataset<Row>> query) {
    return CollectedRows.of(run(description, remedy, () -> query.call().collectAsList()));
  }

  /**
   * Runs a query that must succeed.
   *
   * @param description completes "Reading ..."
   * @param remedy what the author should do if it fails
   */
  <T> T run(String description, String remedy, Callable<T> query) {
    try {
      return tryRun(description, query);
    } catch (ExecutionException e) {
      String problem = "Reading " + description + " failed:\n  " + getMessages(e);
      AssertionError failure =
          createFailure(problem, LeakCheck.isLeak(e) ? LeakCheck.REMEDY : remedy);
      throw (AssertionError) failure.initCause(e.getCause());
    }
  }

  /** Runs a query that may fail. */
  <T> T tryRun(String description, Callable<T> query) throws ExecutionException {
    return watchdog.run(spark, description, query);
  }

  /** Returns Spark's message, which names the file, and that of the first cause. */
  static String getMessages(ExecutionException e) {
    String outer = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    return outer + "\n  " + ExceptionUtils.getRootCauseMessage(e);
  }

  static AssertionError createFailure(String problem, String remedy) {
    return new AssertionError(problem + "\nFix: " + remedy);
  }

  static Column quoteColumn(String name) {
    return col("`" + name.replace("`", "``") + "`");
  }

  /** Returns the name of the directory that holds the sample with this index. */
  static String getSampleDirectoryName(int sample) {
    return "sample-" + sample;
  }

  /**
   * Writes a file with the name of a sample, which some formats depend on, and returns its path.
   */
  static Path writeCopy(Path directory, Path sample, byte[] content) throws IOException {
    return Files.write(Files.createDirectories(directory).resolve(sample.getFileName()), content);
  }
}
