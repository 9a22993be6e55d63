package dev.bowyer.cli.core;

import java.io.IOException;

/**
 * A subcommand of {@code bowyer}, and the plug-in interface.
 *
 * <p>An implementation declares its name and arguments with picocli annotations. It also receives
 * the arguments of every command, such as {@code -o} and {@code --jar}. A plug-in is a public class
 * with a public no-argument constructor, listed in {@code
 * META-INF/services/dev.bowyer.cli.core.Subcommand}.
 */
public interface Subcommand {
  /** Runs the command. If it throws, the message is printed and the exit code is 1. */
  void run(CommandContext context) throws IOException;
}
