package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.filter.FilterPipeline;
import dev.bowyer.sdk.Report;

/** The state that the datasets of one {@link TableScan} share. */
final class ScanContext implements AutoCloseable {
  private static final long TOTAL_READ_AHEAD_SIZE = 32 << 20;

  final Hdf5File file;
  final Report report;
  final RowIndexFilter rowFilter;
  final FilterPipeline filterPipeline = new FilterPipeline();

  /** The maximum size in bytes of a coalesced read for one dataset. */
  final int maxReadAheadSize;

  /** Half of the JVM heap, divided by the number of cores, and at least 128 MiB. */
  private final long maxCachedBytes =
      Math.max(
          128 << 20,
          Runtime.getRuntime().maxMemory() / 2 / Runtime.getRuntime().availableProcessors());

  private long cachedBytes;

  ScanContext(Hdf5File file, Report report, RowIndexFilter rowFilter, int sourceCount) {
    this.file = file;
    this.report = report;
    this.rowFilter = rowFilter;
    maxReadAheadSize = (int) Math.min(4 << 20, TOTAL_READ_AHEAD_SIZE / Math.max(1, sourceCount));
  }

  /** Returns whether {@code size} more bytes of chunks can be cached, and warns if they cannot. */
  boolean checkCacheCapacity(long size) {
    if (cachedBytes + size <= maxCachedBytes) {
      return true;
    }
    report.warn(
        "A row of HDF5 chunks exceeds the chunk cache of %d MiB per task, so chunks are decompressed repeatedly. Increase rowDims or the executor memory."
            .formatted(maxCachedBytes >> 20));
    return false;
  }

  /** Records that chunks were cached or, if {@code delta} is negative, evicted. */
  void addCachedBytes(long delta) {
    cachedBytes += delta;
  }

  @Override
  public void close() {
    filterPipeline.close();
  }
}
