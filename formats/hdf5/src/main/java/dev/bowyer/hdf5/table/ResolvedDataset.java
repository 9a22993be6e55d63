package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Datatype;
import java.util.List;
import java.util.Map;

/** A selected dataset, which contributes one or more columns to a table. */
sealed interface ResolvedDataset {
  ColumnPath columnPath();

  /**
   * A dataset whose elements are decoded as {@code type}.
   *
   * @param address the address of its object header
   * @param dimensions one for each axis
   * @param metadata the metadata of each of its columns
   */
  record Valid(
      ColumnPath columnPath,
      long address,
      Dataset dataset,
      Datatype type,
      List<Dimension> dimensions,
      List<Map<String, String>> metadata)
      implements ResolvedDataset {
    /** Returns whether this is a one-dimensional scale. */
    boolean isCoordinate() {
      return dimensions.size() == 1 && dimensions.get(0).hasScale(address);
    }
  }

  /** A child of a selected group that cannot be read. Reading its column fails. */
  record Unreadable(ColumnPath columnPath, String reason) implements ResolvedDataset {}
}
