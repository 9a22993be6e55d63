package dev.bowyer.sdk.internal.spark.aggregate;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.internal.spark.aggregate.LongSumAccumulator.PartialSumSink;
import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Computes all aggregates of one column. They share one pass over its nulls. */
final class ColumnAggregator {
  private final int ordinal;
  private final ColumnValues reader;
  private final List<Accumulator> accumulators = new ArrayList<>();
  private final Map<Kind, Accumulator> accumulatorByKind = new EnumMap<>(Kind.class);
  private long[] nullCounts = new long[0];
  private int[] markedGroups = new int[0];

  /** Creates an aggregator that only counts. */
  ColumnAggregator(int ordinal, ColumnValues reader) {
    this.ordinal = ordinal;
    this.reader = reader;
  }

  /** Also computes {@code kind} for a column of {@code type}. It must precede the first batch. */
  void addAggregate(Kind kind, DataType type, PartialSumSink sink) {
    if (kind == Kind.COUNT || accumulatorByKind.containsKey(kind)) {
      return;
    }
    if (ColumnValues.isFloatingPoint(type)) {
      addAccumulator(new DoubleAccumulator(type, reader), Kind.MIN, Kind.MAX, Kind.DOUBLE_SUM);
    } else if (kind == Kind.DOUBLE_SUM) {
      addAccumulator(new DoubleAccumulator(type, reader), kind);
    } else if (kind == Kind.SUM) {
      addAccumulator(new LongSumAccumulator(reader, sink), kind);
    } else {
      addAccumulator(new LongRangeAccumulator(type, reader), Kind.MIN, Kind.MAX);
    }
  }

  /** Makes room for the groups with ids below {@code capacity}, which never decreases. */
  void resize(int capacity) {
    nullCounts = Arrays.copyOf(nullCounts, capacity);
    accumulators.forEach(accumulator -> accumulator.resize(capacity));
  }

  /** Adds the selected rows. {@code groups} has their groups, in order. */
  void addRows(ColumnarBatch batch, Selection selection, int[] groups) {
    ColumnVector column = batch.column(ordinal);
    int[] valueGroups = column.hasNull() ? countNulls(column, selection, groups) : groups;
    for (Accumulator accumulator : accumulators) {
      accumulator.addRows(column, selection, valueGroups);
    }
  }

  /** Returns a result for a group that has {@code rowCount} rows, including nulls. */
  @Nullable Object getResult(Kind kind, int group, long rowCount) {
    long valueCount = rowCount - nullCounts[group];
    if (kind == Kind.COUNT) {
      return valueCount;
    }
    return valueCount == 0
        ? null
        : requireNonNull(accumulatorByKind.get(kind)).getResult(kind, group);
  }

  private void addAccumulator(Accumulator accumulator, Kind... kinds) {
    accumulators.add(accumulator);
    for (Kind kind : kinds) {
      accumulatorByKind.put(kind, accumulator);
    }
  }

  /** Returns a copy of {@code groups} in which the nulls are marked. */
  private int[] countNulls(ColumnVector column, Selection selection, int[] groups) {
    int[] rows = selection.rows();
    int size = selection.size();
    markedGroups = markedGroups.length < size ? new int[groups.length] : markedGroups;
    int[] marked = markedGroups;
    System.arraycopy(groups, 0, marked, 0, size);
    for (int i = 0; i < size; i++) {
      if (column.isNullAt(rows[i])) {
        nullCounts[groups[i]]++;
        marked[i] = Accumulator.NULL_VALUE;
      }
    }
    return marked;
  }
}
