package ${package};

import dev.bowyer.sdk.NativeSource;

/** The {@code ${formatName}} source. Its schema, options and decoder are in {@code native/}. */
public final class Source extends NativeSource {
  /** Creates the source. Spark calls this constructor. */
  public Source() {
    super("${formatName}");
  }
}
