package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.internal.columns.DecoderUsageException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a decoder as a coroutine that writes the rows of the selected tables.
 *
 * <p>The decoder's thread touches only the heap. The task's thread reads the file, so the storage
 * sees Spark's thread-local state, and a parser cannot catch a storage error or a cancellation.
 */
final class TableScan extends DecoderRun {
  /** Decides which of the declared tables are read. Only the decoder's thread calls it. */
  interface Selection {
    /** Returns the table that receives the rows, or {@link #UNSELECTED}. */
    Table selectTable(String name, List<ColumnType.Field> columns);

    /** Called after corrupt data is reported, before a batch may be requested. */
    default void discardUnfinishedRow() {}
  }

  private final Selection selection;
  private final Report report;
  private final Coroutine coroutine;
  private boolean chunkRequested;
  private boolean declared;
  private @Nullable String failure;

  TableScan(SequentialFormat format, Selection selection, ReadRequest request, byte[] chunk) {
    super(request.input(), chunk);
    this.selection = selection;
    this.report = request.report();
    this.coroutine = new Coroutine("Bowyer parser of " + path(), () -> failure = decode(format));
  }

  /** Runs the decoder until a batch is due, and returns whether the file has ended. */
  boolean fillBatch() throws IOException {
    do {
      if (chunkRequested) {
        stream.loadChunk();
        chunkRequested = false;
      }
      coroutine.resume();
    } while (chunkRequested);
    if (failure != null && declared) {
      report.badRecord(offset(), file.length() - offset(), failure);
    } else if (failure != null) {
      report.badFile("at offset " + offset() + ", " + failure);
    }
    return coroutine.isFinished();
  }

  void stop() {
    coroutine.stop();
  }

  void checkRunning() {
    coroutine.checkRunning();
  }

  /** Called by the decoder's thread. It returns when the next batch is requested. */
  void yieldBatch() {
    try {
      coroutine.suspend();
    } catch (StopSignal e) {
      stream.discardChunk();
      throw e;
    }
  }

  @Override
  void requestChunk() {
    chunkRequested = true;
    coroutine.suspend();
  }

  @Override
  public Table declareTable(String name, List<ColumnType.Field> declaredColumns) {
    Table table = selection.selectTable(name, declaredColumns);
    declared |= !table.equals(UNSELECTED);
    return table;
  }

  static void validateRedeclaration(
      String table, List<ColumnType.Field> columns, List<ColumnType.Field> declaredColumns) {
    if (!columns.equals(declaredColumns)) {
      throw new BadFileException("the table " + table + " is declared again with other columns");
    }
  }

  @Override
  public void count(Counter counter, long amount) {
    checkRunning();
    try {
      report.count(counter, amount);
    } catch (IllegalStateException e) {
      throw new DecoderUsageException(String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void badRecord(long offset, long length, String reason) {
    checkRunning();
    report.badRecord(offset, length, reason);
    processCorruption();
  }

  @Override
  public void harmlessDamage(long offset, long length, String reason) {
    checkRunning();
    report.harmlessDamage(offset, length, reason);
    processCorruption();
  }

  @Override
  public void warn(String message) {
    checkRunning();
    report.warn(message);
  }

  private void processCorruption() {
    selection.discardUnfinishedRow();
    if (report.wantsBatch()) {
      yieldBatch();
    }
  }
}
