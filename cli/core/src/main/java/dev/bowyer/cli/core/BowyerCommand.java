package dev.bowyer.cli.core;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.ResourceBundle;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The top-level command. It parses the arguments and runs one {@link Subcommand}. */
@Command(
    name = "bowyer",
    description = "Reads files with Bowyer's connectors and an embedded Spark.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = BowyerCommand.VersionProvider.class,
    sortOptions = false,
    usageHelpWidth = 100,
    footerHeading = "%nExamples:%n")
public final class BowyerCommand {
  private static final String COMMON_ARGUMENTS = "commonArguments";

  private BowyerCommand() {}

  /**
   * Runs one command line.
   *
   * @param helpText picocli resources that add to the output of {@code --help}, such as examples
   * @return 0 for success, 1 for a failure, or 2 for a usage error
   */
  public static int execute(
      PrintWriter out, PrintWriter err, @Nullable ResourceBundle helpText, String... args) {
    Terminal terminal = new Terminal(out, err);
    CommandLine commandLine = new CommandLine(new BowyerCommand());
    for (Subcommand subcommand : loadSubcommands()) {
      commandLine.addSubcommand(
          new CommandLine(subcommand).addMixin(COMMON_ARGUMENTS, new CommonArguments()));
    }
    // picocli applies these settings only to the subcommands that are already registered.
    commandLine
        .setOut(out)
        .setErr(err)
        .setResourceBundle(helpText)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionStrategy(parsed -> runSubcommand(parsed, terminal))
        .setParameterExceptionHandler((e, arguments) -> {
          terminal.printDiagnostic(ErrorMessages.getMessage(e));
          err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
          return ExitCode.USAGE;
        });
    int exitCode = commandLine.execute(args.length == 0 ? new String[] {"--help"} : args);
    // PrintWriter suppresses IOException. checkError flushes it and reports a failed write.
    if (out.checkError() && exitCode == ExitCode.OK) {
      terminal.printDiagnostic(
          "Cannot write to standard output: it is closed or its disk is full."
              + " The output is incomplete.");
      return ExitCode.SOFTWARE;
    }
    return exitCode;
  }

  private static List<Subcommand> loadSubcommands() {
    List<Subcommand> subcommands =
        new ArrayList<>(
            List.of(
                new ShowCommand(), new DescribeCommand(), new SqlCommand(), new ConvertCommand()));
    ServiceLoader.load(Subcommand.class, BowyerCommand.class.getClassLoader())
        .forEach(subcommands::add);
    return subcommands;
  }

  private static int runSubcommand(ParseResult parsed, Terminal terminal) {
    Integer helpExitCode = CommandLine.executeHelpRequest(parsed);
    if (helpExitCode != null) {
      return helpExitCode;
    }
    if (!parsed.hasSubcommand()) {
      throw new ParameterException(
          parsed.commandSpec().commandLine(), "Missing required subcommand");
    }
    CommandLine commandLine = parsed.subcommand().commandSpec().commandLine();
    CommonArguments arguments =
        (CommonArguments) requireNonNull(commandLine.getMixins().get(COMMON_ARGUMENTS));
    try {
      terminal.installLogAppender(arguments.verbose);
      commandLine.<Subcommand>getCommand().run(new CommandContext(arguments, terminal));
      return ExitCode.OK;
    } catch (Exception | LinkageError | OutOfMemoryError | ServiceConfigurationError e) {
      ErrorMessages.getMessage(e).lines().forEach(terminal::printDiagnostic);
      if (arguments.verbose) {
        terminal.printStackTrace(e);
      }
      return ExitCode.SOFTWARE;
    }
  }

  static final class VersionProvider implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"bowyer " + BowyerCommand.class.getPackage().getImplementationVersion()};
    }
  }
}
