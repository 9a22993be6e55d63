package dev.bowyer.benchmarks;

import dev.bowyer.synthetic.SyntheticFlight;
import java.util.function.UnaryOperator;

/** Synthetic Chapter 10 inputs and their table loaders. */
final class FlightInputs {
  static final String RECORDING_FILE_NAME = "flight.c10";
  static final String ICD_FILE_NAME = "icd.csv";
  static final long WORD_COUNT = 40_000_000;

  /** The input of most benchmarks. */
  static final BenchmarkInput FLIGHT = createInput("flight", WORD_COUNT, flight -> flight);

  private FlightInputs() {}

  /** Returns an input with one recording and an ICD of 500 definitions. */
  static BenchmarkInput createInput(
      String name, long wordCount, UnaryOperator<SyntheticFlight> customizer) {
    return new BenchmarkInput(
        name,
        wordCount,
        (config, size, directory) -> {
          SyntheticFlight flight = customizer.apply(createGenerator(config, size).definitions(500));
          flight.write(directory.resolve(RECORDING_FILE_NAME));
          flight.writeIcd(directory.resolve(ICD_FILE_NAME));
        });
  }

  static SyntheticFlight createGenerator(BenchmarkConfig config, long wordCount) {
    return new SyntheticFlight().seed(config.seed()).labels(config.labelCount()).words(wordCount);
  }

  static ReaderUnderTest.TableLoader createWordsLoader(String format) {
    return (spark, directory) ->
        spark.read().format(format).load(directory.resolve(RECORDING_FILE_NAME).toString());
  }

  static ReaderUnderTest.TableLoader createParametersLoader(String format) {
    return (spark, directory) ->
        spark
            .read()
            .format(format)
            .option("icd", directory.resolve(ICD_FILE_NAME).toString())
            .load(directory.resolve(RECORDING_FILE_NAME).toString());
  }
}
