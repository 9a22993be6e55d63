package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.vectorized.ColumnVector;

/**
 * The sum, minimum and maximum of numbers as doubles. One loop for all three costs little more than
 * a loop for one.
 *
 * <p>As in Spark, NaN is greater than any other value, and of 0.0 and -0.0 the first one is kept.
 */
final class DoubleAccumulator implements Accumulator {
  private final DataType type;
  private final ColumnValues reader;
  private double[] sums = new double[0];
  private double[] minima = new double[0];
  private double[] maxima = new double[0];

  DoubleAccumulator(DataType type, ColumnValues reader) {
    this.type = type;
    this.reader = reader;
  }

  @Override
  public void resize(int capacity) {
    int oldCapacity = sums.length;
    sums = Arrays.copyOf(sums, capacity);
    minima = Arrays.copyOf(minima, capacity);
    maxima = Arrays.copyOf(maxima, capacity);
    Arrays.fill(minima, oldCapacity, capacity, Double.NaN);
    Arrays.fill(maxima, oldCapacity, capacity, Double.NEGATIVE_INFINITY);
  }

  @Override
  public void addRows(ColumnVector column, Selection selection, int[] groups) {
    double[] values = reader.readDoubles(column, selection);
    int size = selection.size();
    for (int i = 0; i < size; i++) {
      int group = groups[i];
      if (group == NULL_VALUE) {
        continue;
      }
      double value = values[i];
      sums[group] += value;
      // A negated comparison is also true if either side is NaN.
      if (!(value >= minima[group]) && !Double.isNaN(value)) {
        minima[group] = value;
      }
      if (!(value <= maxima[group]) && !Double.isNaN(maxima[group])) {
        maxima[group] = value;
      }
    }
  }

  @Override
  public Object getResult(Kind kind, int group) {
    if (kind == Kind.DOUBLE_SUM) {
      return sums[group];
    }
    double value = kind == Kind.MIN ? minima[group] : maxima[group];
    if (type instanceof FloatType) {
      return (float) value;
    }
    return value;
  }
}
