package dev.bowyer.sdk;

import org.jspecify.annotations.Nullable;

/** The content of a file cannot be read. The user's {@code mode} determines how it is handled. */
public final class BadFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Whether the file is valid, but lacks what the options select. */
  private boolean missingSelection;

  /**
   * Creates the exception.
   *
   * @param reason the cause and, where there is one, the remedy; the SDK adds the path
   */
  public BadFileException(String reason) {
    super(reason);
  }

  /** Creates the exception, keeping the failure that revealed the corrupt data. */
  public BadFileException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }

  /**
   * Creates the exception for a valid file that lacks what the options select, such as a named
   * dataset. It is a bad file, but if no file has the selection, the options are reported as
   * invalid.
   */
  public static BadFileException forMissingSelection(String reason) {
    BadFileException exception = new BadFileException(reason);
    exception.missingSelection = true;
    return exception;
  }

  /** Returns whether {@link #forMissingSelection} created this exception. */
  public boolean isMissingSelection() {
    return missingSelection;
  }
}
