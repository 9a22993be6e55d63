package dev.bowyer.hdf5.table;

/**
 * The options that define how datasets map to a table.
 *
 * @param rowDims the number of leading axes that form rows, or {@link #ALL_AXES}
 */
public record TableOptions(
    DatasetSelection selection,
    int rowDims,
    boolean rowIndex,
    boolean coordinates,
    boolean maskAndScale,
    boolean decodeTimes) {
  public static final int ALL_AXES = 0;
}
