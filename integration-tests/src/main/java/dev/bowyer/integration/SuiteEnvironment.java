package dev.bowyer.integration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The environment variables that the launching script sets. */
final class SuiteEnvironment {
  private SuiteEnvironment() {}

  /** Creates an empty directory, which the script deletes when it exits. */
  static Path createDirectory(String prefix) throws IOException {
    return Files.createTempDirectory(Path.of(getVariable("BOWYER_WORK_DIRECTORY")), prefix);
  }

  static String getVariable(String name) {
    return Objects.requireNonNull(
        System.getenv(name),
        () -> "Environment variable " + name + " is not set. Run the suite's script in ci/.");
  }
}
