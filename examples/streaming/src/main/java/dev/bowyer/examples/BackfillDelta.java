package dev.bowyer.examples;

import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Writes existing recordings as Parquet, and makes those files a Delta table without a rewrite. */
public final class BackfillDelta {
  private BackfillDelta() {}

  /** Takes the directory of the recordings and the directory of the new table. */
  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("Usage: BackfillDelta INPUT_DIRECTORY TABLE_DIRECTORY");
      System.exit(2);
    }
    SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config(
                "spark.sql.catalog.spark_catalog",
                "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .getOrCreate();
    String table = qualifyPath(spark, args[1]);
    spark
        .read()
        .format("arinc429")
        .option("filePathColumn", "file")
        .option("badRecordsPath", table + "-bad")
        .load(args[0])
        // Delta Lake has no interval type.
        .drop("time_of_year")
        .write()
        .format("bowyer-parquet")
        .save(table);
    spark.sql("CONVERT TO DELTA parquet.`%s`".formatted(table.replace("`", "``")));
  }

  /** SQL accepts only an absolute path. */
  private static String qualifyPath(SparkSession spark, String directory) throws IOException {
    Path path = new Path(directory);
    return path.getFileSystem(spark.sparkContext().hadoopConfiguration())
        .makeQualified(path)
        .toString();
  }
}
