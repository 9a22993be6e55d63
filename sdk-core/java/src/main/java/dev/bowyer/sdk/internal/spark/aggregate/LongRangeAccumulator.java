package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** The minimum and maximum of integers or times. */
final class LongRangeAccumulator implements Accumulator {
  private final DataType type;
  private final ColumnValues reader;
  private long[] minima = new long[0];
  private long[] maxima = new long[0];

  LongRangeAccumulator(DataType type, ColumnValues reader) {
    this.type = type;
    this.reader = reader;
  }

  @Override
  public void resize(int capacity) {
    int oldCapacity = minima.length;
    minima = Arrays.copyOf(minima, capacity);
    maxima = Arrays.copyOf(maxima, capacity);
    Arrays.fill(minima, oldCapacity, capacity, Long.MAX_VALUE);
    Arrays.fill(maxima, oldCapacity, capacity, Long.MIN_VALUE);
  }

  @Override
  public void addRows(ColumnVector column, Selection selection, int[] groups) {
    long[] values = reader.readLongs(column, selection);
    int size = selection.size();
    for (int i = 0; i < size; i++) {
      int group = groups[i];
      if (group == NULL_VALUE) {
        continue;
      }
      if (values[i] < minima[group]) {
        minima[group] = values[i];
      }
      if (values[i] > maxima[group]) {
        maxima[group] = values[i];
      }
    }
  }

  @Override
  public Object getResult(Kind kind, int group) {
    return ColumnValues.boxLong(type, kind == Kind.MIN ? minima[group] : maxima[group]);
  }
}
