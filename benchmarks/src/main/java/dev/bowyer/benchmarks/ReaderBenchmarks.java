package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.Arinc429Benchmarks.NUMPY_WORDS;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.PARQUET_WORDS;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.UPPER_BOUND_WORDS;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.WORDS;

import java.util.List;

/** Benchmarks of every reader of words, from Python rows to the upper bound, on four queries. */
final class ReaderBenchmarks {
  private static final Query GROUP_BY_LABEL = Query.groupBy("label", "data");

  /** The Python rows baseline would take minutes per query on the full flight. */
  static final BenchmarkInput SHORT_FLIGHT =
      FlightInputs.createInput("flight", 1_000_000, flight -> flight);

  static final ReaderUnderTest PYTHON_ROWS =
      ReaderUnderTest.of(
          "Python rows",
          JvmConfig.named("Python rows").withPythonModule("row_source"),
          SHORT_FLIGHT,
          FlightInputs.createWordsLoader("rows429"));

  static final ResultCheck PYTHON_ROWS_CHECK =
      new ResultCheck.EqualResults(
          PYTHON_ROWS,
          WORDS.copyWith("Bowyer, short flight", Arinc429Benchmarks.BOWYER_JVM, SHORT_FLIGHT));

  private static final ReaderUnderTest ARROW_COLUMN_VECTORS =
      ReaderUnderTest.of(
          "Bowyer's decoder, Spark's ArrowColumnVector",
          JvmConfig.named("ArrowColumnVector"),
          FlightInputs.FLIGHT,
          (spark, directory) ->
              Arinc429Benchmarks.WORDS_TABLE.load(ArrowColumnVectorRule.install(spark), directory));

  private ReaderBenchmarks() {}

  static List<Comparison> getComparisons() {
    return List.of(
        compareWith(PYTHON_ROWS).withResultCheck(PYTHON_ROWS_CHECK),
        compareWith(NUMPY_WORDS),
        compareWith(WheelBenchmarks.WORDS),
        compareWith(PARQUET_WORDS),
        compareWith(ARROW_COLUMN_VECTORS),
        compareWith(UPPER_BOUND_WORDS)
            .withResultCheck(UpperBoundBaseline.createRowCountCheck(UPPER_BOUND_WORDS)));
  }

  static Comparison compareWith(ReaderUnderTest baseline) {
    return Comparison.of("readers", "Words, every column", WORDS, baseline)
        .withQueries(Query.EVERY_COLUMN, Query.NOOP, GROUP_BY_LABEL, Arinc429Benchmarks.ONE_LABEL);
  }
}
