package dev.bowyer.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Measures benchmark cases in the current JVM. */
public final class Worker {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final double WARM_UP_SECONDS = 4;

  /** The first warm-up in a JVM is longer, because the JIT also compiles Spark's planner. */
  private static final double FIRST_WARM_UP_SECONDS = 40;

  private static final double MEASUREMENT_SECONDS = 3;
  private static final int MAX_RUN_COUNT = 7;
  private static final Path PROCESS_STATUS = Path.of("/proc/self/status");

  /**
   * The cases that one JVM runs.
   *
   * @param untimedCaseNames cases that run once for their results, after the timed cases
   * @param outputFile receives a JSON list of {@link Measurement}
   */
  record Job(
      BenchmarkConfig config,
      List<String> untimedCaseNames,
      List<String> timedCaseNames,
      String outputFile) {}

  private final SparkSession spark = SparkSession.builder().getOrCreate();
  private final BenchmarkConfig config;

  private Worker(BenchmarkConfig config) {
    this.config = config;
  }

  /** Runs the job in the JSON file {@code args[0]}. */
  public static void main(String[] args) throws IOException {
    runJob(args[0]);
  }

  /** Runs the job in {@code jobFile}. Python calls this after registering its data sources. */
  public static void runJob(String jobFile) throws IOException {
    Job job = JSON.readValue(Path.of(jobFile).toFile(), Job.class);
    Worker worker = new Worker(job.config());
    List<Measurement> measurements = new ArrayList<>();
    try {
      double warmUpSeconds = FIRST_WARM_UP_SECONDS;
      for (String name : job.timedCaseNames()) {
        measurements.add(worker.warmUpAndMeasure(BenchmarkCatalog.findCase(name), warmUpSeconds));
        warmUpSeconds = WARM_UP_SECONDS;
      }
      for (String name : job.untimedCaseNames()) {
        measurements.add(worker.measure(BenchmarkCatalog.findCase(name), 0));
      }
    } finally {
      JSON.writeValue(Path.of(job.outputFile()).toFile(), measurements);
    }
  }

  /** Warms up on a smaller input, so that a slow reader needs only one run on the full input. */
  private Measurement warmUpAndMeasure(BenchmarkCase benchmarkCase, double warmUpSeconds)
      throws IOException {
    // A run with a scale below 1 is a smoke test, so its time limits are scaled too.
    double timeLimitFactor = Math.min(1, config.scale());
    Path warmUpDirectory = benchmarkCase.reader().input().ensureGenerated(config.forWarmUp());
    WarmUp.run(spark, benchmarkCase, warmUpDirectory, warmUpSeconds * timeLimitFactor);

    loadIntoPageCache(benchmarkCase.reader().input().ensureGenerated(config));
    Measurement measurement = measure(benchmarkCase, MEASUREMENT_SECONDS * timeLimitFactor);
    System.err.printf(
        Locale.ROOT, "  %8.2f M/s  %s%n", measurement.getThroughput(), benchmarkCase.name());
    return measurement;
  }

  private Measurement measure(BenchmarkCase benchmarkCase, double timeLimitSeconds)
      throws IOException {
    BenchmarkInput input = benchmarkCase.reader().input();
    Path directory = input.ensureGenerated(config);
    List<Double> runSeconds = new ArrayList<>();
    QueryResult firstResult = null;
    long start = System.nanoTime();
    do {
      long runStart = System.nanoTime();
      QueryResult result =
          benchmarkCase.reader().runner().run(spark, directory, benchmarkCase.query());
      runSeconds.add(getSecondsSince(runStart));
      if (firstResult != null && !firstResult.equals(result)) {
        throw new IllegalStateException(
            "Results of '"
                + benchmarkCase.name()
                + "' differ between runs: "
                + firstResult
                + ", then "
                + result);
      }
      firstResult = result;
    } while (runSeconds.size() < MAX_RUN_COUNT && getSecondsSince(start) < timeLimitSeconds);
    return new Measurement(
        benchmarkCase.name(),
        input.getScaledSize(config),
        runSeconds,
        readPeakResidentBytes(),
        firstResult);
  }

  static boolean canMeasureMemory() {
    return Files.exists(PROCESS_STATUS);
  }

  /** Other inputs can evict this one from the page cache, which would add disk time to the runs. */
  private static void loadIntoPageCache(Path directory) throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.copy(file, OutputStream.nullOutputStream());
      }
    }
  }

  private static double getSecondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  private static long readPeakResidentBytes() throws IOException {
    return (canMeasureMemory() ? Files.readAllLines(PROCESS_STATUS) : List.<String>of())
        .stream()
            .filter(line -> line.startsWith("VmHWM:"))
            .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
            .sum();
  }
}
