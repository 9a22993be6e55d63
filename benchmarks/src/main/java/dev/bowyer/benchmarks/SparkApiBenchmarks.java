package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.Arinc429Benchmarks.BOWYER_JVM;
import static dev.bowyer.benchmarks.Arinc429Benchmarks.WORDS;
import static dev.bowyer.benchmarks.FlightInputs.FLIGHT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Benchmarks of Spark's other read APIs, against {@code load()}. */
final class SparkApiBenchmarks {
  private SparkApiBenchmarks() {}

  static List<Comparison> getComparisons() {
    return Stream.of(
            ReaderUnderTest.of(
                "SQL on a path", BOWYER_JVM, FLIGHT, SparkApiBenchmarks::loadWithSql),
            ReaderUnderTest.of(
                "A catalog table", BOWYER_JVM, FLIGHT, SparkApiBenchmarks::loadCatalogTable),
            new ReaderUnderTest("A stream", BOWYER_JVM, FLIGHT, SparkApiBenchmarks::runStream))
        .map(reader -> Comparison.of("interfaces", reader.name() + ", every column", reader, WORDS))
        .map(comparison -> comparison.withQueries(Query.EVERY_COLUMN))
        .toList();
  }

  private static Dataset<Row> loadWithSql(SparkSession spark, Path directory) {
    return spark.sql(
        "SELECT * FROM IDENTIFIER(?)",
        new Object[] {"arinc429.`" + directory.resolve(FlightInputs.RECORDING_FILE_NAME) + "`"});
  }

  private static Dataset<Row> loadCatalogTable(SparkSession spark, Path directory) {
    spark.sql("DROP TABLE IF EXISTS flight");
    return spark
        .catalog()
        .createTable(
            "flight", directory.resolve(FlightInputs.RECORDING_FILE_NAME).toString(), "arinc429");
  }

  /** Runs {@code query} on one micro-batch. The stream's startup and checkpoint are also timed. */
  private static QueryResult runStream(SparkSession spark, Path directory, Query query)
      throws IOException {
    CompletableFuture<QueryResult> result = new CompletableFuture<>();
    VoidFunction2<Dataset<Row>, Long> sink =
        (batch, batchId) -> result.complete(query.action().apply(batch));
    try {
      spark
          .readStream()
          .format("arinc429")
          .option("pathGlobFilter", FlightInputs.RECORDING_FILE_NAME)
          .load(directory.toString())
          .writeStream()
          .foreachBatch(sink)
          .trigger(Trigger.AvailableNow())
          .start()
          .awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IOException(e);
    }
    return result.getNow(QueryResult.EMPTY);
  }
}
