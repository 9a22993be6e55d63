package dev.bowyer.sdk.internal.spark.aggregate;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.spark.vector.DictionaryVector;
import java.util.Arrays;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Evaluates any condition with Spark's own generated code. A condition on one column is evaluated
 * once for each of its dictionary entries, or once for the batch if the column is constant.
 */
final class ExpressionFilter implements BatchFilter {
  private final BasePredicate predicate;

  /** The indices of the columns that the condition reads. */
  private final int[] ordinals;

  private final DictionaryCache results = new DictionaryCache();

  ExpressionFilter(Expression condition) {
    predicate = Predicate$.MODULE$.create(condition);
    predicate.initialize(TaskContext.getPartitionId());
    ordinals =
        asJava(condition.collectLeaves()).stream()
            .filter(BoundReference.class::isInstance)
            .mapToInt(leaf -> ((BoundReference) leaf).ordinal())
            .distinct()
            .toArray();
  }

  /** Evaluates only rows that passed the earlier filters: another row could make it throw. */
  @Override
  public void filterRows(ColumnarBatch batch, byte[] flags) {
    ColumnVector onlyColumn = ordinals.length == 1 ? batch.column(ordinals[0]) : null;
    if (onlyColumn instanceof ConstantColumnVector) {
      filterByConstant(batch, flags);
    } else if (onlyColumn instanceof DictionaryVector encoded) {
      filterByDictionary(batch, encoded, flags);
    } else {
      filterEachRow(batch, flags);
    }
  }

  private void filterByConstant(ColumnarBatch batch, byte[] flags) {
    for (int row = 0; row < batch.numRows(); row++) {
      if (flags[row] == 1) {
        if (evaluateRow(batch, row) == 0) {
          Arrays.fill(flags, 0, batch.numRows(), (byte) 0);
        }
        return;
      }
    }
  }

  private void filterByDictionary(ColumnarBatch batch, DictionaryVector column, byte[] flags) {
    int[] cached = results.getValues(column);
    int rowCount = batch.numRows();
    for (int row = 0; row < rowCount; row++) {
      int slot = DictionaryCache.getSlot(column, row);
      if (cached[slot] == DictionaryCache.ABSENT && flags[row] == 1) {
        cached[slot] = evaluateRow(batch, row);
      }
      flags[row] &= (byte) cached[slot];
    }
  }

  private void filterEachRow(ColumnarBatch batch, byte[] flags) {
    int rowCount = batch.numRows();
    for (int row = 0; row < rowCount; row++) {
      if (flags[row] == 1) {
        flags[row] = evaluateRow(batch, row);
      }
    }
  }

  /** Returns 1 if the condition is true for {@code row}, and otherwise 0. */
  private byte evaluateRow(ColumnarBatch batch, int row) {
    return (byte) (predicate.eval(batch.getRow(row)) ? 1 : 0);
  }
}
