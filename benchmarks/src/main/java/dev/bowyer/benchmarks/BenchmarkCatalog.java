package dev.bowyer.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** Lists all comparisons in report order. */
final class BenchmarkCatalog {
  private BenchmarkCatalog() {}

  static List<Comparison> getComparisons() {
    return Stream.of(
            ConvertBenchmarks.getComparisons(),
            WheelBenchmarks.getComparisons(),
            Arinc429Benchmarks.getComparisons(),
            StatisticsBenchmarks.getComparisons(),
            FromFormatBenchmarks.getComparisons(),
            StoredWordsBenchmarks.getComparisons(),
            ResampledBenchmarks.getComparisons(),
            TextBenchmarks.getComparisons(),
            Hdf5Benchmarks.getComparisons(),
            UlogBenchmarks.getComparisons(),
            StorageBenchmarks.getComparisons(),
            ScalingBenchmarks.getComparisons(),
            SparkApiBenchmarks.getComparisons(),
            InputShapeBenchmarks.getComparisons(),
            ArchetypeBenchmarks.getComparisons(),
            ReaderBenchmarks.getComparisons())
        .flatMap(List::stream)
        .toList();
  }

  static BenchmarkCase findCase(String name) {
    return getComparisons().stream()
        .flatMap(Comparison::getAllCases)
        .filter(benchmarkCase -> benchmarkCase.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown benchmark case: '" + name + "'."));
  }
}
