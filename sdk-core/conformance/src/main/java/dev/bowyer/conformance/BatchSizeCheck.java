package dev.bowyer.conformance;

import dev.bowyer.conformance.DirectReader.MemoryFile;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Detects a decoder whose batches do not depend on {@code batchSize}. The option is approximate, as
 * a decoder may finish its current record, so one large batch alone is not a failure.
 */
record BatchSizeCheck(FormatUnderTest tested) {
  private static final int SMALL_BATCH_SIZE = 16;
  private static final int LARGE_BATCH_SIZE = 1 << 16;
  private static final String REMEDY =
      "end a batch once it has the request's batch size, so that memory use does not follow the"
          + " file size. If one record holds all of these rows, add a sample with several records.";

  void run() {
    int rowCount = getMaxBatchRowCount(SMALL_BATCH_SIZE);
    if (rowCount > 2 * SMALL_BATCH_SIZE && rowCount >= getMaxBatchRowCount(LARGE_BATCH_SIZE)) {
      throw FormatUnderTest.createFailure(
          "The decoder ignores batchSize: a batch has %d rows with batchSize=%d, and no more with %d."
              .formatted(rowCount, SMALL_BATCH_SIZE, LARGE_BATCH_SIZE),
          REMEDY);
    }
  }

  private int getMaxBatchRowCount(int batchSize) {
    return tested.run(
        "the samples with batchSize=" + batchSize,
        REMEDY,
        () -> {
          IntSummaryStatistics rowCounts = new IntSummaryStatistics();
          try (BufferAllocator allocator = new RootAllocator()) {
            for (Path sample : tested.samples) {
              tested.directReader.read(
                  MemoryFile.load(sample),
                  batchSize,
                  allocator,
                  rowCount -> {
                    rowCounts.accept(rowCount);
                    return true;
                  });
            }
          }
          return rowCounts.getMax();
        });
  }
}
