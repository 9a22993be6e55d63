package dev.bowyer.benchmarks;

import org.apache.spark.sql.SparkSession;

/** Spark's Parquet reader, on rows that were decoded in advance. */
final class ParquetBaseline {
  private static final JvmConfig JVM = JvmConfig.named("Parquet");
  private static final int FILE_COUNT = 4;

  private ParquetBaseline() {}

  /** Returns a reader of a Parquet copy of {@code table}, with microsecond timestamps. */
  static ReaderUnderTest create(
      String name, BenchmarkInput source, ReaderUnderTest.TableLoader table) {
    BenchmarkInput parquetCopy =
        new BenchmarkInput(
            name + "-parquet",
            source.fullSize(),
            (config, size, directory) -> {
              SparkSession spark = SparkSession.builder().getOrCreate().newSession();
              // The default, INT96, has no statistics and is slower to read.
              spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
              // Equal-sized files in row order compress well and load both cores evenly.
              var rows = table.load(spark, source.ensureGenerated(config));
              rows.coalesce(1)
                  .write()
                  .option("maxRecordsPerFile", rows.count() / FILE_COUNT + 1)
                  .parquet(directory.resolve("rows").toString());
            });
    return ReaderUnderTest.of(
        "Parquet, " + name,
        JVM,
        parquetCopy,
        (spark, directory) -> spark.read().parquet(directory.resolve("rows").toString()));
  }
}
