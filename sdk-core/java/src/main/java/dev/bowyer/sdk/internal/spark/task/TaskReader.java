package dev.bowyer.sdk.internal.spark.task;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits of one Spark task, for V1 and V2 alike.
 *
 * <p>A task can complete while another thread, such as the writer of {@code RDD.pipe}, still reads
 * the last batch in place. The memory is then freed only when the batch's vectors are unreachable.
 */
public final class TaskReader implements Closeable {
  private final TaskContext context = TaskContext.get();
  private final TaskDecoder decoder;

  /** The thread that received the last batch, while that batch is valid. */
  private @Nullable Thread batchConsumer;

  private boolean closed;

  public TaskReader(ReadPlan plan) {
    this.decoder = new TaskDecoder(plan, context);
  }

  /** Closes the current split, if any, and opens {@code file}. */
  public synchronized void openSplit(PartitionedFile file) throws IOException {
    checkOpen();
    decoder.openSplit(file);
  }

  public synchronized boolean hasOpenSplit() {
    return decoder.hasOpenSplit();
  }

  /** Returns the split's next batch, or null after the last. It is valid until the next call. */
  public synchronized @Nullable ColumnarBatch readBatch() throws IOException {
    checkOpen();
    batchConsumer = null;
    ColumnarBatch batch = decoder.readBatch();
    batchConsumer = batch == null ? null : Thread.currentThread();
    return batch;
  }

  public synchronized ColumnarBatch createEmptyBatch() {
    return decoder.createEmptyBatch();
  }

  /** Closes the current split, unless another thread may be reading its batch. */
  public synchronized void closeSplit() throws IOException {
    if (!closed && !isBatchInUseByAnotherThread()) {
      batchConsumer = null;
      decoder.closeSplit();
    }
  }

  public List<Counter> counters() {
    return decoder.counters();
  }

  /** Returns the current value of the counter with this index. */
  public synchronized long getCount(int index) {
    return decoder.getCount(index);
  }

  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    if (isBatchInUseByAnotherThread()) {
      try {
        decoder.finishOutputFiles(!context.isFailed());
      } finally {
        DeferredRelease.schedule(decoder);
      }
      return;
    }
    boolean succeeded = false;
    try {
      decoder.releaseMemory();
      succeeded = !context.isFailed();
    } finally {
      decoder.finishOutputFiles(succeeded);
    }
  }

  private boolean isBatchInUseByAnotherThread() {
    return batchConsumer != null
        && !batchConsumer.equals(Thread.currentThread())
        && batchConsumer.isAlive();
  }

  private void checkOpen() {
    if (closed) {
      throw new TaskKilledException("The task completed while another thread was reading its scan");
    }
  }
}
