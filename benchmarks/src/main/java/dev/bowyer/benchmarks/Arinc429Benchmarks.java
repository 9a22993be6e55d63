package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.FlightInputs.FLIGHT;

import java.util.List;

/** Benchmarks of the words and parameters tables of one large Chapter 10 file. */
final class Arinc429Benchmarks {
  static final JvmConfig BOWYER_JVM = JvmConfig.named("Bowyer");
  static final ReaderUnderTest.TableLoader WORDS_TABLE = FlightInputs.createWordsLoader("arinc429");
  static final ReaderUnderTest.TableLoader PARAMETERS_TABLE =
      FlightInputs.createParametersLoader("arinc429");

  static final ReaderUnderTest WORDS =
      ReaderUnderTest.of("Bowyer, words", BOWYER_JVM, FLIGHT, WORDS_TABLE);
  static final ReaderUnderTest PARAMETERS =
      ReaderUnderTest.of("Bowyer, parameters", BOWYER_JVM, FLIGHT, PARAMETERS_TABLE);

  static final Query ONE_LABEL = Query.where("one label", "label = '203'");
  static final Query ONE_PARAMETER =
      Query.where("one parameter", "parameter = 'pressure_altitude'");

  private static final JvmConfig NUMPY_JVM =
      JvmConfig.named("NumPy and Arrow").withPythonModule("numpy_source");

  static final ReaderUnderTest PARQUET_WORDS = ParquetBaseline.create("words", FLIGHT, WORDS_TABLE);
  static final ReaderUnderTest UPPER_BOUND_WORDS =
      UpperBoundBaseline.create("words", FLIGHT, WORDS_TABLE);
  static final ReaderUnderTest NUMPY_WORDS =
      ReaderUnderTest.of(
          "NumPy and Arrow, words", NUMPY_JVM, FLIGHT, FlightInputs.createWordsLoader("numpy429"));

  static final ReaderUnderTest PARQUET_PARAMETERS =
      ParquetBaseline.create("parameters", FLIGHT, PARAMETERS_TABLE);
  private static final ReaderUnderTest UPPER_BOUND_PARAMETERS =
      UpperBoundBaseline.create("parameters", FLIGHT, PARAMETERS_TABLE);
  private static final ReaderUnderTest NUMPY_PARAMETERS =
      ReaderUnderTest.of(
          "NumPy and Arrow, parameters",
          NUMPY_JVM,
          FLIGHT,
          FlightInputs.createParametersLoader("numpy429"));

  private Arinc429Benchmarks() {}

  static List<Comparison> getComparisons() {
    String wordsWorkload = "Words, every column";
    String parametersWorkload = "Parameters of 500 definitions, every column";
    return List.of(
        Comparison.of("words", wordsWorkload, WORDS, PARQUET_WORDS).withTargets(4, 8.0),
        Comparison.of("words", wordsWorkload, WORDS, UPPER_BOUND_WORDS)
            .withResultCheck(UpperBoundBaseline.createRowCountCheck(UPPER_BOUND_WORDS))
            .withTargets(0.65, 0.85),
        Comparison.of("words", wordsWorkload, WORDS, NUMPY_WORDS),
        Comparison.of("parameters", parametersWorkload, PARAMETERS, PARQUET_PARAMETERS)
            .withTargets(4, 8.0),
        Comparison.of("parameters", parametersWorkload, PARAMETERS, UPPER_BOUND_PARAMETERS)
            .withResultCheck(UpperBoundBaseline.createRowCountCheck(UPPER_BOUND_PARAMETERS))
            .withTargets(0.65, 0.85),
        Comparison.of("parameters", parametersWorkload, PARAMETERS, NUMPY_PARAMETERS),
        Comparison.of("one-label", "One label", WORDS, PARQUET_WORDS).withQueries(ONE_LABEL),
        Comparison.of("one-label", "One label", WORDS, NUMPY_WORDS).withQueries(ONE_LABEL),
        Comparison.of("one-parameter", "One parameter", PARAMETERS, PARQUET_PARAMETERS)
            .withQueries(ONE_PARAMETER),
        Comparison.of("one-parameter", "One parameter", PARAMETERS, NUMPY_PARAMETERS)
            .withQueries(ONE_PARAMETER));
  }
}
