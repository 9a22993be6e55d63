package dev.bowyer.sdk;

/** Receives a task's counts and bad records. The SDK applies the user's {@code mode} to them. */
public interface Report {
  /** Adds to one of the source's {@linkplain BowyerSource#counters() counters}. */
  void count(Counter counter, long amount);

  /**
   * Reports a corrupt record or byte range whose rows are skipped. Exactly one of the file's ranges
   * must report it.
   *
   * @param reason the cause, without the path or offset
   */
  void badRecord(long offset, long length, String reason);

  /**
   * Reports that the whole file is unreadable, where only one of its ranges can detect that, as
   * when a search finds no record. Otherwise throw {@link BadFileException} from {@link
   * FormatReader#open}.
   */
  void badFile(String reason);

  /**
   * Reports corrupt data that loses no row. It is logged and recorded under {@code badRecordsPath},
   * and fails no query.
   */
  void harmlessDamage(long offset, long length, String reason);

  /** Logs a message, once for each query on each executor. */
  void warn(String message);

  /**
   * Returns whether reported bad records are pending. If so, return the rows so far as a batch,
   * even if there are none: that keeps bad records in order among the rows and bounds memory.
   */
  boolean wantsBatch();
}
