package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Frame;
import dev.bowyer.sdk.ReadRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Iterates over fixed-length records, whose boundaries are computed from the offset. */
public final class FixedRecords implements RecordIterator {
  private final Window window;
  private final Framing framing;
  private final int length;
  private final long end;
  private long nextOffset;

  public FixedRecords(ReadRequest request, long headerLength, Framing framing, int length) {
    if (length < 1 || length > framing.maxLength()) {
      throw new BadFileException(
          "the record length is " + length + ", and the format allows 1 to " + framing.maxLength());
    }
    this.window = new Window(request.input(), 0);
    this.framing = framing;
    this.length = length;
    this.end = request.end();
    long firstIndex = (Math.max(0, request.start() - headerLength) + length - 1) / length;
    this.nextOffset = headerLength + firstIndex * length;
  }

  @Override
  public @Nullable Item next() throws IOException {
    while (nextOffset < end) {
      long offset = nextOffset;
      int available = window.fetch(offset, length);
      if (available < length) {
        nextOffset = end;
        return available == 0
            ? null
            : new CorruptRange(offset, available, RecordScanner.Step.TRUNCATED.reason(), false);
      }
      nextOffset += length;
      Frame frame = framing.framer().apply(window.slice(offset, length));
      if (frame.kind() == Frame.Kind.INVALID) {
        return new CorruptRange(offset, length, frame.reason(), false);
      } else if (frame.kind() != Frame.Kind.SKIP) {
        return new CompleteRecord(offset, window.slice(offset, length));
      }
    }
    return null;
  }
}
