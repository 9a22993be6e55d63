package dev.bowyer.hdf5.table;

import dev.bowyer.sdk.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of one batch that are dropped as corrupt, and the bad records to report for them. */
final class CorruptRows implements RowSource.ChunkErrorHandler {
  private record BadRecord(long offset, long length, String reason) {}

  private final BitSet rows = new BitSet();
  private final Map<Integer, List<BadRecord>> badRecordsByRow = new HashMap<>();
  private final Hyperslab batch;
  private final RowIndexFilter rowFilter;

  CorruptRows(Hyperslab batch, RowIndexFilter rowFilter) {
    this.batch = batch;
    this.rowFilter = rowFilter;
  }

  /**
   * Drops the rows of a chunk. A chunk can span batches and tasks, so only the batch that contains
   * its first selected row reports the bad record.
   */
  @Override
  public void addChunk(Hyperslab chunkRows, long offset, long length, String reason) {
    Hyperslab overlap = chunkRows.intersect(batch);
    long[] coordinates = overlap.start().clone();
    do {
      rows.set((int) batch.toLinearIndex(coordinates));
    } while (overlap.advanceCoordinates(coordinates));
    long[] firstSelectedRow = chunkRows.start().clone();
    firstSelectedRow[0] = rowFilter.findNextIndex(firstSelectedRow[0]);
    if (Arrays.equals(firstSelectedRow, overlap.start())) {
      addRow((int) batch.toLinearIndex(firstSelectedRow), offset, length, reason);
    }
  }

  void addRow(int row, long offset, long length, String reason) {
    rows.set(row);
    badRecordsByRow
        .computeIfAbsent(row, key -> new ArrayList<>())
        .add(new BadRecord(offset, length, reason));
  }

  /** Returns the first corrupt row at or after {@code startRow}, or the row count of the batch. */
  int findNextRow(int startRow) {
    int row = rows.nextSetBit(startRow);
    return row < 0 ? (int) batch.getElementCount() : row;
  }

  /** Reports the run of corrupt rows that begins at {@code startRow}, and returns its end. */
  int reportRun(int startRow, Report report) {
    int endRow = rows.nextClearBit(startRow);
    for (int row = startRow; row < endRow; row++) {
      badRecordsByRow
          .getOrDefault(row, List.of())
          .forEach(
              badRecord -> report.badRecord(badRecord.offset, badRecord.length, badRecord.reason));
    }
    return endRow;
  }
}
