package dev.bowyer.cli.core;

import dev.bowyer.parquet.AllTablesWriter.Table;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Writes the rows of files as Parquet or CSV.")
final class ConvertCommand implements Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Files, directories or globs.")
  private List<String> paths = List.of();

  @Option(
      names = "--to",
      required = true,
      paramLabel = "OUT",
      description = "A .parquet or .csv file, or with a trailing / a directory of part files.")
  private String outputPath = "";

  @Option(
      names = "--as",
      paramLabel = "parquet|csv",
      description = "The output format. Default: the suffix of OUT, or Parquet for a directory.")
  private @Nullable OutputFormat explicitFormat;

  @Option(names = "--overwrite", description = "Replaces OUT if it exists.")
  private boolean overwrite;

  @Option(
      names = "--all-tables",
      description = "Writes each table of a sequential format to its own directory under OUT.")
  private boolean allTables;

  @Mixin private ReadArguments readArguments = new ReadArguments();

  @Override
  public void run(CommandContext context) throws IOException {
    if (allTables) {
      convertAllTables(context);
      return;
    }
    OutputFormat format = resolveOutputFormat();
    InputSource input = readArguments.resolveInput(context, paths);
    Dataset<Row> rows = readArguments.loadRows(input, context.copyReadOptions());
    try (StagedOutput output =
            new StagedOutput(outputPath, overwrite, input, context.getHadoopConfiguration());
        MetricsListener metrics = new MetricsListener(context.getSparkSession().sparkContext())) {
      long startNanos = System.nanoTime();
      Path partDirectory = output.getStagingPath("parts");
      format.writeParts(rows, partDirectory);
      output.commit(
          outputPath.endsWith("/") ? partDirectory : mergeParts(format, partDirectory, output));
      context.printLine(formatSummary(metrics, metrics.getWrittenRowCount(), "", startNanos));
    }
  }

  private void convertAllTables(CommandContext context) throws IOException {
    if (!outputPath.endsWith("/") || resolveOutputFormat() != OutputFormat.PARQUET) {
      throw new IllegalArgumentException(
          "--all-tables writes directories of Parquet files, not one file or CSV. Give --to a directory with a trailing /, or select a table with -o table=NAME.");
    } else if (readArguments.hasQuery()) {
      throw new IllegalArgumentException(
          "Cannot combine --all-tables with --select or --where. Remove them, or select a table with -o table=NAME.");
    }
    Map<String, String> options = context.copyReadOptions();
    TablesOutput.validateReadOptions(options);
    InputSource input = readArguments.resolveInput(context, paths);
    try (StagedOutput output =
            new StagedOutput(outputPath, overwrite, input, context.getHadoopConfiguration());
        MetricsListener metrics = new MetricsListener(context.getSparkSession().sparkContext())) {
      long startNanos = System.nanoTime();
      Path directory = output.getStagingPath("tables");
      List<Table> tables =
          TablesOutput.writeTables(input, options, output.getFileSystem(), directory);
      output.commit(directory);
      tables.stream()
          .filter(table -> !table.directory().equals(table.name()))
          .map(table ->
              "Table '%s' is in the directory %s.".formatted(table.name(), table.directory()))
          .forEach(context::printLine);
      long rowCount = tables.stream().mapToLong(Table::rowCount).sum();
      context.printLine(
          formatSummary(
              metrics, rowCount, " of " + formatCount(tables.size(), "table"), startNanos));
    }
  }

  private OutputFormat resolveOutputFormat() {
    String path = outputPath.toLowerCase(Locale.ROOT);
    if (explicitFormat != null) {
      return explicitFormat;
    } else if (path.endsWith(".csv") || path.endsWith(".csv/")) {
      return OutputFormat.CSV;
    } else if (path.endsWith(".parquet") || path.endsWith("/")) {
      return OutputFormat.PARQUET;
    }
    throw new IllegalArgumentException(
        "Cannot infer the output format from --to %s. End it with .parquet, .csv or /, or add --as."
            .formatted(outputPath));
  }

  private static Path mergeParts(OutputFormat format, Path partDirectory, StagedOutput output)
      throws IOException {
    FileSystem fileSystem = output.getFileSystem();
    List<Path> parts =
        Arrays.stream(
                fileSystem.listStatus(partDirectory, path -> path.getName().startsWith("part-")))
            .map(FileStatus::getPath)
            .sorted(Comparator.naturalOrder())
            .toList();
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Path mergedFile = output.getStagingPath("merged");
    format.mergeParts(fileSystem, parts, mergedFile);
    return mergedFile;
  }

  private String formatSummary(
      MetricsListener metrics, long rowCount, String rowOrigin, long startNanos) {
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    String summary =
        String.format(
            Locale.ROOT,
            "Wrote %s to %s in %.1f s (%s a second)",
            formatCount(rowCount, "row") + rowOrigin,
            outputPath,
            seconds,
            formatCount(Math.round(rowCount / seconds), "row"));
    Map<String, Long> counters = metrics.getCounters();
    Long badRecordCount = counters.get("bad_records");
    Long badFileCount = counters.get("bad_files");
    // Spark's own formats do not count corrupt data, so a count of 0 would be misleading.
    if (badRecordCount == null || badFileCount == null) {
      return summary + ".";
    }
    return "%s, with %s and %s."
        .formatted(
            summary,
            formatCount(badRecordCount, "bad record"),
            formatCount(badFileCount, "bad file"));
  }

  private static String formatCount(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
