package dev.bowyer.cli.core;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments that select the input format, rows and columns. */
final class ReadArguments {
  @Option(
      names = {"-f", "--format"},
      paramLabel = "FORMAT",
      description = "The input format. By default it is detected from the files.")
  private @Nullable String format;

  @Option(names = "--where", paramLabel = "SQL", description = "Keeps only the matching rows.")
  private @Nullable String condition;

  @Option(
      names = "--select",
      paramLabel = "SQL",
      description = "A comma-separated list of columns or expressions.")
  private @Nullable String projection;

  boolean isAnySet() {
    return format != null || hasQuery();
  }

  /** Returns whether {@code --where} or {@code --select} is set. */
  boolean hasQuery() {
    return condition != null || projection != null;
  }

  InputSource resolveInput(CommandContext context, List<String> paths) throws IOException {
    return context.resolveInput(paths, format);
  }

  Dataset<Row> loadRows(InputSource input, Map<String, String> options) {
    Dataset<Row> rows = input.loadRows(options);
    if (condition != null) {
      rows = rows.where(condition);
    }
    if (projection != null) {
      // Spark parses a list of expressions only as part of a query.
      rows.createOrReplaceTempView("selected");
      rows = rows.sparkSession().sql("SELECT " + projection + " FROM selected");
    }
    return rows;
  }
}
