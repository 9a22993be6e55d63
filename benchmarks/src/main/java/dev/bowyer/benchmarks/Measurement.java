package dev.bowyer.benchmarks;

import java.util.List;

/**
 * The measurement of one {@link BenchmarkCase} in one JVM.
 *
 * @param inputSize the word or row count of the input
 * @param runSeconds the duration of each run after the warm-up
 * @param peakResidentBytes the JVM's peak resident set size so far, or 0 if unavailable
 */
record Measurement(
    String caseName,
    long inputSize,
    List<Double> runSeconds,
    long peakResidentBytes,
    QueryResult result) {
  /** Returns the throughput of the median run, in millions of words or rows per second. */
  double getThroughput() {
    return inputSize / 1e6 / computeLowerMedian(runSeconds);
  }

  /** Returns the median of {@code values}, or the lower middle value if their count is even. */
  static double computeLowerMedian(List<Double> values) {
    return values.stream().sorted().toList().get((values.size() - 1) / 2);
  }
}
