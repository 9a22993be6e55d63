package dev.bowyer.benchmarks;

import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * The measurements of a run. A measurement is missing if its JVM failed.
 *
 * @param jvmCount the requested number of JVMs per timed case
 */
record MeasurementSet(BenchmarkConfig config, int jvmCount, List<Measurement> measurements) {
  /** Returns one measurement of {@code benchmarkCase} per JVM that completed it. */
  List<Measurement> getMeasurements(BenchmarkCase benchmarkCase) {
    return measurements.stream()
        .filter(measurement -> measurement.caseName().equals(benchmarkCase.name()))
        .toList();
  }

  /** Returns the median of the JVMs' scores. */
  Optional<Double> getMedianScore(
      BenchmarkCase benchmarkCase, ToDoubleFunction<Measurement> score) {
    List<Double> scores =
        getMeasurements(benchmarkCase).stream().map(score::applyAsDouble).toList();
    return scores.isEmpty()
        ? Optional.empty()
        : Optional.of(Measurement.computeLowerMedian(scores));
  }
}
