package dev.bowyer.sdk.internal.spark.vector;

import java.util.Arrays;
import org.apache.arrow.vector.VarCharVector;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A column of strings that repeat, such as names and units.
 *
 * <p>Other strings keep a class of their own, whose single allocation the compiler can often
 * remove.
 */
final class PooledStringVector extends AddressVector {
  private final StringPool pool = new StringPool();

  /** Each row's index in the pool. One loop over the batch is faster than a lookup per call. */
  private int[] indices = new int[0];

  private PooledStringVector(VarCharVector vector) {
    super(vector);
  }

  /** Returns a pooled view if the vector's current strings repeat enough to gain from it. */
  static @Nullable PooledStringVector wrapIfRepetitive(VarCharVector vector) {
    if (!StringPool.IS_SUPPORTED) {
      return null;
    }
    int rowCount = vector.getValueCount();
    int maxDistinctCount = Math.min(rowCount, StringPool.CAPACITY) / 2;
    PooledStringVector view = new PooledStringVector(vector);
    view.bind(rowCount);

    return view.pool.size() <= maxDistinctCount ? view : null;
  }

  @Override
  public void bind(int rowCount) {
    super.bind(rowCount);
    if (indices.length < rowCount) {
      indices = new int[rowCount];
    }
    // The pool reads eight bytes at a time, and the buffer may end with the last string.
    int readable = rowCount;
    while (readable > 0 && getOffset(readable - 1) > getOffset(rowCount) - Long.BYTES) {
      readable--;
    }
    pool.findIndices(offsetsAddress(), valuesAddress(), readable, indices);
    Arrays.fill(indices, readable, rowCount, StringPool.ABSENT);
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int index = indices[row];
    return index == StringPool.ABSENT ? super.getUTF8String(row) : pool.get(index);
  }
}
