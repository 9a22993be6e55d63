package dev.bowyer.arinc429.report;

import static java.util.stream.Collectors.toSet;
import static org.apache.spark.sql.functions.expr;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Locates the clock steps that the first scan counted. At a step, the difference between the clock
 * and the relative time counter changes.
 */
final class ClockSteps {
  /** The connector's thresholds for a clock step and for a counter reset. */
  private static final long MAX_DRIFT_MICROS = 1_000_000;

  private static final long MAX_COUNTER_STEP_MICROS = 60_000_000;

  /** Half the interval of time packets, so that a step and its reversal are in separate buckets. */
  private static final long BUCKET_WIDTH_MICROS = 500_000;

  /** A step of {@code size} microseconds, and the offset and position of the next word. */
  record Step(String file, long offset, long position, long size) {}

  /** The value of the counter {@code time_steps}. */
  final long count;

  /** The first steps of each file that lie between two Chapter 10 words, in file order. */
  final List<Step> steps;

  /** The files that have a clock step and no counter reset, as values of the file column. */
  final Set<String> counterTimedUris;

  /** The same files, as keys of {@link RecordingStatistics#byFile}. */
  final Set<String> counterTimedFiles;

  /** Scans the words view, unless {@code count} is zero. */
  ClockSteps(Dataset<Row> words, RecordingStatistics recording, long count) {
    this.count = count;
    List<Row> rows =
        count > 0 && recording.axis.isClock() ? findDiscontinuities(words, recording) : List.of();
    Map<Boolean, List<Row>> rowsByReset =
        rows.stream().collect(Collectors.partitioningBy(row -> row.<Boolean>getAs("is_reset")));
    Set<String> resetFiles = getFiles(rowsByReset.getOrDefault(true, List.of()));
    counterTimedUris =
        getFiles(rows).stream().filter(file -> !resetFiles.contains(file)).collect(toSet());
    counterTimedFiles =
        counterTimedUris.stream().map(RecordingStatistics::normalizeUri).collect(toSet());
    steps =
        rowsByReset.getOrDefault(false, List.of()).stream()
            .map(row ->
                new Step(
                    RecordingStatistics.getFilePath(row),
                    row.<Long>getAs("first_offset"),
                    row.<Long>getAs("first_position"),
                    row.<Long>getAs("step_size")))
            .sorted(Comparator.comparing(Step::file).thenComparingLong(Step::offset))
            .toList();
  }

  /** Returns the SQL expression for the difference between the clock and the counter. */
  static String getSkewSql(Axis axis) {
    return "(%s - %s)".formatted(axis.positionSql, Axis.COUNTER.positionSql);
  }

  private static Set<String> getFiles(List<Row> rows) {
    return rows.stream().map(row -> row.<String>getAs("file")).collect(toSet());
  }

  private static List<Row> findDiscontinuities(Dataset<Row> words, RecordingStatistics recording) {
    String skew = getSkewSql(recording.axis);
    String counter = Axis.COUNTER.positionSql;
    String inFileOrder = " OVER (PARTITION BY file ORDER BY first_offset)";
    return words
        .where(skew + " IS NOT NULL")
        .groupBy(
            recording.fileColumn,
            expr(skew + " div " + MAX_DRIFT_MICROS / 1000),
            expr(counter + " div " + BUCKET_WIDTH_MICROS))
        .agg(
            expr("min(file_offset) AS first_offset"),
            expr("min(" + recording.axis.positionSql + ") AS first_position"),
            expr("min(" + skew + ") AS skew"),
            expr("min(" + counter + ") AS counter"))
        .selectExpr(
            "file",
            "first_offset",
            "first_position",
            "skew - lag(skew)" + inFileOrder + " AS step_size",
            "lag(counter)"
                + inFileOrder
                + " - counter > "
                + MAX_COUNTER_STEP_MICROS
                + " AS is_reset")
        .where("is_reset OR abs(step_size) > " + MAX_DRIFT_MICROS)
        .selectExpr(
            "*", "row_number() OVER (PARTITION BY file, is_reset ORDER BY first_offset) AS rank")
        .where("rank <= " + HealthSection.MAX_LISTED_COUNT)
        .collectAsList();
  }
}
