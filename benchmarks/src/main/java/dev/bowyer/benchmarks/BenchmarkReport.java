package dev.bowyer.benchmarks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports each ratio with its targets. A comparison with an error has no ratio. */
record BenchmarkReport(List<Comparison> comparisons, MeasurementSet measurementSet) {
  record RatioRow(
      String benchmarkName,
      String workload,
      String readerName,
      String baselineName,
      @Nullable Double ratio,
      @Nullable Double noopRatio,
      @Nullable Double minimum,
      @Nullable Double goal,
      String status) {}

  List<String> findErrors() {
    return comparisons.stream()
        .flatMap(comparison -> comparison.findErrors(measurementSet).stream())
        .distinct()
        .toList();
  }

  List<RatioRow> getRatioRows() {
    return comparisons.stream().map(this::createRow).toList();
  }

  String toJson() throws JsonProcessingException {
    Map<String, Object> report =
        Map.of(
            "conditions", describeConditions(),
            "comparisons", getRatioRows(),
            "measurements", measurementSet.measurements(),
            "errors", findErrors());
    return Worker.JSON.writerWithDefaultPrettyPrinter().writeValueAsString(new TreeMap<>(report));
  }

  String toMarkdown() {
    return describeConditions()
        + "\n\n"
        + formatRatioTable()
        + "\nThroughput, in millions of words or rows per second:\n\n"
        + formatThroughputTable()
        + findErrors().stream().map(error -> "\n- " + error + "\n").collect(joining());
  }

  private RatioRow createRow(Comparison comparison) {
    boolean isValid = comparison.findErrors(measurementSet).isEmpty();
    Double ratio =
        isValid ? comparison.computeRatio(comparison.queries().get(0), measurementSet) : null;
    boolean hasNoop = isValid && comparison.queries().contains(Query.NOOP);
    return new RatioRow(
        comparison.benchmarkName(),
        comparison.workload(),
        comparison.reader().name(),
        comparison.baseline().name(),
        ratio,
        hasNoop ? comparison.computeRatio(Query.NOOP, measurementSet) : null,
        comparison.minimum(),
        comparison.goal(),
        ratio == null ? "FAILED" : formatStatus(ratio, comparison.minimum(), comparison.goal()));
  }

  private static String formatStatus(
      double ratio, @Nullable Double minimum, @Nullable Double goal) {
    if (minimum == null) {
      return "";
    }
    if (goal != null && ratio >= goal) {
      return "goal met";
    }
    return ratio >= minimum ? "minimum met" : "MISSED";
  }

  private String formatRatioTable() {
    return formatTable(
        List.of(
            "Benchmark",
            "Workload",
            "Baseline",
            "Ratio",
            "`noop` sink",
            "Minimum",
            "Goal",
            "Status"),
        getRatioRows().stream()
            .map(row ->
                List.of(
                    row.benchmarkName(),
                    row.workload(),
                    row.baselineName(),
                    formatNumber(row.ratio()),
                    formatNumber(row.noopRatio()),
                    formatNumber(row.minimum()),
                    formatNumber(row.goal()),
                    row.status())));
  }

  private String formatThroughputTable() {
    List<BenchmarkCase> timedCases =
        comparisons.stream().flatMap(Comparison::getTimedCases).toList();
    List<Query> queries = timedCases.stream().map(BenchmarkCase::query).distinct().toList();
    return formatTable(
        prependCell("Reader", queries.stream().map(Query::name)),
        timedCases.stream()
            .map(BenchmarkCase::reader)
            .distinct()
            .map(reader ->
                prependCell(
                    reader.name(),
                    queries.stream()
                        .map(query -> new BenchmarkCase(reader, query))
                        .map(benchmarkCase ->
                            timedCases.contains(benchmarkCase)
                                ? formatThroughput(benchmarkCase)
                                : ""))));
  }

  private String formatThroughput(BenchmarkCase benchmarkCase) {
    return formatNumber(
        measurementSet.getMedianScore(benchmarkCase, Measurement::getThroughput).orElse(null));
  }

  private String describeConditions() {
    BenchmarkConfig config = measurementSet.config();
    return String.format(
        Locale.ROOT,
        "Scale %s, seed %d, %d labels, %d JVMs per reader. Spark %s, Java %s, %s on %d %s cores.",
        formatNumber(config.scale()),
        config.seed(),
        config.labelCount(),
        measurementSet.jvmCount(),
        org.apache.spark.package$.MODULE$.SPARK_VERSION(),
        System.getProperty("java.version"),
        System.getProperty("os.name"),
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"));
  }

  private static List<String> prependCell(String first, Stream<String> rest) {
    return Stream.concat(Stream.of(first), rest).toList();
  }

  private static String formatTable(List<String> header, Stream<List<String>> rows) {
    return Stream.concat(Stream.of(header, Collections.nCopies(header.size(), "---")), rows)
        .map(cells -> "| " + String.join(" | ", cells) + " |\n")
        .collect(joining());
  }

  private static String formatNumber(@Nullable Double value) {
    return value == null
        ? ""
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
