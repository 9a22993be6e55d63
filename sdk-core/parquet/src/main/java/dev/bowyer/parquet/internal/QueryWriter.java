package dev.bowyer.parquet.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.runtime.BoxedUnit;

/** Plans a query, and writes its scan's batches if it has no other step, or else its rows. */
final class QueryWriter {
  private QueryWriter() {}

  static void write(Dataset<Row> rows, WriteOptions options, WriteJob job) {
    List<String> keys = options.partitionColumns();
    List<String> names = new ArrayList<>(Arrays.asList(rows.columns()));
    names.removeAll(keys);
    int dataCount = names.size();
    names.addAll(keys);
    Dataset<Row> ordered = keys.isEmpty() ? rows : rows.select(toColumns(names));
    ColumnarScan scan = ColumnarScan.match(ordered.queryExecution().executedPlan());
    StructType schema = ordered.schema();
    String timeZone = rows.sparkSession().sessionState().conf().sessionLocalTimeZone();
    BatchWriter batchWriter = new BatchWriter(schema, dataCount, timeZone);
    if (scan != null
        && IntStream.range(dataCount, names.size()).allMatch(scan::isPartitionColumn)) {
      runAsQuery(
          ordered.queryExecution(), () -> job.run(scan.execute(), options.codec(), batchWriter));
    } else {
      QueryExecution query =
          (keys.isEmpty() ? ordered : ordered.sortWithinPartitions(toColumns(keys)))
              .queryExecution();
      runAsQuery(
          query,
          () -> job.run(query.toRdd().toJavaRDD(), options.codec(), new RowWriter(batchWriter)));
    }
  }

  /** Makes the job a SQL execution, so that listeners and the Spark UI receive its counters. */
  static void runAsQuery(QueryExecution query, Runnable job) {
    SQLExecution.withNewExecutionId(
        query,
        Option.apply("save"),
        () -> {
          job.run();
          return BoxedUnit.UNIT;
        });
  }

  private static Column[] toColumns(List<String> names) {
    return names.stream()
        .map(name -> new Column("`" + name.replace("`", "``") + "`"))
        .toArray(Column[]::new);
  }
}
