package dev.bowyer.benchmarks;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the report: the ratio of {@code reader}'s score to {@code baseline}'s.
 *
 * @param benchmarkName selects it on the command line; several comparisons can share a name
 * @param queries the measured queries, of which the first determines the ratio
 * @param score maps a measurement to a number for which higher is better
 * @param minimum the required ratio, if any
 * @param goal the desired ratio, if any
 */
record Comparison(
    String benchmarkName,
    String workload,
    ReaderUnderTest reader,
    ReaderUnderTest baseline,
    List<Query> queries,
    ToDoubleFunction<Measurement> score,
    ResultCheck resultCheck,
    @Nullable Double minimum,
    @Nullable Double goal) {

  /** Compares throughput on the every-column and noop-sink queries, and requires equal results. */
  static Comparison of(
      String benchmarkName, String workload, ReaderUnderTest reader, ReaderUnderTest baseline) {
    return new Comparison(
        benchmarkName,
        workload,
        reader,
        baseline,
        List.of(Query.EVERY_COLUMN, Query.NOOP),
        Measurement::getThroughput,
        new ResultCheck.EqualResults(reader, baseline),
        null,
        null);
  }

  Comparison withTargets(double minimum, @Nullable Double goal) {
    return new Comparison(
        benchmarkName, workload, reader, baseline, queries, score, resultCheck, minimum, goal);
  }

  Comparison withQueries(Query... queries) {
    return new Comparison(
        benchmarkName,
        workload,
        reader,
        baseline,
        List.of(queries),
        score,
        resultCheck,
        minimum,
        goal);
  }

  /** Removes the noop-sink query, unless it determines the ratio. */
  Comparison withoutNoopSink() {
    return queries.indexOf(Query.NOOP) <= 0
        ? this
        : withQueries(
            queries.stream().filter(query -> !query.equals(Query.NOOP)).toArray(Query[]::new));
  }

  Comparison withScore(ToDoubleFunction<Measurement> score) {
    return new Comparison(
        benchmarkName, workload, reader, baseline, queries, score, resultCheck, minimum, goal);
  }

  Comparison withResultCheck(ResultCheck resultCheck) {
    return new Comparison(
        benchmarkName, workload, reader, baseline, queries, score, resultCheck, minimum, goal);
  }

  Stream<BenchmarkCase> getTimedCases() {
    return Stream.of(reader, baseline)
        .flatMap(reader -> queries.stream().map(query -> new BenchmarkCase(reader, query)));
  }

  Stream<BenchmarkCase> getAllCases() {
    return Stream.concat(resultCheck.getRequiredCases(this), getTimedCases());
  }

  double computeRatio(Query query, MeasurementSet measurementSet) {
    return measurementSet.getMedianScore(new BenchmarkCase(reader, query), score).orElseThrow()
        / measurementSet.getMedianScore(new BenchmarkCase(baseline, query), score).orElseThrow();
  }

  /** Returns the errors that invalidate the ratio, or an empty list if it is valid. */
  List<String> findErrors(MeasurementSet measurementSet) {
    List<String> caseErrors =
        getAllCases()
            .distinct()
            .flatMap(benchmarkCase -> findErrors(benchmarkCase, measurementSet))
            .toList();
    return caseErrors.isEmpty()
        ? resultCheck.findErrors(this, measurementSet).toList()
        : caseErrors;
  }

  private Stream<String> findErrors(BenchmarkCase benchmarkCase, MeasurementSet measurementSet) {
    List<QueryResult> queryResults =
        measurementSet.getMeasurements(benchmarkCase).stream().map(Measurement::result).toList();
    if (queryResults.size()
        < (getTimedCases().anyMatch(benchmarkCase::equals) ? measurementSet.jvmCount() : 1)) {
      return Stream.of("'" + benchmarkCase.name() + "' did not finish");
    }
    return queryResults.stream().distinct().count() > 1
        ? Stream.of(
            "Results of '" + benchmarkCase.name() + "' differ between JVMs: " + queryResults)
        : Stream.empty();
  }
}
