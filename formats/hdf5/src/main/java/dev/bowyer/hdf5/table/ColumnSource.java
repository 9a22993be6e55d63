package dev.bowyer.hdf5.table;

/** The source of the values of a column. */
sealed interface ColumnSource {
  /**
   * The rows of a dataset. Uses identity equality, because hashing a wide compound type is slow.
   */
  final class DatasetValues implements ColumnSource {
    final Dataset dataset;

    /** The row axis of each leading axis of the dataset. It is broadcast along the others. */
    final int[] rowAxes;

    /** Whether the dataset is a one-dimensional scale. */
    final boolean isCoordinate;

    DatasetValues(Dataset dataset, int[] rowAxes, boolean isCoordinate) {
      this.dataset = dataset;
      this.rowAxes = rowAxes;
      this.isCoordinate = isCoordinate;
    }
  }

  /** The index of each row on one axis. */
  record RowIndex(int axis) implements ColumnSource {}

  /** No bytes, for a column whose type holds its value. */
  record Constant() implements ColumnSource {}

  /** A dataset that cannot be read. */
  record Unreadable(String reason) implements ColumnSource {}
}
