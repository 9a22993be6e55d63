package dev.bowyer.sdk.internal.spark.v2;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.internal.spark.plan.ReadPlan;
import dev.bowyer.sdk.internal.spark.task.CounterMetric;
import dev.bowyer.sdk.internal.spark.task.TaskReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.FilePartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the splits of one partition, up to the pushed limit.
 *
 * <p>Spark's {@code FilePartitionReader} supplies {@code input_file_name()} and the {@code
 * ignore...Files} options. It recurses for each split without rows, so it is given one at a time.
 */
final class SparkPartitionReader implements PartitionReader<ColumnarBatch> {
  private final TaskReader task;
  private final Iterator<PartitionedFile> splits;
  private final SplitReaderFactory factory;

  /** The counts of earlier partitions, where {@code coalesce} gives a task several. */
  private final Map<String, Long> initialCounts = new HashMap<>();

  private volatile @Nullable PartitionReader<ColumnarBatch> currentSplit;
  private @Nullable ColumnarBatch batch;
  private long remainingRows;

  SparkPartitionReader(ReadPlan plan, PartitionedFile[] splits, FileSourceOptions options) {
    this.task = new TaskReader(plan);
    this.splits = List.of(splits).iterator();
    this.factory = new SplitReaderFactory(options);
    this.remainingRows = plan.limit();
  }

  @Override
  public boolean next() throws IOException {
    while (remainingRows > 0) {
      if (currentSplit != null && currentSplit.next()) {
        remainingRows -= get().numRows();
        return true;
      }
      if (!splits.hasNext()) {
        break;
      }
      currentSplit =
          factory.createColumnarReader(new FilePartition(0, new PartitionedFile[] {splits.next()}));
    }
    return false;
  }

  @Override
  public ColumnarBatch get() {
    return requireNonNull(batch);
  }

  @Override
  public void initMetricsValues(CustomTaskMetric[] metrics) {
    for (CustomTaskMetric metric : metrics) {
      initialCounts.put(metric.name(), metric.value());
    }
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    List<Counter> counters = task.counters();
    CustomTaskMetric[] values = new CustomTaskMetric[counters.size()];
    for (int i = 0; i < values.length; i++) {
      String name = counters.get(i).name();
      values[i] =
          new CounterMetric.Value(name, initialCounts.getOrDefault(name, 0L) + task.getCount(i));
    }
    return values;
  }

  @Override
  public void close() throws IOException {
    Closeable split = currentSplit;
    try (task) {
      if (split != null) {
        split.close();
      }
    }
  }

  private final class SplitReaderFactory extends FilePartitionReaderFactory {
    private static final long serialVersionUID = 1;

    private final FileSourceOptions options;

    SplitReaderFactory(FileSourceOptions options) {
      this.options = options;
    }

    @Override
    public FileSourceOptions options() {
      return options;
    }

    @Override
    public PartitionReader<InternalRow> buildReader(PartitionedFile file) {
      throw new UnsupportedOperationException("Files are read in batches");
    }

    @Override
    public PartitionReader<ColumnarBatch> buildColumnarReader(PartitionedFile file) {
      try {
        task.openSplit(file);
      } catch (IOException e) {
        // Spark's ignoreMissingFiles looks for the file system's own exception, unwrapped.
        throw ExceptionUtils.asRuntimeException(e);
      }
      return new PartitionReader<>() {
        @Override
        public boolean next() throws IOException {
          batch = task.readBatch();
          return batch != null;
        }

        @Override
        public ColumnarBatch get() {
          return requireNonNull(batch);
        }

        @Override
        public void close() throws IOException {
          task.closeSplit();
        }
      };
    }
  }
}
