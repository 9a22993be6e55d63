package dev.bowyer.parquet.internal;

import java.util.List;
import java.util.function.Supplier;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Exports one column of each batch through the Arrow C Data Interface, without a copy if it can.
 */
final class ColumnExporter implements AutoCloseable {
  private final Field field;
  private final BufferAllocator allocator;

  /** Holds the copy of a column that is not an Arrow vector of the field's layout. */
  private @Nullable ArrowWriter copy;

  ColumnExporter(Field field, BufferAllocator allocator) {
    this.field = field;
    this.allocator = allocator;
  }

  /** Fills {@code array}. A constant is exported as one row. */
  void exportColumn(ColumnVector column, int rowCount, ArrowArray array) {
    FieldVector vector = findArrowVector(column);
    if (vector != null && column instanceof DictionaryProvider dictionaries) {
      Data.exportVector(allocator, vector, dictionaries, array);
    } else if (vector != null && ArrowSchemas.hasSameLayout(vector.getField(), field)) {
      Data.exportVector(allocator, vector, null, array);
    } else {
      int copiedRowCount = column instanceof ConstantColumnVector ? 1 : rowCount;
      Data.exportVector(allocator, copyColumn(column, copiedRowCount), null, array);
    }
  }

  @Override
  public void close() {
    if (copy != null) {
      copy.root().close();
    }
  }

  /** A connector's column is a {@link Supplier} of its Arrow vector, or of null if it has none. */
  private static @Nullable FieldVector findArrowVector(ColumnVector column) {
    if (column instanceof ArrowColumnVector arrow) {
      return (FieldVector) arrow.getValueVector();
    }
    return column instanceof Supplier<?> supplier && supplier.get() instanceof FieldVector vector
        ? vector
        : null;
  }

  private FieldVector copyColumn(ColumnVector column, int rowCount) {
    if (copy == null) {
      copy = ArrowWriter.create(VectorSchemaRoot.create(new Schema(List.of(field)), allocator));
    }
    copy.reset();
    ColumnarBatch rows = new ColumnarBatch(new ColumnVector[] {column}, rowCount);
    for (int i = 0; i < rowCount; i++) {
      copy.write(rows.getRow(i));
    }
    copy.finish();
    return copy.root().getVector(0);
  }
}
