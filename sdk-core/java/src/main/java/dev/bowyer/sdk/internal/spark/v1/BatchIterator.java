package dev.bowyer.sdk.internal.spark.v1;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.internal.spark.task.TaskReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.NoSuchElementException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * The batches of one split. A split without rows has one empty batch, because Spark's {@code
 * FileScanRDD} recurses for each consecutive split without a batch.
 */
final class BatchIterator extends AbstractIterator<ColumnarBatch> implements Closeable {
  private final TaskReader reader;
  private @Nullable ColumnarBatch pending;
  private boolean started;
  private volatile boolean closed;

  BatchIterator(TaskReader reader) {
    this.reader = reader;
  }

  @Override
  public boolean hasNext() {
    if (pending == null && !closed) {
      boolean exhausted = true;
      try {
        pending = reader.readBatch();
        exhausted = pending == null;
      } catch (IOException e) {
        throw ExceptionUtils.asRuntimeException(e);
      } finally {
        if (exhausted) {
          close();
        }
      }
      if (exhausted && !started) {
        pending = reader.createEmptyBatch();
      }
      started = true;
    }
    return pending != null;
  }

  @Override
  public ColumnarBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ColumnarBatch batch = requireNonNull(pending);
    pending = null;
    return batch;
  }

  /** Closes the split only once, as the reader may then open another iterator's split. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try {
        reader.closeSplit();
      } catch (IOException e) {
        throw ExceptionUtils.asRuntimeException(e);
      }
    }
  }
}
