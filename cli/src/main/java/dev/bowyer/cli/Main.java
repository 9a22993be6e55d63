package dev.bowyer.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.cli.core.BowyerCommand;
import java.io.PrintWriter;
import java.util.ResourceBundle;

/** The main class of the distribution. */
public final class Main {
  private Main() {}

  /** Runs one command and exits with its exit code. */
  public static void main(String[] args) {
    System.exit(
        execute(
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            args));
  }

  static int execute(PrintWriter out, PrintWriter err, String... args) {
    return BowyerCommand.execute(out, err, ResourceBundle.getBundle("dev.bowyer.cli.help"), args);
  }
}
