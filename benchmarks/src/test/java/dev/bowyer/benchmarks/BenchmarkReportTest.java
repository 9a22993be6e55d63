package dev.bowyer.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchmarkReportTest {
  private static final QueryResult CORRECT_RESULT = new QueryResult(100, "correct");
  private static final ReaderUnderTest READER = Arinc429Benchmarks.WORDS;
  private static final ReaderUnderTest BASELINE = Arinc429Benchmarks.PARQUET_WORDS;
  private static final Comparison COMPARISON =
      Comparison.of("words", "Words", READER, BASELINE)
          .withQueries(Query.EVERY_COLUMN)
          .withTargets(2.5, 3.0);

  @ParameterizedTest
  @CsvSource({"2.4, MISSED", "2.5, minimum met", "3.1, goal met"})
  void reportsRatioOfMediansWithTargets(double baselineSeconds, String expectedStatus) {
    BenchmarkReport report =
        createReport(
            COMPARISON,
            createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 9.0, 1.0, 0.5),
            createMeasurement(BASELINE, Query.EVERY_COLUMN, CORRECT_RESULT, baselineSeconds),
            createMeasurement(READER, Query.CHECKSUM, CORRECT_RESULT, 1.0),
            createMeasurement(BASELINE, Query.CHECKSUM, CORRECT_RESULT, 1.0));

    assertThat(report.findErrors()).isEmpty();
    assertThat(report.toMarkdown())
        .contains("| " + baselineSeconds + " |  | 2.5 | 3 | " + expectedStatus);
  }

  @Test
  void checksumMismatchOmitsRatio() {
    BenchmarkReport report =
        createReport(
            COMPARISON,
            createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 1.0),
            createMeasurement(BASELINE, Query.EVERY_COLUMN, CORRECT_RESULT, 9.0),
            createMeasurement(READER, Query.CHECKSUM, new QueryResult(100, "incorrect"), 1.0),
            createMeasurement(BASELINE, Query.CHECKSUM, CORRECT_RESULT, 1.0));

    assertThat(report.findErrors()).singleElement().asString().contains("checksum", "incorrect");
    assertThat(report.getRatioRows().get(0).ratio()).isNull();
  }

  @Test
  void unexpectedRowCountIsAnError() {
    BenchmarkReport report =
        createReport(
            COMPARISON.withResultCheck(new ResultCheck.RowCounts(config -> 100, config -> 101)),
            createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 1.0),
            createMeasurement(BASELINE, Query.EVERY_COLUMN, CORRECT_RESULT, 1.0));

    assertThat(report.findErrors()).singleElement().asString().contains(BASELINE.name(), "101");
  }

  @Test
  void missingMeasurementIsAnError() {
    BenchmarkReport report =
        createReport(
            COMPARISON, createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 1.0));

    assertThat(report.toMarkdown())
        .contains("FAILED", "'Parquet, words: every column' did not finish");
  }

  @Test
  void usesMedianJvmOnlyIfAllFinishWithEqualResults() {
    Measurement fast = createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 1.0);
    Measurement medium = createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 2.0);
    Measurement slow = createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 8.0);
    Measurement incorrect =
        createMeasurement(READER, Query.EVERY_COLUMN, new QueryResult(100, "incorrect"), 8.0);

    assertThat(createThreeJvmReport(fast, slow, medium).getRatioRows().get(0).ratio())
        .isEqualTo(3.0);
    assertThat(createThreeJvmReport(fast, medium).findErrors())
        .singleElement()
        .asString()
        .contains("finish");
    assertThat(createThreeJvmReport(fast, medium, incorrect).findErrors())
        .singleElement()
        .asString()
        .contains("incorrect");
  }

  @Test
  void evenRunCountUsesLowerMedian() {
    Measurement measurement =
        createMeasurement(READER, Query.EVERY_COLUMN, CORRECT_RESULT, 8.0, 1.0, 4.0, 2.0);

    assertThat(measurement.getThroughput()).isEqualTo(0.5);
  }

  @Test
  void caseNamesAreUnique() {
    Stream<BenchmarkCase> cases =
        BenchmarkCatalog.getComparisons().stream().flatMap(Comparison::getAllCases).distinct();

    assertThat(cases.map(BenchmarkCase::name)).isNotEmpty().doesNotHaveDuplicates();
  }

  private static BenchmarkReport createReport(Comparison comparison, Measurement... measurements) {
    return createReport(comparison, 1, measurements);
  }

  private static BenchmarkReport createThreeJvmReport(Measurement... readerMeasurements) {
    Stream<Measurement> baselineMeasurements =
        Stream.of(6.0, 4.0, 9.0)
            .map(seconds ->
                createMeasurement(BASELINE, Query.EVERY_COLUMN, CORRECT_RESULT, seconds));
    return createReport(
        COMPARISON.withResultCheck(new ResultCheck.RowCounts(config -> 100, config -> 100)),
        3,
        Stream.concat(Stream.of(readerMeasurements), baselineMeasurements)
            .toArray(Measurement[]::new));
  }

  private static BenchmarkReport createReport(
      Comparison comparison, int jvmCount, Measurement... measurements) {
    return new BenchmarkReport(
        List.of(comparison),
        new MeasurementSet(new BenchmarkConfig(".", 1, 1, 64), jvmCount, List.of(measurements)));
  }

  private static Measurement createMeasurement(
      ReaderUnderTest reader, Query query, QueryResult result, Double... seconds) {
    return new Measurement(
        new BenchmarkCase(reader, query).name(), 1_000_000, List.of(seconds), 0, result);
  }
}
