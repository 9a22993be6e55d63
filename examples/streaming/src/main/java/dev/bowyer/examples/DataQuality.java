package dev.bowyer.examples;

import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.not;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Finds recordings with data loss or a high error rate. It reads only the metrics files. */
public final class DataQuality {
  private DataQuality() {}

  /**
   * Prints the suspect files of the lake directory {@code args[0]}. Exits with 1 if there are any.
   */
  public static void main(String[] args) {
    if (args.length != 1) {
      System.err.println("Usage: DataQuality LAKE_DIRECTORY");
      System.exit(2);
    }
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> suspectFiles = findFilesWithErrors(spark, args[0]).cache();
    suspectFiles.show(100, false);
    int exitCode = suspectFiles.isEmpty() ? 0 : 1;
    spark.stop();
    System.exit(exitCode);
  }

  /** Returns the files that lost data, or have errors in more than 0.1% of their words. */
  public static Dataset<Row> findFilesWithErrors(SparkSession spark, String lakeDirectory) {
    return spark
        .read()
        .json(lakeDirectory + "/metrics")
        .where(not(expr("partial")))
        // The metrics have one line per split, so a large file has several.
        .groupBy("batch_id", "path")
        .agg(
            expr("sum(words) AS words"),
            expr("sum(parity_errors + format_errors) AS word_errors"),
            expr("sum(overflow_flags) AS overflows"),
            expr("sum(bad_records) AS bad_records"),
            expr("sum(bad_files) AS bad_files"))
        .where("overflows + bad_records + bad_files > 0 OR word_errors > words / 1000")
        .orderBy("batch_id", "path");
  }
}
