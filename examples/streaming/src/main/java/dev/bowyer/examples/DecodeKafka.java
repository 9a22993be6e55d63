package dev.bowyer.examples;

import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Decodes a Kafka topic whose messages are short Chapter 10 recordings, and appends to Parquet. */
public final class DecodeKafka {
  private DecodeKafka() {}

  /** Streams topic {@code args[1]} to {@code args[2]} until all available messages are read. */
  public static void main(String[] args) throws StreamingQueryException, TimeoutException {
    if (args.length != 3) {
      System.err.println("Usage: DecodeKafka BOOTSTRAP_SERVERS TOPIC OUTPUT_DIRECTORY");
      System.exit(2);
    }
    SparkSession.builder()
        .getOrCreate()
        .readStream()
        .format("kafka")
        .option("kafka.bootstrap.servers", args[0])
        .option("subscribe", args[1])
        .option("startingOffsets", "earliest")
        .load()
        .selectExpr(
            "CAST(key AS STRING) AS aircraft",
            "partition AS kafka_partition",
            "offset AS kafka_offset",
            // In the default mode, one corrupt message would stop the stream at every restart.
            "inline(from_arinc429(value, map('container', 'chapter10', 'mode', 'PERMISSIVE')))")
        .writeStream()
        .format("parquet")
        .option("checkpointLocation", args[2] + "/checkpoint")
        // Trigger.ProcessingTime("1 minute") would keep the query running.
        .trigger(Trigger.AvailableNow())
        .start(args[2] + "/words")
        .awaitTermination();
  }
}
