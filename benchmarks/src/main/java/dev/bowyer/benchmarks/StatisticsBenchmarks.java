package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.Arinc429Benchmarks.PARAMETERS;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.PARQUET_PARAMETERS;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Benchmarks of statistics by parameter, which are pushed down, against Parquet. */
final class StatisticsBenchmarks {
  /** The precision of the comparison of averages, relative to a parameter's largest magnitude. */
  private static final double TOLERANCE = 1e-6;

  /** The decoder applies neither half, so that the scan returns every row. */
  private static final String FILTER = "status = 'normal' AND value > 0";

  private static final Query STATISTICS =
      new Query("statistics", StatisticsBenchmarks::computeStatistics);
  private static final Query FILTERED_STATISTICS =
      new Query("filtered statistics", table -> computeStatistics(table.where(FILTER)));

  private StatisticsBenchmarks() {}

  static List<Comparison> getComparisons() {
    String workload = "`min`, `max`, `avg` and `count` by parameter";
    return List.of(
        compareWithParquet(workload, STATISTICS),
        compareWithParquet(workload + ", with a filter", FILTERED_STATISTICS));
  }

  private static Comparison compareWithParquet(String workload, Query query) {
    return Comparison.of("statistics", workload, PARAMETERS, PARQUET_PARAMETERS)
        .withQueries(query)
        .withTargets(3, 5.0);
  }

  private static QueryResult computeStatistics(Dataset<Row> table) {
    List<Row> groups =
        table
            .groupBy("parameter")
            .agg(count("*"), min("value"), max("value"), avg("value"))
            .collectAsList();
    return new QueryResult(
        groups.stream().mapToLong(group -> group.getLong(1)).sum(),
        groups.stream().map(StatisticsBenchmarks::formatGroup).sorted().toList().toString());
  }

  /** Rounds the average to the tolerance, because a sum of doubles depends on their order. */
  private static String formatGroup(Row group) {
    if (group.isNullAt(4)) {
      return group.toString();
    }
    double min = group.getDouble(2);
    double max = group.getDouble(3);
    long average =
        Math.round(group.getDouble(4) / (TOLERANCE * Math.max(Math.abs(min), Math.abs(max))));
    return List.of(group.get(0), group.get(1), min, max, average).toString();
  }
}
