package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.Frame;
import java.io.IOException;

/** Defines how a scan from the start of a file divides it into records and corrupt ranges. */
final class RecordScanner {
  /** The number of consecutive unverified records that confirm a boundary. */
  static final int MIN_CHAIN_LENGTH = 4;

  private static final long NOT_FOUND = -1;
  private static final String OVERLAP_REASON =
      "the record is truncated: other records start inside it and extend past its end";

  /**
   * The state of a scan. A record is expected at {@code offset} or, if {@code isSearching}, the
   * scan is in corrupt data and has found no boundary before {@code offset}.
   */
  record Position(long offset, boolean isSearching) {
    static Position boundary(long offset) {
      return new Position(offset, false);
    }

    static Position searching(long offset) {
      return new Position(offset, true);
    }
  }

  enum Kind {
    UNVERIFIED,
    VERIFIED,
    SKIP,
    /** The file ends inside a skipped record. */
    TRUNCATED_SKIP,
    /** The record extends past the end of the file. */
    TRUNCATED,
    INVALID,
    /** An incomplete record. The next record starts after the step's length. */
    OVERLAP,
    END
  }

  /** The content at an offset: a {@link Frame}, checked against the end of the file. */
  record Step(Kind kind, long length, String reason) {
    static final Step END = new Step(Kind.END, 0, "");
    static final Step TRUNCATED = new Step(Kind.TRUNCATED, 0, "the file ends inside a record");
    static final Step TOO_LONG = invalid("the record is longer than the format allows");

    static Step invalid(String reason) {
      return new Step(Kind.INVALID, 0, reason);
    }

    boolean isComplete() {
      return kind == Kind.UNVERIFIED || kind == Kind.VERIFIED || kind == Kind.SKIP;
    }

    boolean needsResync() {
      return kind == Kind.TRUNCATED || kind == Kind.INVALID;
    }
  }

  private final Window window;
  private final Framing framing;

  // The offset and probe of the next record, cached so that each record is framed once.
  private long lookaheadOffset = NOT_FOUND;
  private Step lookahead = Step.END;

  // The conditions under which a scan may have accepted a false boundary.
  private boolean sawUnverified;
  private boolean sawCorruption;

  RecordScanner(Window window, Framing framing) {
    this.window = window;
    this.framing = framing;
  }

  /** Returns the content at {@code offset}, where a record is expected. */
  Step step(long offset) throws IOException {
    window.mark(offset);
    Step step = lookaheadOffset == offset ? lookahead : probe(offset);
    long next = NOT_FOUND;
    if (step.isComplete()) {
      next = findOverlap(offset, step.length());
    } else if (step.kind() == Kind.TRUNCATED_SKIP) {
      next = findBoundaryInTruncatedSkip(offset, step.length());
    }
    return next == NOT_FOUND ? step : new Step(Kind.OVERLAP, next - offset, OVERLAP_REASON);
  }

  /**
   * Visits each record from {@code start} to {@code limit} while it and the next record are valid
   * and buffered. This is the common case of {@link #step}. Returns the offset of the first other
   * record.
   */
  long visitBufferedRecords(long start, long limit, RecordIterator.Visitor visitor) {
    if (lookaheadOffset != start || !lookahead.isComplete() || lookahead.kind() == Kind.SKIP) {
      return start;
    }
    long offset = start;
    int length = (int) lookahead.length();
    boolean isVerified = lookahead.kind() == Kind.VERIFIED;
    int remaining = window.getBufferedLength(offset) - length;
    boolean continues = true;
    while (continues && offset < limit && remaining > 0) {
      int available = Math.min(remaining, framing.maxLength());
      Frame next = framing.framer().apply(window.slice(offset + length, available));
      long nextLength = next.length();
      boolean isNextVerified = next.kind() == Frame.Kind.VERIFIED;
      if ((!isNextVerified && next.kind() != Frame.Kind.RECORD)
          || nextLength < 1
          || nextLength > available) {
        break;
      }
      continues = visitor.visitRecord(window.slice(offset, length), offset);
      offset += length;
      length = (int) nextLength;
      isVerified = isNextVerified;
      remaining -= length;
    }
    lookaheadOffset = offset;
    lookahead = new Step(isVerified ? Kind.VERIFIED : Kind.UNVERIFIED, length, "");
    return offset;
  }

  /** Like {@link #step}, for a format without sync markers. */
  Step stepWithoutResync(long offset) throws IOException {
    window.mark(offset);
    return probe(offset);
  }

  /** Returns the position after a {@code step} from {@code offset}. */
  Position getPositionAfter(long offset, Step step) throws IOException {
    if (step.needsResync()) {
      return Position.searching(offset + 1);
    }
    return Position.boundary(
        step.kind() == Kind.TRUNCATED_SKIP ? window.findEndOfFile(offset) : offset + step.length());
  }

  /** Returns whether the last {@link #advance} saw both corrupt data and unverified records. */
  boolean isAmbiguous() {
    return sawUnverified && sawCorruption;
  }

  /** Scans until the position is at or after {@code limit}, or at the end of the file. */
  Position advance(Position start, long limit) throws IOException {
    sawUnverified = false;
    sawCorruption = false;
    Position position = start;
    while (position.offset() < limit) {
      if (position.isSearching()) {
        position = resync(position.offset(), limit);
        continue;
      }
      Step step = step(position.offset());
      if (step.kind() == Kind.END) {
        break;
      }
      sawCorruption |= step.needsResync() || step.kind() == Kind.OVERLAP;
      position = getPositionAfter(position.offset(), step);
    }
    return position;
  }

