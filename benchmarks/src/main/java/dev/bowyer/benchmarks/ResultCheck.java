package dev.bowyer.benchmarks;

import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Verifies that both readers of a comparison returned correct results. */
sealed interface ResultCheck {
  /** Returns the cases whose results the check requires. */
  Stream<BenchmarkCase> getRequiredCases(Comparison comparison);

  /** Returns an error message for each incorrect result. */
  Stream<String> findErrors(Comparison comparison, MeasurementSet measurementSet);

  /** Requires two readers of the same rows to return equal results for each query. */
  record EqualResults(ReaderUnderTest first, ReaderUnderTest second) implements ResultCheck {
    @Override
    public Stream<BenchmarkCase> getRequiredCases(Comparison comparison) {
      return getCheckedQueries(comparison).flatMap(this::createCases);
    }

    @Override
    public Stream<String> findErrors(Comparison comparison, MeasurementSet measurementSet) {
      return getCheckedQueries(comparison)
          .map(query ->
              createCases(query)
                  .map(benchmarkCase -> measurementSet.getMeasurements(benchmarkCase).get(0))
                  .toList())
          .filter(pair -> !haveEqualResults(pair))
          .map(pair ->
              "Expected equal, non-empty results, but "
                  + describe(pair.get(0))
                  + " and "
                  + describe(pair.get(1)));
    }

    private static boolean haveEqualResults(List<Measurement> pair) {
      QueryResult result = pair.get(0).result();
      return result.rowCount() > 0 && result.equals(pair.get(1).result());
    }

    private Stream<BenchmarkCase> createCases(Query query) {
      return Stream.of(new BenchmarkCase(first, query), new BenchmarkCase(second, query));
    }

    private static Stream<Query> getCheckedQueries(Comparison comparison) {
      return Stream.concat(comparison.queries().stream(), Stream.of(Query.CHECKSUM))
          .filter(query -> !query.equals(Query.NOOP));
    }
  }

  /** Checks only the row counts, for two readers that return different rows by design. */
  record RowCounts(
      ToLongFunction<BenchmarkConfig> readerRowCount,
      ToLongFunction<BenchmarkConfig> baselineRowCount)
      implements ResultCheck {
    @Override
    public Stream<BenchmarkCase> getRequiredCases(Comparison comparison) {
      return Stream.of(comparison.reader(), comparison.baseline()).map(RowCounts::createCase);
    }

    @Override
    public Stream<String> findErrors(Comparison comparison, MeasurementSet measurementSet) {
      return Stream.concat(
          checkRowCount(comparison.reader(), readerRowCount, measurementSet),
          checkRowCount(comparison.baseline(), baselineRowCount, measurementSet));
    }

    private static Stream<String> checkRowCount(
        ReaderUnderTest reader,
        ToLongFunction<BenchmarkConfig> rowCount,
        MeasurementSet measurementSet) {
      long expectedRowCount = rowCount.applyAsLong(measurementSet.config());
      return Stream.of(measurementSet.getMeasurements(createCase(reader)).get(0))
          .filter(measurement -> measurement.result().rowCount() != expectedRowCount)
          .map(measurement ->
              "Invalid row count: "
                  + describe(measurement)
                  + ". Expected "
                  + expectedRowCount
                  + ".");
    }

    private static BenchmarkCase createCase(ReaderUnderTest reader) {
      return new BenchmarkCase(reader, Query.EVERY_COLUMN);
    }
  }

  private static String describe(Measurement measurement) {
    return "'" + measurement.caseName() + "' returned " + measurement.result();
  }
}
