package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.Input;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A sliding buffer over a file. */
final class Window {
  // The first read is small, for a query with a limit. Later reads are larger.
  private static final int INITIAL_READ_LENGTH = 64 << 10;
  private static final int MAX_READ_LENGTH = 256 << 10;

  private final Input file;
  private final long maxRetainedLength;
  private ByteBuffer buffer = ByteBuffer.allocate(0);
  private long start;
  private int filledLength;
  private boolean atEndOfFile;
  private int nextReadLength = INITIAL_READ_LENGTH;
  private long mark = Long.MAX_VALUE;

  /** Creates a window that retains at most {@code maxRetainedLength} bytes after its mark. */
  Window(Input file, long maxRetainedLength) {
    this.file = file;
    this.maxRetainedLength = maxRetainedLength;
  }

  /** Hints that the bytes from {@code offset} may be needed again. It does not affect results. */
  void mark(long offset) {
    mark = offset;
  }

  /**
   * Buffers the bytes from {@code offset} and returns their count, which is at least {@code length}
   * unless the file ends first.
   */
  int fetch(long offset, int length) throws IOException {
    if (offset < start || (offset - start > filledLength - length && !atEndOfFile)) {
      refill(offset, length);
    }
    return getBufferedLength(offset);
  }

  /** Returns the number of buffered bytes from {@code offset}, without reading. */
  int getBufferedLength(long offset) {
    return offset < start ? 0 : (int) Math.max(0, filledLength - (offset - start));
  }

  /** Returns bytes that the last {@link #fetch} buffered. */
  ByteBuffer slice(long offset, int length) {
    return buffer.slice((int) (offset - start), length);
  }

  boolean isEndOfFile(long offset) throws IOException {
    return fetch(offset, 1) == 0;
  }

  /**
   * Returns the length of a file that ends at or after {@code offset}. Unlike {@link Input#length},
   * it does not decompress the file a second time.
   */
  long findEndOfFile(long offset) throws IOException {
    long end = offset;
    while (!isEndOfFile(end)) {
      end += fetch(end, 1);
    }
    return end;
  }

  private void refill(long offset, int length) throws IOException {
    long newStart =
        start <= mark && mark <= offset && offset - mark <= maxRetainedLength ? mark : offset;
    int retainedLength =
        newStart < start ? 0 : (int) Math.max(0, filledLength - (newStart - start));
    System.arraycopy(
        buffer.array(), filledLength - retainedLength, buffer.array(), 0, retainedLength);
    start = newStart;

    // Reading at least as much as was copied keeps the total copying linear in the file length.
    int targetLength =
        Math.max(
            (int) (offset - newStart) + length,
            retainedLength + Math.max(nextReadLength, retainedLength));
    if (buffer.capacity() < targetLength) {
      buffer = ByteBuffer.wrap(Arrays.copyOf(buffer.array(), targetLength));
    }
    filledLength =
        retainedLength
            + file.read(
                newStart + retainedLength,
                buffer.slice(retainedLength, targetLength - retainedLength));
    atEndOfFile = filledLength < targetLength;
    nextReadLength = Math.min(nextReadLength * 4, MAX_READ_LENGTH);
  }
}
