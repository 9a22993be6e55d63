package dev.bowyer.sdk;

/**
 * Fails a query that reads corrupt data in the mode {@code FAILFAST}. Spark reports it as a cause
 * of its own exception.
 */
public final class CorruptInputException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private static final String REMEDY =
      " To continue, set badRecordsPath=DIR to record corrupt data, mode=DROPMALFORMED to count"
          + " it, or mode=PERMISSIVE to get a row for it.";
  private static final String VALUE_REMEDY =
      " To continue, set mode=DROPMALFORMED to skip corrupt data, or mode=PERMISSIVE to get a row"
          + " for it.";

  /** The path of the file. */
  private final String path;

  /** The offset of the first corrupt byte. */
  private final long offset;

  private CorruptInputException(
      String summary, String path, long offset, String reason, String remedy) {
    super(summary + ": " + reason + (reason.endsWith(".") ? "" : ".") + remedy);
    this.path = path;
    this.offset = offset;
  }

  /** Creates the exception for a file of which no row can be read. */
  public static CorruptInputException forFile(String path, String reason) {
    return new CorruptInputException("Cannot read " + path, path, 0, reason, REMEDY);
  }

  /** Creates the exception for {@code length} corrupt bytes at {@code offset}. */
  public static CorruptInputException forRecord(
      String path, long offset, long length, String reason) {
    String summary = "Corrupt data in " + path + " at offset " + offset + " (" + length + " bytes)";
    return new CorruptInputException(summary, path, offset, reason, REMEDY);
  }

  /**
   * Creates the exception for {@code length} corrupt bytes at {@code offset} in the argument of a
   * SQL function.
   *
   * @param description identifies the value; it completes "Corrupt data in ..."
   */
  public static CorruptInputException forValue(
      String description, String path, long offset, long length, String reason) {
    String summary =
        "Corrupt data in %s, at offset %s (%s bytes)".formatted(description, offset, length);
    return new CorruptInputException(summary, path, offset, reason, VALUE_REMEDY);
  }

  /** Returns the full path of the file, not URL-encoded. */
  public String path() {
    return path;
  }

  /**
   * Returns the offset of the first corrupt byte, or 0 if the whole file is unreadable. In a
   * compressed file it counts decompressed bytes.
   */
  public long offset() {
    return offset;
  }
}
