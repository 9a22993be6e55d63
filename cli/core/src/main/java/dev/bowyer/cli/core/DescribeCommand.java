package dev.bowyer.cli.core;

import dev.bowyer.cli.core.Connector.Declaration;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "describe",
    description = "Prints a format's columns, options and counters, or lists the formats.")
final class DescribeCommand implements Subcommand {
  private static final int MAX_LINE_WIDTH = 100;

  @Parameters(index = "0", arity = "0..1", paramLabel = "FORMAT", description = "The format.")
  private @Nullable String format;

  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description = "Input files, for a format that infers its schema from them.")
  private List<String> paths = List.of();

  @Override
  public void run(CommandContext context) throws IOException {
    Terminal terminal = context.getTerminal();
    if (format == null) {
      context
          .getRegistry()
          .getConnectors()
          .forEach(connector -> terminal.printLine(connector.getName()));
      return;
    }
    Connector connector = context.getRegistry().getConnector(format);
    printColumns(
        context.resolveInput(paths, connector.getName()), context.copyReadOptions(), terminal);
    printSection("Options (-o KEY=VALUE)", connector.getOptions(), terminal);
    printSection("Options of every format", connector.getCommonOptions(), terminal);
    printSection("Counters", connector.getCounters(), terminal);
    printSection("Counters of every format", connector.getCommonCounters(), terminal);
  }

  private void printColumns(InputSource input, Map<String, String> options, Terminal terminal) {
    try {
      StructField[] fields = input.loadRows(options).schema().fields();
      printSection(
          "Columns", Arrays.stream(fields).map(DescribeCommand::describeColumn).toList(), terminal);
    } catch (Exception e) {
      // The options must still be listed when the schema requires a file or an option.
      if (paths.isEmpty() && e instanceof AnalysisException) {
        terminal.printLine("The columns depend on the file. Specify a file to list them.");
      } else if (options.isEmpty() && e instanceof IllegalArgumentException) {
        ErrorMessages.getMessage(e).lines().forEach(terminal::printLine);
      } else {
        throw e;
      }
      terminal.printLine("");
    }
  }

  private static Declaration describeColumn(StructField field) {
    String type = field.dataType().catalogString();
    return new Declaration(
        field.name(), type + field.getComment().fold(() -> "", comment -> ". " + comment));
  }

  private static void printSection(
      String heading, List<Declaration> declarations, Terminal terminal) {
    if (declarations.isEmpty()) {
      return;
    }
    terminal.printLine(heading);
    int indent =
        4 + declarations.stream().mapToInt(entry -> entry.name().length()).max().orElseThrow();
    int wrapWidth =
        Math.max(MAX_LINE_WIDTH / 3, Math.min(MAX_LINE_WIDTH, terminal.getWidth()) - indent);
    for (Declaration declaration : declarations) {
      String prefix = "  " + declaration.name();
      for (String line : WordUtils.wrap(declaration.description(), wrapWidth).lines().toList()) {
        terminal.printLine(StringUtils.rightPad(prefix, indent) + line);
        prefix = "";
      }
    }
    terminal.printLine("");
  }
}
