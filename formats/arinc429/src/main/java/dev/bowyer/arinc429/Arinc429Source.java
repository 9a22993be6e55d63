package dev.bowyer.arinc429;

import dev.bowyer.sdk.NativeSource;
import org.jspecify.annotations.NullMarked;

/** The {@code arinc429} source. The decoder is the crate in {@code native/}. */
@NullMarked
public final class Arinc429Source extends NativeSource {
  public Arinc429Source() {
    super("arinc429", "decode_arinc429");
  }
}
