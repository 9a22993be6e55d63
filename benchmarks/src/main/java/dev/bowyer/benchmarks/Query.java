package dev.bowyer.benchmarks;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** A named query that runs on a reader's table. */
record Query(String name, Function<Dataset<Row>, QueryResult> action) {
  static final Query EVERY_COLUMN =
      new Query(
          "every column", table -> aggregate(table, EveryColumnAggregate.create(table.schema())));

  static final Query NOOP =
      new Query(
          "noop sink",
          table -> {
            table.write().format("noop").mode("overwrite").save();
            return QueryResult.EMPTY;
          });

  /** An aggregation that is pushed down, so Spark does not iterate over the rows. */
  static final Query LABEL_SUMMARY =
      new Query(
          "label summary",
          table -> aggregateByKey(table, "label", min("timestamp"), max("timestamp")));

  /** Hashes every row to verify that two tables are equal. It is never timed. */
  static final Query CHECKSUM =
      new Query("checksum", table -> aggregate(table, sum(hashRow(table))));

  /**
   * Returns the query that consumes every column of the rows that match the SQL {@code condition}.
   */
  static Query where(String name, String condition) {
    return new Query(name, table -> EVERY_COLUMN.action.apply(table.where(condition)));
  }

  /**
   * Returns the query that counts rows and sums {@code sumColumn}, grouped by {@code keyColumn}.
   */
  static Query groupBy(String keyColumn, String sumColumn) {
    return new Query(
        "group by " + keyColumn, table -> aggregateByKey(table, keyColumn, sum(sumColumn)));
  }

  private static QueryResult aggregateByKey(
      Dataset<Row> table, String keyColumn, Column... aggregates) {
    List<Row> groups = table.groupBy(keyColumn).agg(count("*"), aggregates).collectAsList();
    return new QueryResult(
        groups.stream().mapToLong(group -> group.getLong(1)).sum(),
        groups.stream().map(Row::toString).sorted().toList().toString());
  }

  private static QueryResult aggregate(Dataset<Row> table, Column... aggregates) {
    Row row = table.agg(count("*"), aggregates).collectAsList().get(0);
    return new QueryResult(row.getLong(0), row.toString());
  }

  private static Column hashRow(Dataset<Row> table) {
    return xxhash64(
        Arrays.stream(table.schema().fields()).map(Query::normalizeForHash).toArray(Column[]::new));
  }

  /** Rounds doubles to floats, because two correct decoders can differ in a double's last bit. */
  private static Column normalizeForHash(StructField field) {
    Column column = col("`" + field.name() + "`");
    return field.dataType().equals(DataTypes.DoubleType) ? column.cast("float") : column;
  }
}
