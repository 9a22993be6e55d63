package dev.bowyer.sdk;

/** A record cannot be decoded. The user's {@code mode} determines how it is handled. */
public final class BadRecordException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /**
   * Creates the exception. It has no stack trace, as a file may hold millions of bad records.
   *
   * @param reason what is wrong; the SDK adds the path and offset
   */
  public BadRecordException(String reason) {
    super(reason, null, false, false);
  }
}
