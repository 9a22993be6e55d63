package dev.bowyer.sdk;

/**
 * The result of {@link RecordFormat#frame}. Create one with a static method.
 *
 * <p>A record's length may exceed the length of the buffer. A result other than {@link #needMore()}
 * must not change when the buffer is longer.
 *
 * @param kind the static method that created it
 * @param length the record's length in bytes, or 0
 * @param reason why no record starts here, or empty
 */
public record Frame(Kind kind, long length, String reason) {
  private static final Frame NEED_MORE = new Frame(Kind.NEED_MORE, 0, "");

  /** The outcomes of framing. */
  public enum Kind {
    /** See {@link Frame#record}. */
    RECORD,
    /** See {@link Frame#verified}. */
    VERIFIED,
    /** See {@link Frame#skip}. */
    SKIP,
    /** See {@link Frame#needMore}. */
    NEED_MORE,
    /** See {@link Frame#invalid}. */
    INVALID
  }

  /**
   * A record of {@code length} bytes appears to start here. After corrupt data and at the start of
   * a split, it is accepted as a record boundary only as the first of four consecutive records.
   */
  public static Frame record(long length) {
    return new Frame(Kind.RECORD, length, "");
  }

  /**
   * A record of {@code length} bytes starts here, and its checksum matches. It is accepted as a
   * record boundary on its own.
   */
  public static Frame verified(long length) {
    return new Frame(Kind.VERIFIED, length, "");
  }

  /**
   * A verified record of {@code length} bytes starts here and contains no rows. It is not decoded
   * and may exceed the maximum record length. If the file ends inside it, no query fails.
   */
  public static Frame skip(long length) {
    return new Frame(Kind.SKIP, length, "");
  }

  /** The buffer is too short to decide. */
  public static Frame needMore() {
    return NEED_MORE;
  }

  /** No record starts here, for this reason. */
  public static Frame invalid(String reason) {
    return new Frame(Kind.INVALID, 0, reason);
  }
}
