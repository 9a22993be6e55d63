package dev.bowyer.sdk.internal.spark;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** The ways in which a user reads files. The default format is {@link LineSource}. */
enum ReadPath {
  LOAD,
  TABLE,
  SQL_ON_PATH,
  STREAM;

  Dataset<Row> read(Object path) {
    return read(path, Map.of());
  }

  Dataset<Row> read(Object path, Map<String, String> options) {
    return read(TestSpark.getSession(), path, options, "true");
  }

  /** Returns the rows that satisfy {@code condition}. A stream has run to its end by then. */
  Dataset<Row> read(
      SparkSession session, Object path, Map<String, String> options, String condition) {
    return read(session, LineSource.FORMAT, path, options, condition);
  }

  Dataset<Row> read(
      SparkSession session,
      String format,
      Object path,
      Map<String, String> options,
      String condition) {
    String name = TestSpark.createUniqueName();
    String optionList =
        options.entrySet().stream()
            .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(joining(", ", "(", ")"));
    return switch (this) {
      case LOAD -> session.read().format(format).options(options).load("" + path).where(condition);
      case TABLE -> {
        session.sql(
            "CREATE TABLE %s USING %s %s LOCATION '%s'"
                .formatted(name, format, options.isEmpty() ? "" : "OPTIONS " + optionList, path));
        if (!session.sql("DESCRIBE " + name).where("col_name LIKE '# Partition%'").isEmpty()) {
          session.sql("MSCK REPAIR TABLE " + name);
        }
        yield session.table(name).where(condition);
      }
      case SQL_ON_PATH ->
          session
              .sql(
                  "SELECT * FROM %s.`%s` %s"
                      .formatted(format, path, options.isEmpty() ? "" : "WITH " + optionList))
              .where(condition);
      case STREAM -> {
        try {
          session
              .readStream()
              .format(format)
              .options(options)
              .load("" + path)
              .where(condition)
              .writeStream()
              .format("memory")
              .queryName(name)
              .trigger(Trigger.AvailableNow())
              .start()
              .awaitTermination();
        } catch (StreamingQueryException | TimeoutException e) {
          throw new IllegalStateException(e);
        }
        yield session.table(name);
      }
    };
  }
}
