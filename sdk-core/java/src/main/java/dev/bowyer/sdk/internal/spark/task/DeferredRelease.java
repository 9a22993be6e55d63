package dev.bowyer.sdk.internal.spark.task;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Frees a decoder's memory once every view of it is unreachable. It holds no view itself. */
record DeferredRelease(TaskDecoder decoder, AtomicInteger referenceCount) {
  private static final Cleaner CLEANER = Cleaner.create();

  static void schedule(TaskDecoder decoder) {
    List<ColumnVector> views = decoder.detachViews();
    DeferredRelease release = new DeferredRelease(decoder, new AtomicInteger(views.size() + 1));
    views.forEach(view -> CLEANER.register(view, release::dropReference));
    release.dropReference();
  }

  private void dropReference() {
    if (referenceCount.decrementAndGet() == 0) {
      try {
        decoder.releaseMemory();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
