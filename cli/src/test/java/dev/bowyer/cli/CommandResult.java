package dev.bowyer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The result of a command that ran in this JVM. All commands share one Spark session. */
record CommandResult(int exitCode, String out, String err) {
  static final Path FLIGHT = Path.of("../examples/flight.c10");
  static final Path ICD = Path.of("../examples/icd.csv");

  static CommandResult runBowyer(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] arguments = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
    int exitCode = Main.execute(new PrintWriter(out), new PrintWriter(err), arguments);
    return new CommandResult(exitCode, out.toString(), err.toString());
  }

  CommandResult assertSuccess() {
    assertThat(exitCode).as(err).isZero();
    return this;
  }

  void assertFailure(String... expectedTexts) {
    assertError(1, expectedTexts);
  }

  void assertUsageError(String... expectedTexts) {
    assertError(2, expectedTexts);
  }

  /** Returns the printed rows, with {@code |} between cells. */
  List<String> getRows() {
    assertSuccess();
    return out.lines().skip(2).map(line -> line.strip().replaceAll(" {2,}", "|")).toList();
  }

  private void assertError(int expectedExitCode, String... expectedTexts) {
    assertThat(exitCode).as(err).isEqualTo(expectedExitCode);
    assertThat(out).isEmpty();
    assertThat(err).startsWith("bowyer: ").contains(expectedTexts).doesNotContain("Exception");
    assertThat(err.lines()).hasSizeLessThanOrEqualTo(2);
  }
}
