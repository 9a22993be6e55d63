package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.internal.io.HadoopInput;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.types.StructType;

/**
 * Estimates the decoded size of files, which can far exceed the stored size. Joins depend on it.
 */
public final class SizeEstimator {
  private static final int MAX_SAMPLE_COUNT = 8;

  private SizeEstimator() {}

  /** Returns the estimated row count of {@code files}, unless the format gives no estimate. */
  public static OptionalLong estimateRowCount(ScanPlanner planner, List<FileStatus> files) {
    double totalBytes = files.stream().mapToLong(FileStatus::getLen).sum();
    if (planner.bytesPerRow().isPresent()) {
      double decodedBytes = totalBytes * planner.sqlConf().fileCompressionFactor();
      return OptionalLong.of((long) Math.ceil(decodedBytes / planner.bytesPerRow().getAsDouble()));
    }
    double sampledBytes = 0;
    double sampledRows = 0;
    int sampleCount = Math.min(files.size(), MAX_SAMPLE_COUNT);
    try (FormatReader reader = planner.format().reader(planner.options().options())) {
      for (int i = 0; i < sampleCount; i++) {
        FileStatus file = files.get((int) ((long) i * files.size() / sampleCount));
        OptionalLong rowCount = sampleFile(planner, reader, file);
        if (rowCount.isPresent()) {
          sampledBytes += (double) file.getLen();
          sampledRows += (double) rowCount.getAsLong();
        }
      }
    }
    return sampledBytes == 0
        ? OptionalLong.empty()
        : OptionalLong.of((long) Math.ceil(sampledRows * totalBytes / sampledBytes));
  }

  /** Returns the size of {@code rowCount} rows in Spark's memory, by Spark's own formula. */
  public static long estimateBytes(long rowCount, StructType schema) {
    return (long) ((double) rowCount * (8 + schema.defaultSize()));
  }

  private static OptionalLong sampleFile(
      ScanPlanner planner, FormatReader reader, FileStatus file) {
    try (HadoopInput input = planner.fileOpener().open(file.getPath(), file.getLen())) {
      return input.callDecoder(() -> reader.estimateRowCount(input));
    } catch (IOException | BadFileException | MissingTableException reportedByTask) {
      return OptionalLong.empty();
    }
  }
}
