package dev.bowyer.parquet.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Writes batches of one schema to one stream as a Parquet file. */
final class ParquetFileWriter implements AutoCloseable {
  /** The size of an {@code ArrowArray} in bytes. */
  private static final long ARRAY_SIZE = 80;

  private static final int TRANSFER_SIZE = 128 << 10;

  private final OutputStream out;
  private final long handle;
  private final List<ColumnExporter> exporters;
  private final ArrowBuf arrays;
  private long rowCount;
  private long byteCount;

  /** The caller closes {@code out}. */
  ParquetFileWriter(OutputStream out, StructType schema, String codec, BufferAllocator allocator) {
    this.out = out;
    Schema converted = ArrowSchemas.convertSchema(schema);
    try (ArrowSchema exported = ArrowSchema.allocateNew(allocator)) {
      Data.exportSchema(allocator, converted, null, exported);
      this.handle = NativeWriter.openFile(exported.memoryAddress(), codec);
    }
    this.exporters =
        converted.getFields().stream().map(field -> new ColumnExporter(field, allocator)).toList();
    this.arrays = allocator.buffer(ARRAY_SIZE * exporters.size());
  }

  /** Encodes the batch's leading columns, one for each field. It keeps no reference to them. */
  void writeBatch(ColumnarBatch batch) throws IOException {
    if (batch.numRows() == 0) {
      return;
    }
    int exportedCount = 0;
    try {
      for (ColumnExporter exporter : exporters) {
        exporter.exportColumn(
            batch.column(exportedCount), batch.numRows(), getArray(exportedCount));
        exportedCount++;
      }
    } catch (RuntimeException e) {
      for (int i = 0; i < exportedCount; i++) {
        getArray(i).release();
      }
      throw e;
    }
    NativeWriter.writeBatch(handle, arrays.memoryAddress(), batch.numRows());
    rowCount += batch.numRows();
    storeOutput();
  }

  /** Returns the memory outside the heap that {@link #finishRowGroup} would free. */
  long getBufferedBytes() {
    return NativeWriter.getBufferedBytes(handle);
  }

  /** Ends the open row group before it is full. */
  void finishRowGroup() throws IOException {
    NativeWriter.finishRowGroup(handle);
    storeOutput();
  }

  /** Writes the last row group and the footer. */
  void finishFile() throws IOException {
    NativeWriter.finishFile(handle);
    storeOutput();
  }

  long getRowCount() {
    return rowCount;
  }

  long getByteCount() {
    return byteCount;
  }

  @Override
  public void close() {
    NativeWriter.close(handle);
    arrays.close();
    exporters.forEach(ColumnExporter::close);
  }

  private ArrowArray getArray(int index) {
    return ArrowArray.wrap(arrays.memoryAddress() + ARRAY_SIZE * index);
  }

  private void storeOutput() throws IOException {
    for (ByteBuffer bytes = NativeWriter.takeOutput(handle);
        bytes != null;
        bytes = NativeWriter.takeOutput(handle)) {
      byteCount += bytes.remaining();
      byte[] transfer = new byte[Math.min(bytes.remaining(), TRANSFER_SIZE)];
      while (bytes.hasRemaining()) {
        int length = Math.min(bytes.remaining(), transfer.length);
        bytes.get(transfer, 0, length);
        out.write(transfer, 0, length);
      }
    }
  }
}
