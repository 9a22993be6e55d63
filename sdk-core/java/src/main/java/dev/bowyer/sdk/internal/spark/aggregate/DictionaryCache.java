package dev.bowyer.sdk.internal.spark.aggregate;

import dev.bowyer.sdk.internal.spark.vector.DictionaryVector;
import java.util.Arrays;
import java.util.Objects;
import org.apache.spark.unsafe.types.UTF8String;

/** Holds an int for null and for each entry of a column's dictionary, while that is unchanged. */
final class DictionaryCache {
  static final int ABSENT = -1;

  private UTF8String[] dictionary = new UTF8String[0];
  private int[] values = new int[0];

  /** Returns the index of the value for {@code row} in the result of {@link #getValues}. */
  static int getSlot(DictionaryVector column, int row) {
    int size = column.strings().length;
    return column.isNullAt(row) ? size : Objects.checkIndex(column.getInt(row), size);
  }

  /** Returns the cached values. The caller replaces {@link #ABSENT} on first use. */
  @SuppressWarnings("ReferenceEquality") // The array is replaced when the dictionary changes.
  int[] getValues(DictionaryVector column) {
    if (dictionary != column.strings()) {
      dictionary = column.strings();
      values = new int[dictionary.length + 1];
      Arrays.fill(values, ABSENT);
    }
    return values;
  }
}
