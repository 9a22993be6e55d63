package dev.bowyer.hdf5;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.testing.Read;

/** Assertions for unit tests. Tests of the packaged jar lack the SDK classes that they need. */
final class ReadAssertions {
  private ReadAssertions() {}

  static void assertBadFile(Read read, String... expectedMessageParts) {
    assertThatThrownBy(() -> read.run(Fixtures.SOURCE))
        .isInstanceOf(BadFileException.class)
        .hasMessageContainingAll(expectedMessageParts);
  }

  /** Asserts an error that Spark reports as invalid options if every file has it. */
  static void assertInvalidSelection(Read read, String... expectedMessageParts) {
    assertThatThrownBy(() -> read.run(Fixtures.SOURCE))
        .hasMessageContainingAll(expectedMessageParts)
        .matches(error -> error instanceof BadFileException bad && bad.isMissingSelection());
  }
}
