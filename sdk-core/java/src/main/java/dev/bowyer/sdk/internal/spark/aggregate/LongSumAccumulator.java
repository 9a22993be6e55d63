package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import java.util.Arrays;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * The exact sum of integers or intervals.
 *
 * <p>It never handles an overflow. It passes both operands on as partial results and restarts at 0,
 * so that Spark's own {@code sum} overflows, and throws, wraps around or gives null as it would
 * without push-down.
 */
final class LongSumAccumulator implements Accumulator {
  /** Receives a partial result that must reach Spark before the group's later ones. */
  interface PartialSumSink {
    void addPartialSum(int group, long sum);
  }

  private final ColumnValues reader;
  private final PartialSumSink sink;
  private long[] sums = new long[0];

  LongSumAccumulator(ColumnValues reader, PartialSumSink sink) {
    this.reader = reader;
    this.sink = sink;
  }

  @Override
  public void resize(int capacity) {
    sums = Arrays.copyOf(sums, capacity);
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
      long previous = sums[group];
      long sum = previous + values[i];
      if (((previous ^ sum) & (values[i] ^ sum)) < 0) {
        sink.addPartialSum(group, previous);
        sink.addPartialSum(group, values[i]);
        sum = 0;
      }
      sums[group] = sum;
    }
  }

  @Override
  public Object getResult(Kind kind, int group) {
    return sums[group];
  }
}