  /** Searches for a boundary from {@code start} to {@code limit}. The end of the file is one. */
  Position resync(long start, long limit) throws IOException {
    long searchStart = start;
    while (searchStart < limit) {
      window.mark(searchStart);
      long offset = findCandidate(searchStart, limit);
      if (offset == NOT_FOUND) {
        return Position.searching(limit);
      }
      window.mark(offset);
      Step step = probe(offset);
      if (step.kind() == Kind.END
          || (step.kind() == Kind.TRUNCATED_SKIP && step.length() <= framing.maxLength())) {
        return Position.boundary(offset);
      }
      boolean accepted =
          step.isComplete() && (step.kind() != Kind.UNVERIFIED || startsChain(offset));
      searchStart = accepted ? findOverlap(offset, step.length()) : offset + 1;
      if (searchStart == NOT_FOUND) {
        return Position.boundary(offset);
      }
    }
    return Position.searching(searchStart);
  }

  private Step probe(long offset) throws IOException {
    int minLength = 1;
    while (true) {
      int available = Math.min(window.fetch(offset, minLength), framing.maxLength());
      if (available < minLength) {
        return available == 0 ? Step.END : Step.TRUNCATED;
      }
      Frame frame = framing.framer().apply(window.slice(offset, available));
      if (frame.kind() == Frame.Kind.INVALID) {
        return Step.invalid(frame.reason());
      } else if (frame.kind() != Frame.Kind.NEED_MORE) {
        return checkLength(offset, frame, available);
      } else if (available == framing.maxLength()) {
        return Step.TOO_LONG;
      }
      minLength = available + 1;
    }
  }

  private Step checkLength(long offset, Frame frame, int available) throws IOException {
    long length = frame.length();
    boolean skip = frame.kind() == Frame.Kind.SKIP;
    if (length == 0) {
      return Step.invalid("the record has a length of zero");
    }
    // A negative length is an unsigned one that was read as signed.
    if (length < 0 || (length > framing.maxLength() && !skip)) {
      return Step.TOO_LONG;
    }
    if (length > available
        && window.isEndOfFile(offset + Math.min(length - 1, Long.MAX_VALUE - offset))) {
      return skip ? new Step(Kind.TRUNCATED_SKIP, length, "") : Step.TRUNCATED;
    }
    Kind kind = frame.kind() == Frame.Kind.RECORD ? Kind.UNVERIFIED : Kind.VERIFIED;
    return new Step(skip ? Kind.SKIP : kind, length, "");
  }

  /** Returns the first offset from {@code start} to {@code limit} whose frame is not invalid. */
  private long findCandidate(long start, long limit) throws IOException {
    for (long offset = start; offset < limit; offset++) {
      int available = Math.min(window.fetch(offset, 1), framing.maxLength());
      if (available == 0
          || framing.framer().apply(window.slice(offset, available)).kind() != Frame.Kind.INVALID) {
        return offset;
      }
    }
    return NOT_FOUND;
  }

  /** Returns whether enough consecutive records begin at {@code start} to confirm a boundary. */
  private boolean startsChain(long start) throws IOException {
    long offset = start;
    for (int i = 0; i < MIN_CHAIN_LENGTH; i++) {
      Step step = probe(offset);
      if (step.kind() != Kind.UNVERIFIED) {
        sawCorruption |= step.kind() == Kind.INVALID;
        return step.kind() != Kind.INVALID;
      }
      sawUnverified = true;
      offset += step.length();
    }
    return true;
  }

  /**
   * Returns the offset of the next record if the record at {@code offset} is incomplete.
   *
   * <p>The length of an incomplete record covers the records that follow it. Unlike records in its
   * payload, they extend past its declared end.
   */
  private long findOverlap(long offset, long length) throws IOException {
    lookaheadOffset = offset + length;
    lookahead = probe(lookaheadOffset);
    return lookahead.needsResync() ? findChainAcross(offset + 1, offset + length) : NOT_FOUND;
  }

  /** Returns the offset of a record inside a skipped record that extends past the file's end. */
  private long findBoundaryInTruncatedSkip(long offset, long length) throws IOException {
    if (length > framing.maxLength()) {
      // A split's look-back cannot cover a record this long, so boundaries inside it count.
      long boundary = resync(offset + 1, Long.MAX_VALUE).offset();
      return window.isEndOfFile(boundary) ? NOT_FOUND : boundary;
    }
    int available = window.fetch(offset, framing.maxLength());
    return framing.mayEnclose().test(window.slice(offset, available))
        ? NOT_FOUND
        : findChainAcross(offset + 1, offset + available - 1);
  }

  /** Returns the first offset before {@code end} from which consecutive records extend past it. */
  private long findChainAcross(long start, long end) throws IOException {
    long first = findCandidate(start, end);
    while (first != NOT_FOUND) {
      long next = first;
      long searchStart = first + 1;
      while (next < end) {
        Step step = probe(next);
        if (!step.isComplete()) {
          break;
        }
        searchStart = next + 1;
        next += step.length();
      }
      if (next > end && startsChain(next) && probe(next).kind() != Kind.TRUNCATED) {
        return first;
      }
      first = findCandidate(searchStart, end);
    }
    return NOT_FOUND;
  }
}
