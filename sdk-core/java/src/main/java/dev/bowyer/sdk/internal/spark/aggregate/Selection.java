package dev.bowyer.sdk.internal.spark.aggregate;

import java.util.Arrays;

/** A selection vector: the ascending indices of some rows of a batch. */
final class Selection {
  private int[] rows = new int[0];
  private int size;

  /** The number of leading elements of {@link #rows} that are known to equal their index. */
  private int identityLength;

  /** Returns the indices, of which the first {@link #size} count. They must not be changed. */
  int[] rows() {
    return rows;
  }

  int size() {
    return size;
  }

  void selectAll(int rowCount) {
    int[] target = reserve(rowCount);
    for (int row = identityLength; row < rowCount; row++) {
      target[row] = row;
    }
    identityLength = Math.max(identityLength, rowCount);
    size = rowCount;
  }

  /** Selects the rows whose element of {@code flags} is 1. The others must be 0. */
  void selectFlagged(byte[] flags, int rowCount) {
    int[] target = reserve(rowCount);
    int count = 0;
    for (int row = 0; row < rowCount; row++) {
      target[count] = row;
      count += flags[row];
    }
    identityLength = 0;
    size = count;
  }

  /** The headroom prevents repeated growth, as batches differ slightly in size. */
  private int[] reserve(int length) {
    rows = rows.length < length ? Arrays.copyOf(rows, length + length / 4) : rows;
    return rows;
  }
}
