package dev.bowyer.examples;

import static org.apache.spark.sql.functions.col;

import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Appends the words of each new recording in a directory to a Delta table, exactly once. */
public final class StreamToDelta {
  private StreamToDelta() {}

  /**
   * Streams from directory {@code args[0]} to {@code args[1]} until all available files are read.
   */
  public static void main(String[] args) throws StreamingQueryException, TimeoutException {
    if (args.length != 2) {
      System.err.println("Usage: StreamToDelta INPUT_DIRECTORY LAKE_DIRECTORY");
      System.exit(2);
    }
    SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .getOrCreate();
    startQuery(spark, args[0], args[1]).awaitTermination();
  }

  private static StreamingQuery startQuery(
      SparkSession spark, String inputDirectory, String lakeDirectory) throws TimeoutException {
    return spark
        .readStream()
        .format("arinc429")
        .option("maxBytesPerTrigger", spark.conf().get("spark.example.batchBytes", "10000000000"))
        .option("badRecordsPath", lakeDirectory + "/bad")
        .option("metricsPath", lakeDirectory + "/metrics")
        .load(inputDirectory)
        .withColumn("file", col("_metadata.file_name"))
        // Delta Lake has no interval type, so time_of_year is stored as seconds.
        .withColumn("time_of_year", col("time_of_year").cast("decimal(14,6)"))
        .writeStream()
        .format("delta")
        .option("checkpointLocation", lakeDirectory + "/checkpoint")
        // Trigger.ProcessingTime("1 minute") would keep the query running.
        .trigger(Trigger.AvailableNow())
        .start(lakeDirectory + "/words");
  }
}
