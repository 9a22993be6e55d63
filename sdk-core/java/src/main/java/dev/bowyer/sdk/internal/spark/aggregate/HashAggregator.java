package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reduces the selected rows of some batches to rows of partial results. */
final class HashAggregator {
  private final PushedAggregation aggregation;
  private final GroupByHash groups;
  private final Map<Integer, ColumnAggregator> aggregatorByColumn = new HashMap<>();

  /** The operands of the sums that overflowed, in order. See {@link LongSumAccumulator}. */
  private final List<InternalRow> overflowRows = new ArrayList<>();

  private long[] rowCounts = new long[0];

  HashAggregator(PushedAggregation aggregation, ColumnValues reader) {
    this.aggregation = aggregation;
    this.groups = new GroupByHash(aggregation.groupColumns());
    for (int i = 0; i < aggregation.calls().size(); i++) {
      AggregateCall call = aggregation.calls().get(i);
      if (call.column() != AggregateCall.ALL_ROWS) {
        int outputIndex = aggregation.groupColumns().size() + i;
        aggregatorByColumn
            .computeIfAbsent(call.column(), column -> new ColumnAggregator(column, reader))
            .addAggregate(
                call.kind(),
                aggregation.input().apply(call.column()).dataType(),
                (group, sum) -> addOverflowRow(group, outputIndex, sum));
      }
    }
  }

  int getResultCount() {
    return overflowRows.size() + groups.size();
  }

  /** Adds the selected rows, of which there must be at least one. */
  void addRows(ColumnarBatch batch, Selection selection) {
    int[] groupOfRow = groups.assignGroups(batch, selection);
    if (rowCounts.length < groups.size()) {
      rowCounts = Arrays.copyOf(rowCounts, 2 * groups.size());
      aggregatorByColumn.values().forEach(aggregator -> aggregator.resize(rowCounts.length));
    }
    countRows(groupOfRow, selection.size());
    for (ColumnAggregator aggregator : aggregatorByColumn.values()) {
      aggregator.addRows(batch, selection, groupOfRow);
    }
  }

  /** Returns rows with the columns of {@link PushedAggregation#output}. */
  Iterator<InternalRow> getResults() {
    return Stream.concat(
            overflowRows.stream(), IntStream.range(0, groups.size()).mapToObj(this::createResult))
        .iterator();
  }

  private void countRows(int[] groupOfRow, int size) {
    long[] counts = rowCounts;
    if (groups.size() == 1) {
      counts[0] += size;
      return;
    }
    for (int i = 0; i < size; i++) {
      counts[groupOfRow[i]]++;
    }
  }

  private InternalRow createResult(int group) {
    @Nullable Object[] values = copyKey(group);
    int index = aggregation.groupColumns().size();
    for (AggregateCall call : aggregation.calls()) {
      ColumnAggregator aggregator = aggregatorByColumn.get(call.column());
      values[index++] =
          aggregator == null
              ? Long.valueOf(rowCounts[group])
              : aggregator.getResult(call.kind(), group, rowCounts[group]);
    }
    return new GenericInternalRow(values);
  }

  /** The row's other results are null, which Spark's aggregate functions ignore. */
  private void addOverflowRow(int group, int outputIndex, long sum) {
    @Nullable Object[] values = copyKey(group);
    values[outputIndex] = sum;
    overflowRows.add(new GenericInternalRow(values));
  }

  /** Returns the group's key, followed by a null for each call. */
  private @Nullable Object[] copyKey(int group) {
    Object[] key = groups.getKey(group);
    return Arrays.copyOf(key, key.length + aggregation.calls().size());
  }
}
