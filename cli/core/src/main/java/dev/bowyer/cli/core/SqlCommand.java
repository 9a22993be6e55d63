package dev.bowyer.cli.core;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs a Spark SQL query on files of any format.")
final class SqlCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "QUERY", description = "The query.")
  private String query = "";

  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description = "Files, directories or globs, which the query reads as the table 'data'.")
  private List<String> paths = List.of();

  @Mixin private ReadArguments readArguments = new ReadArguments();
  @Mixin private RowPrinter printer = new RowPrinter(1000);

  @Override
  public void run(CommandContext context) throws IOException {
    Map<String, String> options = context.copyReadOptions();
    if (!paths.isEmpty()) {
      InputSource input = readArguments.resolveInput(context, paths);
      readArguments.loadRows(input, options).createOrReplaceTempView("data");
    } else if (!options.isEmpty() || readArguments.isAnySet()) {
      throw new IllegalArgumentException(
          "Cannot use -o, -f, --where or --select without a FILE argument."
              + " Specify the files after the query, and select FROM data.");
    }
    printer.printRows(context.getSparkSession().sql(query), context.getTerminal());
  }
}
