package dev.bowyer.sdk.internal.records;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Iterates over the records and corrupt ranges that start in a range of a file. */
public interface RecordIterator {
  /** Returns the next item, or null at the end of the range. */
  @Nullable Item next() throws IOException;

  /**
   * Passes the next records to {@code visitor}, until it returns false or the next item needs
   * {@link #next}. It may pass none. It is faster than {@link #next}, because it creates no items.
   */
  default void visitBufferedRecords(Visitor visitor) {}

  /** Receives records. */
  interface Visitor {
    /** Returns whether to continue. {@code bytes} is valid until it returns. */
    boolean visitRecord(ByteBuffer bytes, long offset);
  }

  /** A record or a corrupt range. */
  sealed interface Item {}

  /** A record. {@code bytes} is valid until the next call of {@link #next}. */
  record CompleteRecord(long offset, ByteBuffer bytes) implements Item {}

  /** A file that contains no record. */
  record BadFile(String reason) implements Item {}

  /** A range that cannot be decoded. It is {@code harmless} if it contained no rows. */
  record CorruptRange(long offset, long length, String reason, boolean harmless) implements Item {}
}
