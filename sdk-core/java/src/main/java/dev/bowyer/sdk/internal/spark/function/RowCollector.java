package dev.bowyer.sdk.internal.spark.function;

import dev.bowyer.sdk.internal.spark.vector.BorrowedVector;
import dev.bowyer.sdk.internal.spark.vector.ColumnBinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatchRow;

/**
 * Copies Arrow batches to an array of rows on the heap. Spark may keep a function's result for any
 * time, so unlike a scan's batch it cannot refer to the decoder's buffers.
 */
final class RowCollector implements AutoCloseable {
  /** Spark cannot store more than 2 GiB in a row, and it copies the result at least once. */
  private static final long MAX_BYTE_COUNT =
      Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 4);

  /** The approximate size of an {@link UnsafeRow}, its array's header and a reference to it. */
  private static final int ROW_OVERHEAD = 64;

  private final String functionName;
  private final ColumnBinder binder;
  private final ColumnVector[] nullColumns;
  private final UnsafeProjection projection;
  private final List<UnsafeRow> rows = new ArrayList<>();
  private long byteCount;

  RowCollector(String functionName, StructType rowType, BufferAllocator allocator) {
    this.functionName = functionName;
    this.binder = new ColumnBinder(rowType, allocator);
    this.nullColumns =
        Arrays.stream(rowType.fields())
            .map(column -> BorrowedVector.createNulls(column.dataType()))
            .toArray(ColumnVector[]::new);
    this.projection = UnsafeProjection.create(rowType);
  }

  /** Appends a batch. {@code fields} gives its field for each column; other columns are null. */
  void addBatch(
      VectorSchemaRoot root, DictionaryProvider dictionaries, Map<String, StructField> fields) {
    ColumnVector[] columns = nullColumns.clone();
    binder.bindColumns(root, dictionaries, fields, columns);
    ColumnarBatchRow row = new ColumnarBatchRow(columns);
    int rowCount = root.getRowCount();
    for (int i = 0; i < rowCount; i++) {
      row.rowId = i;
      addRow(row);
    }
  }

  void addRow(InternalRow row) {
    UnsafeRow copy = projection.apply(row).copy();
    byteCount += copy.getSizeInBytes() + ROW_OVERHEAD;
    if (byteCount > MAX_BYTE_COUNT) {
      throw new IllegalStateException(
          ("The result of %s for one value exceeds the limit of %s MiB after %s rows. Read large"
                  + " files with load(), or select fewer columns with the option schema.")
              .formatted(functionName, MAX_BYTE_COUNT >> 20, rows.size()));
    }
    rows.add(copy);
  }

  /** Returns the rows that {@code producer} adds. If it fails, they are discarded. */
  ArrayData collectRows(Runnable producer) {
    try {
      producer.run();
      return new GenericArrayData(rows.toArray());
    } finally {
      rows.clear();
      byteCount = 0;
    }
  }

  @Override
  public void close() {
    binder.close();
  }
}
