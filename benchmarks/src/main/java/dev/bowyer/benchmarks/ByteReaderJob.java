package dev.bowyer.benchmarks;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/**
 * A Spark job that reads files through Hadoop and discards their bytes. It lists the files once,
 * gives each core one task with an equal byte count, and plans no SQL query.
 */
final class ByteReaderJob {
  private static final int BUFFER_BYTES = 128 * 1024;

  record FileRange(URI file, long start, long end) implements Serializable {}

  private ByteReaderJob() {}

  /** Reads the file or the directory at {@code uri}, and returns the number of bytes read. */
  static long readBytes(SparkSession spark, URI uri) throws IOException {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Path path = new Path(uri);
    FileStatus[] files = path.getFileSystem(context.hadoopConfiguration()).listStatus(path);
    List<List<FileRange>> tasks = planTasks(files, context.defaultParallelism());
    Broadcast<SerializableConfiguration> configuration =
        context.broadcast(new SerializableConfiguration(context.hadoopConfiguration()));
    return context
        .parallelize(tasks, tasks.size())
        .map(ranges -> readRanges(ranges, configuration.value().value()))
        .reduce(Long::sum);
  }

  /** Divides the concatenation of {@code files} into {@code taskCount} parts of equal length. */
  static List<List<FileRange>> planTasks(FileStatus[] files, int taskCount) {
    long totalLength = Arrays.stream(files).mapToLong(FileStatus::getLen).sum();
    List<List<FileRange>> tasks = new ArrayList<>();
    for (int taskIndex = 0; taskIndex < taskCount; taskIndex++) {
      List<FileRange> ranges = new ArrayList<>();
      // Both are relative to the start of the current file.
      long start = totalLength * taskIndex / taskCount;
      long end = totalLength * (taskIndex + 1) / taskCount;
      for (FileStatus file : files) {
        long length = file.getLen();
        if (start < length && end > 0) {
          ranges.add(
              new FileRange(file.getPath().toUri(), Math.max(start, 0), Math.min(end, length)));
        }
        start -= length;
        end -= length;
      }
      tasks.add(ranges);
    }
    return tasks;
  }

  private static long readRanges(List<FileRange> ranges, Configuration configuration)
      throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    long byteCount = 0;
    for (FileRange range : ranges) {
      Path path = new Path(range.file());
      try (FSDataInputStream in = path.getFileSystem(configuration).open(path)) {
        if (range.start() > 0) {
          in.seek(range.start());
        }
        for (long offset = range.start(); offset < range.end(); offset += buffer.length) {
          in.readFully(buffer, 0, (int) Math.min(buffer.length, range.end() - offset));
        }
        byteCount += in.getPos() - range.start();
      }
    }
    return byteCount;
  }
}
