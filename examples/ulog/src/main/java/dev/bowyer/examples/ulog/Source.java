package dev.bowyer.examples.ulog;

import dev.bowyer.sdk.NativeSource;

/** The {@code ulog} source. Its schema, options and decoder are in {@code native/}. */
public final class Source extends NativeSource {
  /** Creates the source. Spark calls this constructor. */
  public Source() {
    super("ulog");
  }
}
