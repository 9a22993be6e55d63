package dev.bowyer.sdk.internal.spark.aggregate;

import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Evaluates a condition on a batch, with the same result as Spark's filter on each row. */
interface BatchFilter {
  /** Changes the flag of each row for which the condition is false or null from 1 to 0. */
  void filterRows(ColumnarBatch batch, byte[] flags);

  /** Creates the filter for a deterministic condition that is bound to the batch's columns. */
  static BatchFilter create(Expression condition) {
    if (condition instanceof IsNotNull check && check.child() instanceof BoundReference column) {
      return (batch, flags) -> filterNulls(batch.column(column.ordinal()), batch.numRows(), flags);
    }
    return RangeFilter.tryCreate(condition).orElseGet(() -> new ExpressionFilter(condition));
  }

  static void filterNulls(ColumnVector column, int rowCount, byte[] flags) {
    if (column.hasNull()) {
      for (int row = 0; row < rowCount; row++) {
        flags[row] &= (byte) (column.isNullAt(row) ? 0 : 1);
      }
    }
  }
}
