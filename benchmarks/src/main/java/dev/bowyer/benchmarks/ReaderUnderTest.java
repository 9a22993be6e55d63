package dev.bowyer.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A reader with its JVM and its input. {@code name} is unique in the catalog. */
record ReaderUnderTest(String name, JvmConfig jvm, BenchmarkInput input, QueryRunner runner) {
  /** Runs a query on an input directory. The whole call is timed. */
  @FunctionalInterface
  interface QueryRunner {
    QueryResult run(SparkSession spark, Path directory, Query query) throws IOException;
  }

  /** Loads an input directory. File listing and planning are timed with the query. */
  @FunctionalInterface
  interface TableLoader {
    Dataset<Row> load(SparkSession spark, Path directory);
  }

  static ReaderUnderTest of(String name, JvmConfig jvm, BenchmarkInput input, TableLoader table) {
    return new ReaderUnderTest(
        name,
        jvm,
        input,
        (spark, directory, query) -> query.action().apply(table.load(spark, directory)));
  }

  /** Returns a copy with another {@code name}, {@code jvm} and {@code input}. */
  ReaderUnderTest copyWith(String name, JvmConfig jvm, BenchmarkInput input) {
    return new ReaderUnderTest(name, jvm, input, runner);
  }
}
