package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Generates the inputs, then runs the worker JVMs sequentially. */
final class WorkerLauncher {
  private final BenchmarkConfig config;
  private final List<BenchmarkCase> timedCases;
  private final List<BenchmarkCase> untimedCases;
  private final Path jobFile;
  private final Path outputFile;
  private final Map<JvmConfig, ProcessBuilder> processes = new LinkedHashMap<>();

  WorkerLauncher(BenchmarkConfig config, List<Comparison> comparisons) {
    this.config = config;
    this.timedCases = comparisons.stream().flatMap(Comparison::getTimedCases).distinct().toList();
    this.untimedCases =
        comparisons.stream()
            .flatMap(Comparison::getAllCases)
            .distinct()
            .filter(benchmarkCase -> !timedCases.contains(benchmarkCase))
            .toList();
    this.jobFile = config.resolvePath("target/job.json");
    this.outputFile = config.resolvePath("target/job-output.json");
  }

  /** Runs each JVM once per round, so that variation in machine speed affects all readers. */
  MeasurementSet measure(int roundCount) throws IOException, InterruptedException {
    List<Measurement> measurements = new ArrayList<>();
    for (int round = 1; round <= roundCount; round++) {
      for (Map.Entry<JvmConfig, ProcessBuilder> process : processes.entrySet()) {
        JvmConfig jvm = process.getKey();
        List<String> untimedCaseNames = round == 1 ? getCaseNames(jvm, untimedCases) : List.of();
        Worker.Job job =
            new Worker.Job(
                config, untimedCaseNames, getCaseNames(jvm, timedCases), outputFile.toString());
        if (!job.timedCaseNames().isEmpty() || !untimedCaseNames.isEmpty()) {
          System.err.println("Measuring " + jvm.name() + ", round " + round + " of " + roundCount);
          long startNanos = System.nanoTime();
          measurements.addAll(runJob(process.getValue(), job));
          System.err.println(
              "  took " + Duration.ofNanos(System.nanoTime() - startNanos).toSeconds() + " s");
        }
      }
    }
    return new MeasurementSet(config, roundCount, measurements);
  }

  /** Generates the missing inputs and builds the dependencies. Call it before {@link #measure}. */
  void prepare(boolean reusesBuilds) throws IOException {
    for (BenchmarkCase benchmarkCase :
        Stream.concat(timedCases.stream(), untimedCases.stream()).toList()) {
      benchmarkCase.reader().input().ensureGenerated(config);
      JvmConfig jvm = benchmarkCase.reader().jvm();
      if (!processes.containsKey(jvm)) {
        List<Path> dependencies =
            reusesBuilds
                ? DependencyCache.getOrBuild(config, jvm)
                : DependencyCache.build(config, jvm);
        processes.put(jvm, jvm.createProcess(config, dependencies, jobFile));
      }
    }
    timedCases.forEach(
        benchmarkCase -> benchmarkCase.reader().input().ensureGenerated(config.forWarmUp()));
    if (SparkSession.getDefaultSession().isDefined()) {
      SparkSession.getDefaultSession().get().stop();
    }
  }

  /**
   * Ignores the exit code: a failed JVM prints its error, and the report lists its missing cases.
   */
  private List<Measurement> runJob(ProcessBuilder process, Worker.Job job)
      throws IOException, InterruptedException {
    Worker.JSON.writeValue(jobFile.toFile(), job);
    Files.writeString(outputFile, "[]");
    process.start().waitFor();
    return List.of(Worker.JSON.readValue(outputFile.toFile(), Measurement[].class));
  }

  private static List<String> getCaseNames(JvmConfig jvm, List<BenchmarkCase> cases) {
    return cases.stream()
        .filter(benchmarkCase -> benchmarkCase.reader().jvm().equals(jvm))
        .map(BenchmarkCase::name)
        .toList();
  }
}
