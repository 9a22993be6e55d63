package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.RowWriter;
import dev.bowyer.sdk.Tables;
import dev.bowyer.sdk.internal.columns.BatchBuilder;
import dev.bowyer.sdk.internal.columns.DecoderUsageException;
import dev.bowyer.sdk.internal.columns.ValueCursor;
import org.jspecify.annotations.Nullable;

/** Writes the rows of a selected table to its builder. */
final class TableWriter extends ValueCursor implements Tables.Table, RowWriter {
  private final BatchBuilder builder;
  private final int batchSize;
  private final TableScan scan;
  private final Runnable fullBatchHandler;
  private boolean rowStarted;

  /** Why the first invalid value of the current row was rejected. */
  private @Nullable String rejection;

  TableWriter(BatchBuilder builder, int batchSize, TableScan scan, Runnable fullBatchHandler) {
    this.builder = builder;
    this.batchSize = batchSize;
    this.scan = scan;
    this.fullBatchHandler = fullBatchHandler;
  }

  @Override
  public RowWriter startRow() {
    scan.checkRunning();
    discardRow();
    startColumns(builder);
    rowStarted = true;
    rejection = null;
    return this;
  }

  @Override
  public void finish() {
    if (!rowStarted) {
      throw new DecoderUsageException(
          "Cannot finish a row that is finished or discarded. Call startRow() for each row.");
    }
    checkComplete();
    if (rejection != null) {
      discardRow();
      scan.badRecord(scan.offset(), 0, rejection);
      return;
    }
    rowStarted = false;
    reset();
    builder.endRow();
    if (builder.getRowCount() >= batchSize
        || builder.getByteCount() >= BatchBuilder.MAX_BATCH_BYTES) {
      fullBatchHandler.run();
    }
  }

  boolean hasUnfinishedRow() {
    return rowStarted;
  }

  /** Discards a row that is started and not finished. */
  void discardRow() {
    if (rowStarted) {
      rowStarted = false;
      reset();
      builder.discardCurrentRow();
    }
  }

  /** An exception would end the parser, and lose the rest of the file for one row. */
  @Override
  protected void rejectValue(BadRecordException error) {
    if (rejection == null) {
      rejection = error.getMessage();
    }
  }
}
