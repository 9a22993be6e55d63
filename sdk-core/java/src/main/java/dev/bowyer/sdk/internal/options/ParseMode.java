package dev.bowyer.sdk.internal.options;

/** How corrupt input is handled. {@code badRecordsPath} implies {@link #DROPMALFORMED}. */
public enum ParseMode {
  FAILFAST,
  DROPMALFORMED,
  PERMISSIVE
}
