package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.Arinc429Benchmarks.BOWYER_JVM;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.PARAMETERS_TABLE;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.WORDS_TABLE;

import dev.bowyer.synthetic.SyntheticFlight;
import java.util.List;
import java.util.function.UnaryOperator;

/** Benchmarks of non-default recordings and queries, against a Parquet copy of the same rows. */
final class InputShapeBenchmarks {
  private static final long WORD_COUNT = FlightInputs.WORD_COUNT / 4;

  private static final ReaderUnderTest.TableLoader DROP_MALFORMED_TABLE =
      (spark, directory) ->
          spark
              .read()
              .format("arinc429")
              .option("mode", "DROPMALFORMED")
              .load(directory.resolve(FlightInputs.RECORDING_FILE_NAME).toString());

  private InputShapeBenchmarks() {}

  static List<Comparison> getComparisons() {
    return List.of(
        createComparison(
            "4 labels, sparse ICD", WORD_COUNT, flight -> flight.labels(4), PARAMETERS_TABLE),
        createComparison(
            "250 labels, dense ICD", WORD_COUNT, flight -> flight.labels(250), PARAMETERS_TABLE),
        createComparison(
            "8 words per packet", WORD_COUNT, flight -> flight.wordsPerPacket(8), WORDS_TABLE),
        createComparison(
            "1% corrupt packets",
            WORD_COUNT, flight -> flight.corruptFraction(0.01), DROP_MALFORMED_TABLE),
        createComparison("100,000 words", 100_000, flight -> flight, WORDS_TABLE),
        Comparison.of(
                "summary",
                "Count, first and last time of each label",
                Arinc429Benchmarks.WORDS,
                Arinc429Benchmarks.PARQUET_WORDS)
            .withQueries(Query.LABEL_SUMMARY));
  }

  private static Comparison createComparison(
      String description,
      long wordCount,
      UnaryOperator<SyntheticFlight> customizer,
      ReaderUnderTest.TableLoader table) {
    String name = description.replaceAll("\\W+", "-");
    BenchmarkInput input = FlightInputs.createInput(name, wordCount, customizer);
    ReaderUnderTest reader = ReaderUnderTest.of("Bowyer, " + description, BOWYER_JVM, input, table);
    return Comparison.of(
            "shapes",
            description + ", every column",
            reader,
            ParquetBaseline.create(name, input, table))
        .withQueries(Query.EVERY_COLUMN);
  }
}
