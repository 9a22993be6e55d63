package dev.bowyer.sdk.internal.spark.aggregate;

import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Compares a numeric or time column with a literal, without a call for each row. */
final class RangeFilter implements BatchFilter {
  private final int ordinal;

  /** The inclusive range of {@linkplain ColumnValues#readSortKeys sort keys}. */
  private final long min;

  private final long max;
  private final ColumnValues reader = new ColumnValues();
  private final Selection allRows = new Selection();

  private RangeFilter(int ordinal, long min, long max) {
    this.ordinal = ordinal;
    this.min = min;
    this.max = max;
  }

  static Optional<BatchFilter> tryCreate(Expression condition) {
    if (!(condition instanceof BinaryComparison comparison
        && comparison.left() instanceof BoundReference column
        && ColumnValues.supports(column.dataType())
        && comparison.right() instanceof Literal literal
        && literal.value() instanceof Number number)) {
      return Optional.empty();
    }
    long bound =
        ColumnValues.isFloatingPoint(column.dataType())
            ? ColumnValues.toSortKey(number.doubleValue())
            : number.longValue();
    long min = Long.MIN_VALUE;
    long max = Long.MAX_VALUE;
    if (condition instanceof EqualTo) {
      min = bound;
      max = bound;
    } else if (condition instanceof GreaterThanOrEqual) {
      min = bound;
    } else if (condition instanceof LessThanOrEqual) {
      max = bound;
    } else if (condition instanceof GreaterThan && bound < Long.MAX_VALUE) {
      min = bound + 1;
    } else if (condition instanceof LessThan && bound > Long.MIN_VALUE) {
      max = bound - 1;
    } else {
      return Optional.empty();
    }
    return Optional.of(new RangeFilter(column.ordinal(), min, max));
  }

  @Override
  public void filterRows(ColumnarBatch batch, byte[] flags) {
    ColumnVector column = batch.column(ordinal);
    int rowCount = batch.numRows();
    BatchFilter.filterNulls(column, rowCount, flags);
    allRows.selectAll(rowCount);
    long[] keys = reader.readSortKeys(column, allRows);
    // One unsigned comparison tests both bounds.
    long offset = min + Long.MIN_VALUE;
    long limit = max - offset;
    for (int row = 0; row < rowCount; row++) {
      flags[row] &= (byte) (keys[row] - offset <= limit ? 1 : 0);
    }
  }
}
