package dev.bowyer.cli.core;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.parquet.AllTablesWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The output of {@code convert --all-tables}: a directory for each table, and their manifest. */
final class TablesOutput {
  static final String MANIFEST_NAME = "_tables.json";

  private TablesOutput() {}

  /** Rejects the read options that select one table. The keys are case-insensitive. */
  static void validateReadOptions(Map<String, String> options) {
    for (String name : List.of("table", "listTables")) {
      if (options.containsKey(name)) {
        throw new IllegalArgumentException(
            "Cannot set both --all-tables and -o %s=%s. Remove one."
                .formatted(name, options.get(name)));
      }
    }
  }

  static List<AllTablesWriter.Table> writeTables(
      InputSource input, Map<String, String> options, FileSystem fileSystem, Path directory)
      throws IOException {
    List<AllTablesWriter.Table> tables =
        AllTablesWriter.writeTables(input::loadRows, options, fileSystem, directory);
    try (OutputStream out = fileSystem.create(new Path(directory, MANIFEST_NAME))) {
      out.write(new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsBytes(tables));
    }
    return tables;
  }
}
