package dev.bowyer.parquet.internal;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Writes a task's batches to many directories, with bounded memory and few open files. */
final class FileWriterPool {
  private static final int MAX_OPEN_FILE_COUNT = 256;

  /** Above this total size of the open row groups, the largest is finished early. */
  private static final long MAX_BUFFERED_BYTES = 256 << 20;

  private final TaskOutput output;

  /** The open file of each directory, from the least recently used. */
  private final Map<String, ParquetFileWriter> files = new LinkedHashMap<>(16, 0.75f, true);

  private long bufferedBytes;

  FileWriterPool(TaskOutput output) {
    this.output = output;
  }

  /** All batches of one {@code subdirectory} have the same {@code schema}. */
  void writeBatch(String subdirectory, StructType schema, ColumnarBatch batch) throws IOException {
    ParquetFileWriter file = files.get(subdirectory);
    if (file == null) {
      if (files.size() == MAX_OPEN_FILE_COUNT) {
        finishEldestFile();
      }
      file = output.createFile(subdirectory, schema);
      files.put(subdirectory, file);
    }
    bufferedBytes -= file.getBufferedBytes();
    file.writeBatch(batch);
    bufferedBytes += file.getBufferedBytes();
    while (bufferedBytes > MAX_BUFFERED_BYTES) {
      ParquetFileWriter largest =
          Collections.max(
              files.values(), Comparator.comparingLong(ParquetFileWriter::getBufferedBytes));
      bufferedBytes -= largest.getBufferedBytes();
      largest.finishRowGroup();
    }
  }

  private void finishEldestFile() throws IOException {
    var iterator = files.values().iterator();
    ParquetFileWriter eldest = iterator.next();
    iterator.remove();
    bufferedBytes -= eldest.getBufferedBytes();
    output.finishFile(eldest);
  }
}
