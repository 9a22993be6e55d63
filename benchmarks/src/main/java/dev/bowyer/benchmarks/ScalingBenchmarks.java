package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.Arinc429Benchmarks.WORDS;
import static dev.bowyer.benchmarks.FlightInputs.FLIGHT;

import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;

/** Benchmarks of how Bowyer scales with core count and input size. */
final class ScalingBenchmarks {
  private static final BenchmarkInput TEN_FLIGHTS =
      new BenchmarkInput(
          "ten-flights",
          10 * FlightInputs.WORD_COUNT,
          (config, size, directory) -> {
            try (OutputStream out =
                Files.newOutputStream(directory.resolve(FlightInputs.RECORDING_FILE_NAME))) {
              for (int i = 0; i < 10; i++) {
                Files.copy(
                    FLIGHT.ensureGenerated(config).resolve(FlightInputs.RECORDING_FILE_NAME), out);
              }
            }
          });

  private static final ReaderUnderTest ONE_CORE =
      WORDS.copyWith(
          "Bowyer, one core", JvmConfig.named("Bowyer on one core").withCoreCount(1), FLIGHT);
  private static final ReaderUnderTest BASE_SIZE =
      WORDS.copyWith("Bowyer, 1 GB heap", JvmConfig.named("one flight").withFixedHeap(), FLIGHT);
  private static final ReaderUnderTest TEN_TIMES_SIZE =
      WORDS.copyWith(
          "Bowyer, 1 GB heap, ten times the input",
          JvmConfig.named("ten flights").withFixedHeap(),
          TEN_FLIGHTS);

  private ScalingBenchmarks() {}

  static List<Comparison> getComparisons() {
    Comparison cores =
        Comparison.of("cores", "One large file, two cores", WORDS, ONE_CORE).withTargets(1.7, 1.9);
    Comparison throughput =
        compareInputSizes("Ten times the input, words per second").withTargets(10 / 11.0, null);
    Comparison memory =
        compareInputSizes("Ten times the input, peak memory outside the heap (above 1 is less)")
            .withScore(
                measurement -> 1.0 / (measurement.peakResidentBytes() - JvmConfig.FIXED_HEAP_BYTES))
            // The minimum is below 1 because the JIT's memory use varies between JVMs.
            .withTargets(0.9, 1.0);
    return Worker.canMeasureMemory()
        ? List.of(cores, throughput, memory)
        : List.of(cores, throughput);
  }

  private static Comparison compareInputSizes(String workload) {
    return Comparison.of("ten-times", workload, TEN_TIMES_SIZE, BASE_SIZE)
        .withQueries(Query.EVERY_COLUMN)
        .withResultCheck(
            new ResultCheck.RowCounts(
                config -> 10 * FLIGHT.getScaledSize(config), FLIGHT::getScaledSize));
  }
}
