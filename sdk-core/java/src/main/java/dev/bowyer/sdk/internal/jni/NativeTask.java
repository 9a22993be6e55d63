package dev.bowyer.sdk.internal.jni;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.internal.jni.Messages.DamageEntry;
import dev.bowyer.sdk.internal.jni.Messages.ReportUpdate;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.zip.DataFormatException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * A Rust {@code Reader}. Rust owns each batch, and frees it in the next call of {@link #next} or
 * {@link #close}. Both are synchronized, because Spark may close a task while another thread is
 * reading it.
 */
final class NativeTask extends ReadTask {
  /** The number of batches between counter updates. Corrupt ranges are fetched immediately. */
  private static final int COUNTER_UPDATE_INTERVAL = 16;

  private final Bridge bridge;
  private final NativeLog log;
  private final List<Counter> counters;
  private final Report report;

  /** Returns the vectors for a scan's current batch. They differ only in a scan of all tables. */
  private final LongFunction<NativeBatch> batchProvider;

  private final Consumer<NativeBatch> batchRecycler;
  private NativeBatch batch;
  private long handle;
  private long batchCount;
  private boolean exhausted;

  NativeTask(
      Bridge bridge,
      NativeLog log,
      long handle,
      List<Counter> counters,
      Report report,
      NativeBatch batch,
      LongFunction<NativeBatch> batchProvider,
      Consumer<NativeBatch> batchRecycler) {
    this.bridge = bridge;
    this.log = log;
    this.handle = handle;
    this.counters = counters;
    this.report = report;
    this.batch = batch;
    this.batchProvider = batchProvider;
    this.batchRecycler = batchRecycler;
  }

  @Override
  public DictionaryProvider dictionaries() {
    return batch.getDictionaries();
  }

  @Override
  public synchronized @Nullable VectorSchemaRoot next() throws IOException {
    if (handle == 0) {
      throw new IllegalStateException("Cannot read from a task after it is closed.");
    }
    int rowCount;
    try {
      rowCount = bridge.nextBatch(handle);
    } catch (DataFormatException e) {
      updateReport();
      throw new BadFileException(String.valueOf(e.getMessage()));
    } finally {
      log.forwardRecords();
    }
    if (rowCount < 0
        || batchCount++ % COUNTER_UPDATE_INTERVAL == 0
        || bridge.hasDamageOrWarnings(handle)) {
      updateReport();
    }
    exhausted = rowCount < 0;
    return exhausted ? null : loadBatch(rowCount);
  }

  @Override
  public synchronized void close() {
    if (handle == 0) {
      return;
    }
    long scan = handle;
    handle = 0;
    try {
      batch.clear();
      batchRecycler.accept(batch);
      if (!exhausted) {
        updateCounters(drainReport(scan));
      }
    } finally {
      bridge.closeScan(scan);
      log.forwardRecords();
    }
  }

  private VectorSchemaRoot loadBatch(int rowCount) {
    NativeBatch current = batchProvider.apply(handle);
    if (!current.equals(batch)) {
      batch.clear();
      batch = current;
    }
    return batch.load(bridge.getBatchAddress(handle), rowCount);
  }

  private ReportUpdate drainReport(long scan) {
    return Messages.decode(bridge.drainReport(scan), ReportUpdate.class);
  }

  private void updateReport() {
    ReportUpdate update = drainReport(handle);
    updateCounters(update);
    update.warnings().forEach(report::warn);
    for (DamageEntry damage : update.damage()) {
      switch (damage.kind()) {
        case BAD_RECORD -> report.badRecord(damage.offset(), damage.length(), damage.reason());
        case BAD_FILE -> report.badFile(damage.reason());
        case HARMLESS -> report.harmlessDamage(damage.offset(), damage.length(), damage.reason());
      }
    }
  }

  private void updateCounters(ReportUpdate update) {
    for (int i = 0; i < counters.size(); i++) {
      report.count(counters.get(i), update.counts().get(i));
    }
  }
}
