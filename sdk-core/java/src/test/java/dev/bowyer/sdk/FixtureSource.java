package dev.bowyer.sdk;

/** The Rust decoder in {@code src/test/rust}. */
final class FixtureSource extends NativeSource {
  FixtureSource() {
    super("fixture");
  }
}
