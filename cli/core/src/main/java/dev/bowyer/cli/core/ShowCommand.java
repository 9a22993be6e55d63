package dev.bowyer.cli.core;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Prints the first rows of files.")
final class ShowCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Files, directories or globs.")
  private List<String> paths = List.of();

  @Mixin private ReadArguments readArguments = new ReadArguments();
  @Mixin private RowPrinter printer = new RowPrinter(20);

  @Override
  public void run(CommandContext context) throws IOException {
    InputSource input = readArguments.resolveInput(context, paths);
    printer.printRows(
        readArguments.loadRows(input, context.copyReadOptions()), context.getTerminal());
  }
}
