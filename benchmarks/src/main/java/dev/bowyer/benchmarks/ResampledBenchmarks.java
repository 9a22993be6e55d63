package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.Arinc429Benchmarks.BOWYER_JVM;
import static dev.bowyer.benchmarks.FlightInputs.FLIGHT;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Benchmark of {@code table=resampled}, against SQL on {@code table=parameters}. */
final class ResampledBenchmarks {
  /** Each has its own label, and the flight has them all from 64 labels on. */
  private static final List<String> PARAMETERS =
      List.of(
          ("pressure_altitude computed_airspeed latitude longitude true_heading pitch_angle"
                  + " roll_angle ground_speed distance_to_go landing_gear radio_height"
                  + " selected_altitude baro_altitude mach true_airspeed total_air_temperature"
                  + " altitude_rate wind_speed wind_direction normal_acceleration")
              .split(" ", -1));

  /**
   * One hash aggregation reduces the samples to the latest of each parameter before each row, and
   * one window fills the gaps. NaN stands for an invalid sample, which must hide earlier ones. The
   * rows of the grid have the index -1. They are a union and not a join, to save a shuffle.
   */
  private static final String BASELINE_SQL =
      """
      WITH samples AS (
        SELECT (unix_micros(timestamp) + 99999) DIV 100000 AS tick, unix_micros(timestamp) AS time,
               CASE parameter %s END AS index, coalesce(value, double('NaN')) AS value
        FROM parameters WHERE parameter IN (%s)
        UNION ALL
        SELECT explode(sequence((first + 99999) DIV 100000, last DIV 100000)), 0, -1, 0
        FROM (SELECT unix_micros(min(timestamp)) AS first, unix_micros(max(timestamp)) AS last
              FROM parameters)
      ), latest AS (
        SELECT tick, %s FROM samples GROUP BY tick HAVING min(index) = -1
      ), filled AS (
        SELECT tick, %s FROM latest WINDOW earlier AS (ORDER BY tick ROWS UNBOUNDED PRECEDING)
      )
      SELECT timestamp_micros(tick * 100000) AS timestamp, %s FROM filled
      """
          .formatted(
              formatEach(" ", "WHEN '%2$s' THEN %1$d"),
              formatEach(", ", "'%2$s'"),
              formatEach(
                  ", ",
                  "max_by(value, time) FILTER (WHERE index = %1$d) AS v%1$d,"
                      + " max(time) FILTER (WHERE index = %1$d) AS t%1$d"),
              formatEach(
                  ", ",
                  "last(v%1$d, true) OVER earlier AS v%1$d, last(t%1$d, true) OVER earlier AS t%1$d"),
              formatEach(
                  ", ", "if(tick * 100000 - t%1$d <= 3000000, nanvl(v%1$d, NULL), NULL) AS %2$s"));

  private static final ReaderUnderTest RESAMPLED =
      ReaderUnderTest.of(
          "Bowyer, resampled", BOWYER_JVM, FLIGHT, ResampledBenchmarks::loadResampledTable);
  private static final ReaderUnderTest SQL =
      ReaderUnderTest.of(
          "SQL on table=parameters",
          TextBenchmarks.SQL_JVM,
          FLIGHT,
          ResampledBenchmarks::resampleWithSql);

  private ResampledBenchmarks() {}

  static List<Comparison> getComparisons() {
    return List.of(
        Comparison.of("resampled", "20 parameters resampled at 10 Hz", RESAMPLED, SQL)
            .withTargets(10, 30.0));
  }

  private static Dataset<Row> loadResampledTable(SparkSession spark, Path directory) {
    return loadFlight(spark.read().option("table", "resampled").option("rateHz", 10), directory)
        .select("timestamp", PARAMETERS.toArray(String[]::new));
  }

  private static Dataset<Row> resampleWithSql(SparkSession spark, Path directory) {
    loadFlight(spark.read().option("includeUndefined", true), directory)
        .createOrReplaceTempView("parameters");
    return spark.sql(BASELINE_SQL);
  }

  private static Dataset<Row> loadFlight(DataFrameReader reader, Path directory) {
    return reader
        .format("arinc429")
        .option("icd", directory.resolve(FlightInputs.ICD_FILE_NAME).toString())
        .load(directory.resolve(FlightInputs.RECORDING_FILE_NAME).toString());
  }

  /** Joins {@code template}, formatted with the index and the name of each parameter. */
  private static String formatEach(String delimiter, String template) {
    return IntStream.range(0, PARAMETERS.size())
        .mapToObj(index -> template.formatted(index, PARAMETERS.get(index)))
        .collect(Collectors.joining(delimiter));
  }
}
