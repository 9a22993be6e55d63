package dev.bowyer.sdk.internal.spark.v1;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.task.CounterMetric;
import dev.bowyer.sdk.internal.spark.task.TaskReader;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.util.LongAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractFunction1;

/** The function that V1 calls for each split. Each task has its own deserialized copy. */
public final class FileReaderFunction
    extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
  private static final long serialVersionUID = 1;

  private final ReadPlan plan;
  private final boolean columnar;

  /** V1 has no custom metrics. Named accumulators are shown on the stage's page. */
  private final LongAccumulator[] accumulators;

  /** More than one if the task interleaves two iterators of the scan, as {@code rdd.zip(rdd)}. */
  private transient @Nullable List<TaskReader> readers;

  public FileReaderFunction(
      ReadPlan plan, boolean columnar, List<Counter> counters, SparkContext context) {
    this.plan = plan;
    this.columnar = columnar;
    this.accumulators =
        counters.stream()
            .map(counter -> context.longAccumulator(CounterMetric.getLabel(counter)))
            .toArray(LongAccumulator[]::new);
  }

  @Override
  @SuppressWarnings("unchecked") // V1 types an iterator of batches as one of rows.
  public synchronized Iterator<InternalRow> apply(PartitionedFile file) {
    TaskReader reader = findIdleReader();
    try {
      reader.openSplit(file);
    } catch (IOException e) {
      // Spark's ignoreMissingFiles looks for the file system's own exception, unwrapped.
      throw ExceptionUtils.asRuntimeException(e);
    }
    BatchIterator batches = new BatchIterator(reader);
    if (columnar) {
      return (Iterator<InternalRow>) (Iterator<?>) batches;
    }
    UnsafeProjection toUnsafeRow = UnsafeProjection.create(plan.schema().output());
    return batches.flatMap(
        batch -> CollectionConverters.asScala(batch.rowIterator()).map(toUnsafeRow));
  }

  private TaskReader findIdleReader() {
    if (readers == null) {
      readers = new ArrayList<>();
    }
    for (TaskReader reader : readers) {
      if (!reader.hasOpenSplit()) {
        return reader;
      }
    }
    TaskReader reader = new TaskReader(plan);
    readers.add(reader);
    TaskContext.get()
        .addTaskCompletionListener((TaskCompletionListener) context -> closeReader(reader));
    return reader;
  }

  private void closeReader(TaskReader reader) {
    try {
      reader.close();
    } catch (IOException e) {
      throw ExceptionUtils.asRuntimeException(e);
    }
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i].add(reader.getCount(i));
    }
  }
}
