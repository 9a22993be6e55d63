package dev.bowyer.sdk.internal.columns;

/**
 * The current row of a {@link ColumnBuffer}. The stored columns of a batch share one, so that
 * ending a row takes no time for each fixed-width column.
 */
final class RowPosition {
  /** The number of completed rows, which is also the index of the current row. */
  int rowCount;

  /** False only if no column has a value in the current row. */
  boolean hasValues;
}
