package dev.bowyer.parquet.internal;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.io.IOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.arrow.ArrowWriter;
import org.apache.spark.sql.vectorized.ArrowColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Collects a task's rows into Arrow batches for a {@link BatchWriter}. */
record RowWriter(BatchWriter target) implements WriteJob.PartitionWriter<InternalRow> {
  private static final int MAX_BATCH_ROWS = 4096;
  private static final int MAX_BATCH_BYTES = 8 << 20;

  @Override
  public void writePartition(Iterator<InternalRow> rows, TaskOutput output) throws IOException {
    try (VectorSchemaRoot root =
        VectorSchemaRoot.create(
            ArrowSchemas.convertSchema(target.schema()), output.getAllocator())) {
      target.writePartition(new BatchIterator(rows, root, target), output);
    }
  }

  /** Ends a batch when it is full, and when the partition values change. */
  private static final class BatchIterator implements Iterator<ColumnarBatch> {
    private final Iterator<InternalRow> rows;
    private final ArrowWriter writer;
    private final ColumnVector[] columns;
    private final UnsafeProjection wholeRow;
    private final @Nullable UnsafeProjection partitionKey;
    private @Nullable InternalRow nextRow;

    BatchIterator(Iterator<InternalRow> rows, VectorSchemaRoot root, BatchWriter target) {
      this.rows = rows;
      this.writer = ArrowWriter.create(root);
      this.columns =
          root.getFieldVectors().stream().map(ArrowColumnVector::new).toArray(ColumnVector[]::new);
      var keys =
          IntStream.range(target.dataColumnCount(), columns.length)
              .mapToObj(target::getColumn)
              .toList();
      this.wholeRow = UnsafeProjection.create(target.schema());
      this.partitionKey = keys.isEmpty() ? null : UnsafeProjection.create(asScala(keys).toSeq());
      this.nextRow = rows.hasNext() ? rows.next() : null;
    }

    @Override
    public boolean hasNext() {
      return nextRow != null;
    }

    @Override
    public ColumnarBatch next() {
      InternalRow row = nextRow;
      if (row == null) {
        throw new NoSuchElementException();
      }
      UnsafeRow key = partitionKey == null ? null : partitionKey.apply(row).copy();
      writer.reset();
      int rowCount = 0;
      long byteCount = 0;
      do {
        UnsafeRow values = row instanceof UnsafeRow unsafe ? unsafe : wholeRow.apply(row);
        writer.write(values);
        rowCount++;
        byteCount += values.getSizeInBytes();
        row = rows.hasNext() ? rows.next() : null;
      } while (row != null
          && rowCount < MAX_BATCH_ROWS
          && byteCount < MAX_BATCH_BYTES
          && (partitionKey == null || partitionKey.apply(row).equals(key)));
      nextRow = row;
      writer.finish();
      return new ColumnarBatch(columns, rowCount);
    }
  }
}
