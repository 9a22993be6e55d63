package dev.bowyer.hdf5;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The ways to define a batch query. {@link #LOAD} uses Data Source V2, and the others use V1. */
enum ReadPath {
  LOAD,
  TABLE,
  SQL_ON_PATH;

  private static final AtomicInteger TABLE_COUNT = new AtomicInteger();

  Dataset<Row> load(SparkSession spark, Path path, Map<String, String> options) {
    String optionList =
        options.entrySet().stream()
            .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(Collectors.joining(", "));
    return switch (this) {
      case LOAD -> spark.read().format("hdf5").options(options).load(path.toString());
      case TABLE -> {
        String tableName = "hdf5_table_" + TABLE_COUNT.incrementAndGet();
        spark.sql(
            "CREATE TABLE %s USING hdf5 OPTIONS (%s) LOCATION '%s'"
                .formatted(tableName, optionList, path));
        yield spark.table(tableName);
      }
      case SQL_ON_PATH ->
          spark.sql("SELECT * FROM hdf5.`%s` WITH (%s)".formatted(path, optionList));
    };
  }
}
