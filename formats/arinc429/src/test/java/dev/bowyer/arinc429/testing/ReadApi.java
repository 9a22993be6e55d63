package dev.bowyer.arinc429.testing;

import java.nio.file.Path;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** The Spark APIs that read a file source. All must return the same rows. */
public enum ReadApi {
  V2,
  V1,
  /** Requires a directory, and processes all of its files before {@code read} returns. */
  STREAM;

  private static final long DEFAULT_SPLIT_BYTES = 1 << 27;

  public Dataset<Row> read(Path path, String... options) {
    return read(DEFAULT_SPLIT_BYTES, path, options);
  }

  /** Reads {@code path} in splits of {@code splitBytes} bytes. */
  public Dataset<Row> read(long splitBytes, Path path, String... options) {
    SparkSession session = getSession(splitBytes);
    return this == STREAM
        ? readStream(session, path, options)
        : TestSpark.read(session, path, options);
  }

  public SparkSession getSession() {
    return getSession(DEFAULT_SPLIT_BYTES);
  }

  public SparkSession getSession(long splitBytes) {
    return TestSpark.getSession(
        "spark.sql.files.maxPartitionBytes=" + splitBytes,
        "spark.sql.sources.useV1SourceList=" + (this == V1 ? TestSpark.FORMAT : ""));
  }

  private static Dataset<Row> readStream(SparkSession session, Path directory, String... options) {
    String name = TestSpark.createUniqueName();
    try {
      session
          .readStream()
          .format(TestSpark.FORMAT)
          .options(TestSpark.parseEntries(options))
          .load(directory.toString())
          .writeStream()
          .format("memory")
          .queryName(name)
          .trigger(Trigger.AvailableNow())
          .start()
          .awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
    return session.table(name);
  }
}
