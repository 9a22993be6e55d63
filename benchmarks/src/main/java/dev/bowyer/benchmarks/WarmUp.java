package dev.bowyer.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/**
 * Repeats a query until the JIT compiler threads, which share the reader's cores, are mostly idle.
 */
final class WarmUp {
  private static final double ROUND_SECONDS = 2;

  /** The warm-up ends once compilation time is at most this fraction of a round. */
  private static final double MAX_COMPILATION_FRACTION = 0.25;

  private WarmUp() {}

  /** Runs the query at least once, and starts no run after {@code timeoutSeconds}. */
  static void run(
      SparkSession spark, BenchmarkCase benchmarkCase, Path directory, double timeoutSeconds)
      throws IOException {
    double deadline = getMonotonicSeconds() + timeoutSeconds;
    boolean isCompiling = true;
    while (isCompiling) {
      double start = getMonotonicSeconds();
      double compilationSecondsAtStart = getCompilationSeconds();
      do {
        benchmarkCase.reader().runner().run(spark, directory, benchmarkCase.query());
      } while (getMonotonicSeconds() < Math.min(start + ROUND_SECONDS, deadline));
      isCompiling =
          getMonotonicSeconds() < deadline
              && getCompilationSeconds() - compilationSecondsAtStart
                  > MAX_COMPILATION_FRACTION * (getMonotonicSeconds() - start);
    }
  }

  private static double getMonotonicSeconds() {
    return System.nanoTime() / 1e9;
  }

  private static double getCompilationSeconds() {
    return ManagementFactory.getCompilationMXBean().getTotalCompilationTime() / 1e3;
  }
}
