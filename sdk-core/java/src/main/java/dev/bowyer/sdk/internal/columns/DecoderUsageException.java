package dev.bowyer.sdk.internal.columns;

/** A decoder called the SDK incorrectly. It fails the query, and is never corrupt input. */
public final class DecoderUsageException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public DecoderUsageException(String message) {
    super(message);
  }
}
