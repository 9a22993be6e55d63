package dev.bowyer.benchmarks;

import java.io.IOException;

/** Runs the commands that generate inputs and build readers. */
final class Subprocess {
  private Subprocess() {}

  /** Runs {@code builder} with this process's standard streams, and requires exit code 0. */
  static void run(ProcessBuilder builder) throws IOException {
    int exitCode = builder.inheritIO().start().onExit().join().exitValue();
    if (exitCode != 0) {
      throw new IOException(
          "Command '"
              + String.join(" ", builder.command())
              + "' exited with code "
              + exitCode
              + ".");
    }
  }
}
