package dev.bowyer.parquet.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.internal.io.FileNameSpec;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.ArrowUtils;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The files of one task attempt. They become part of the output only if the attempt commits. */
final class TaskOutput implements AutoCloseable {
  private final FileCommitProtocol protocol;
  private final TaskAttemptContext attempt;
  private final String codec;
  private final BufferAllocator allocator =
      ArrowUtils.rootAllocator().newChildAllocator("bowyer-parquet", 0, Long.MAX_VALUE);
  private final Map<ParquetFileWriter, OutputStream> openFiles = new LinkedHashMap<>();
  private int fileCount;

  TaskOutput(FileCommitProtocol protocol, TaskAttemptContext attempt, String codec) {
    this.protocol = protocol;
    this.attempt = attempt;
    this.codec = codec;
  }

  /** Returns the allocator, which must be empty when the task ends. */
  BufferAllocator getAllocator() {
    return allocator;
  }

  /** Creates a file in {@code subdirectory} of the output, or if that is null in the output. */
  ParquetFileWriter createFile(@Nullable String subdirectory, StructType schema)
      throws IOException {
    String extension = CompressionCodecName.valueOf(codec).getExtension();
    String suffix = String.format(Locale.ROOT, "-c%03d%s.parquet", fileCount++, extension);
    Path path =
        new Path(
            protocol.newTaskTempFile(
                attempt, Option.apply(subdirectory), new FileNameSpec("", suffix)));
    OutputStream out = path.getFileSystem(attempt.getConfiguration()).create(path, false);
    try {
      ParquetFileWriter file = new ParquetFileWriter(out, schema, codec, allocator);
      openFiles.put(file, out);
      return file;
    } catch (RuntimeException e) {
      IOUtils.closeStream(out);
      throw e;
    }
  }

  /** Completes and closes one file. */
  void finishFile(ParquetFileWriter file) throws IOException {
    try (file;
        OutputStream unused = openFiles.remove(file)) {
      file.finishFile();
    }
    OutputMetrics metrics = TaskContext.get().taskMetrics().outputMetrics();
    metrics.setRecordsWritten(metrics.recordsWritten() + file.getRowCount());
    metrics.setBytesWritten(metrics.bytesWritten() + file.getByteCount());
  }

  void finishFiles() throws IOException {
    for (ParquetFileWriter file : List.copyOf(openFiles.keySet())) {
      finishFile(file);
    }
  }

  /** Frees the files that a failed attempt left open. */
  @Override
  public void close() {
    openFiles.forEach((file, out) -> {
      file.close();
      IOUtils.closeStream(out);
    });
    allocator.close();
  }
}
