package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.internal.records.RecordScanner.Kind;
import dev.bowyer.sdk.internal.records.RecordScanner.Position;
import dev.bowyer.sdk.internal.records.RecordScanner.Step;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Iterates over records whose boundaries are found by framing.
 *
 * <p>For any division of a file into ranges, the ranges together return the same items as one scan
 * from the start of the file. A range finds its first record by scanning from before its start, far
 * enough to leave a record whose payload looks like records. At its end it checks that the next
 * range starts at the same position, and fails otherwise.
 */
public final class FramedRecords implements RecordIterator {
  /** The look-back distance, in maximum record lengths, that leaves any enclosing record. */
  private static final int SHORT_LOOK_BACK = 2;

  /** The look-back distance near corrupt data, where unverified records may not form a chain. */
  private static final int LONG_LOOK_BACK = 16;

  private final Window window;
  private final RecordScanner scanner;
  private final long maxLength;
  private final long headerLength;
  private final long end;
  private final boolean hasMarkers;
  private long nextOffset;

  /** The position at which the scan reached {@link #end}, until it is checked. */
  private @Nullable Position endPosition;

  /** Without markers, the first range reads the whole file, and corruption extends to its end. */
  public FramedRecords(ReadRequest request, long headerLength, Framing framing, boolean hasMarkers)
      throws IOException {
    this.maxLength = framing.maxLength();
    this.window = new Window(request.input(), (RecordScanner.MIN_CHAIN_LENGTH + 2) * maxLength);
    this.scanner = new RecordScanner(window, framing);
    this.headerLength = headerLength;
    this.hasMarkers = hasMarkers;
    if (hasMarkers) {
      this.end = request.end();
      resume(findPosition(request.start()));
    } else {
      this.end = request.start() == 0 ? Long.MAX_VALUE : 0;
      this.nextOffset = headerLength;
    }
  }

  @Override
  public @Nullable Item next() throws IOException {
    while (nextOffset < end) {
      long offset = nextOffset;
      Step step = hasMarkers ? scanner.step(offset) : scanner.stepWithoutResync(offset);
      if (step.kind() == Kind.END) {
        break;
      }
      resume(scanner.getPositionAfter(offset, step));
      switch (step.kind()) {
        case SKIP -> {}
        case UNVERIFIED, VERIFIED -> {
          int length = (int) step.length();
          window.fetch(offset, length);
          return new CompleteRecord(offset, window.slice(offset, length));
        }
        case TRUNCATED_SKIP -> {
          String reason = "the file ends inside a record that holds no rows";
          return new CorruptRange(offset, nextOffset - offset, reason, true);
        }
        default -> {
          return describeCorruption(offset, step);
        }
      }
    }
    checkEndPosition();
    return null;
  }

  @Override
  public void visitBufferedRecords(Visitor visitor) {
    if (hasMarkers && nextOffset < end) {
      nextOffset = scanner.visitBufferedRecords(nextOffset, end, visitor);
      if (nextOffset >= end) {
        endPosition = Position.boundary(nextOffset);
      }
    }
  }

  /** Moves to the next boundary, or to the end of the range if there is none before it. */
  private void resume(Position start) throws IOException {
    Position position = start;
    if (start.isSearching()) {
      position =
          hasMarkers
              ? scanner.resync(start.offset(), end)
              : Position.boundary(window.findEndOfFile(start.offset()));
    }
    nextOffset = position.offset();
    if (nextOffset >= end) {
      endPosition = position;
    }
  }

  private Item describeCorruption(long offset, Step step) throws IOException {
    boolean extendsPastRange = endPosition != null && endPosition.isSearching();
    long corruptEnd =
        extendsPastRange ? scanner.resync(nextOffset, Long.MAX_VALUE).offset() : nextOffset;
    boolean reachesEndOfFile = window.isEndOfFile(corruptEnd);
    boolean truncated = step.kind() == Kind.TRUNCATED;
    if (offset == 0 && reachesEndOfFile && !truncated) {
      return new BadFile("the file holds no record of this format (" + step.reason() + ")");
    }
    String reason =
        truncated && !reachesEndOfFile ? "the record's length exceeds the file's" : step.reason();
    return new CorruptRange(offset, corruptEnd - offset, reason, false);
  }

  /** Returns the position of a scan from the start of the file when it reaches {@code offset}. */
  private Position findPosition(long offset) throws IOException {
    Position position = scanUpTo(offset, SHORT_LOOK_BACK);
    return scanner.isAmbiguous() ? scanUpTo(offset, LONG_LOOK_BACK) : position;
  }

  private Position scanUpTo(long offset, int lookBack) throws IOException {
    long start = offset - lookBack * maxLength;
    return scanner.advance(
        start <= headerLength ? Position.boundary(headerLength) : Position.searching(start),
        offset);
  }

  private void checkEndPosition() throws IOException {
    Position position = endPosition;
    endPosition = null;
    if (position != null
        && !window.isEndOfFile(end)
        && !areConsistent(position, findPosition(end))) {
      throw new IllegalStateException(
          "Two tasks disagree on the record boundary near offset "
              + end
              + ", so rows could be lost or duplicated."
              + " Set splitFiles=false to read the file in one task.");
    }
  }

  private boolean areConsistent(Position first, Position second) throws IOException {
    if (first.isSearching() == second.isSearching()) {
      return first.equals(second);
    }
    // Inside a skipped record that is longer than the look-back, one scan finds no boundary.
    Position searching = first.isSearching() ? first : second;
    Position boundary = first.isSearching() ? second : first;
    return scanner.resync(searching.offset(), boundary.offset() + 1).equals(boundary);
  }
}
