package dev.bowyer.sdk.internal.spark.aggregate;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Computes a {@link PushedAggregation} of a task's batches. They are the batches that Spark would
 * get, so bad records and counters are handled as in any other query.
 */
public final class AggregatingReader implements PartitionReader<InternalRow> {
  /** Above this, partial results are returned to Spark, which bounds memory. */
  private static final int MAX_RESULT_COUNT = 1 << 14;

  private final PushedAggregation aggregation;
  private final ColumnValues values = new ColumnValues();
  private final Selection selection = new Selection();
  private final List<BatchFilter> filters;
  private final PartitionReader<ColumnarBatch> batches;
  private Iterator<InternalRow> results = Collections.emptyIterator();
  private @Nullable InternalRow currentResult;
  private byte[] flags = new byte[0];
  private boolean exhausted;

  /** Creates the reader. It opens the batches last, so that a failure leaks no resource. */
  public AggregatingReader(
      PushedAggregation aggregation, Supplier<PartitionReader<ColumnarBatch>> batchReader) {
    this.aggregation = aggregation;
    this.filters = aggregation.filters().stream().map(BatchFilter::create).toList();
    this.batches = batchReader.get();
  }

  @Override
  public boolean next() throws IOException {
    if (!results.hasNext() && !exhausted) {
      results = aggregateBatches();
    }
    currentResult = results.hasNext() ? results.next() : null;
    return currentResult != null;
  }

  @Override
  public InternalRow get() {
    return requireNonNull(currentResult);
  }

  @Override
  public void initMetricsValues(CustomTaskMetric[] metrics) {
    batches.initMetricsValues(metrics);
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return batches.currentMetricsValues();
  }

  @Override
  public void close() throws IOException {
    batches.close();
  }

  private Iterator<InternalRow> aggregateBatches() throws IOException {
    HashAggregator aggregator = new HashAggregator(aggregation, values);
    while (aggregator.getResultCount() < MAX_RESULT_COUNT) {
      if (!batches.next()) {
        exhausted = true;
        break;
      }
      ColumnarBatch batch = batches.get();
      selectRows(batch);
      if (selection.size() > 0) {
        aggregator.addRows(batch, selection);
      }
    }
    return aggregator.getResults();
  }

  private void selectRows(ColumnarBatch batch) {
    int rowCount = batch.numRows();
    if (filters.isEmpty()) {
      selection.selectAll(rowCount);
      return;
    }
    flags = flags.length < rowCount ? new byte[2 * rowCount] : flags;
    Arrays.fill(flags, 0, rowCount, (byte) 1);
    filters.forEach(filter -> filter.filterRows(batch, flags));
    selection.selectFlagged(flags, rowCount);
  }
}
