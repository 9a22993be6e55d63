package dev.bowyer.parquet;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.bowyer.parquet.internal.TableDirectoryNames;
import dev.bowyer.parquet.internal.TableVersion;
import dev.bowyer.parquet.internal.TableVersionWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Writes each table of a {@code SequentialFormat} to its own directory of Parquet files.
 *
 * <p>A file may declare a table at its very end, so no schema is known in advance. One pass writes
 * each table with the schema that it has in each file. Only if the schemas of a table differ, a
 * second pass writes the rows that do not have the merged schema again.
 */
public final class AllTablesWriter {
  /** The connector's option that {@code AllTablesPlan} in the SDK describes. */
  private static final String OPTION = "bowyer.allTables";

  /**
   * A table that has been written.
   *
   * @param name the value of the option {@code table} that selects it
   * @param directory the name of its directory
   * @param rowCount the number of its rows
   */
  public record Table(String name, String directory, long rowCount) {}

  private AllTablesWriter() {}

  /**
   * Writes the tables, and returns them in order of name. The caller publishes {@code directory}
   * afterward, or deletes it after a failure.
   *
   * @param loader loads the input with the given read options
   * @param readOptions the user's read options
   * @param directory a directory that does not exist yet
   */
  public static List<Table> writeTables(
      Function<Map<String, String>, Dataset<Row>> loader,
      Map<String, String> readOptions,
      FileSystem fileSystem,
      Path directory)
      throws IOException {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(readOptions);
    options.put(OPTION, "[]");
    Path passes = new Path(directory, "_passes");
    Map<String, TableVersion> versions =
        TableVersionWriter.writeVersions(loader.apply(options), new Path(passes, "1"), true);

    List<TableVersion> conflicts =
        groupByTable(versions.values()).values().stream()
            .filter(group -> !hasOneSchema(group))
            .flatMap(List::stream)
            .toList();
    if (!conflicts.isEmpty()) {
      // The first pass has reported the bad records and the counters.
      options.remove("badRecordsPath");
      options.remove("metricsPath");
      options.put("mode", "DROPMALFORMED");
      options.put(OPTION, describeVersions(conflicts));
      Map<String, TableVersion> rewritten =
          TableVersionWriter.writeVersions(loader.apply(options), new Path(passes, "2"), false);
      rewritten.forEach((id, version) -> {
        TableVersion replaced = versions.put(id, version);
        checkUnchanged(
            replaced != null && replaced.rowCount() == version.rowCount(), version.table());
      });
    }

    List<Table> tables = moveFiles(groupByTable(versions.values()), fileSystem, directory);
    fileSystem.delete(passes, true);
    return tables;
  }

  private static Map<String, List<TableVersion>> groupByTable(Collection<TableVersion> versions) {
    return versions.stream()
        .sorted(Comparator.comparing(TableVersion::firstFile))
        .collect(groupingBy(TableVersion::table, TreeMap::new, toList()));
  }

  private static boolean hasOneSchema(List<TableVersion> versions) {
    return versions.stream().map(TableVersion::schema).distinct().count() == 1;
  }

  private static String describeVersions(List<TableVersion> versions) {
    ArrayNode list = new ObjectMapper().createArrayNode();
    for (TableVersion version : versions) {
      list.addObject()
          .put("table", version.table())
          .put("fileSchema", version.fileSchema())
          .put("path", version.firstFile().toString());
    }
    return list.toString();
  }

  private static List<Table> moveFiles(
      Map<String, List<TableVersion>> versionsByTable, FileSystem fileSystem, Path directory)
      throws IOException {
    Map<String, String> directoryNames = TableDirectoryNames.assignNames(versionsByTable.keySet());
    List<Table> tables = new ArrayList<>();
    for (Map.Entry<String, String> entry : directoryNames.entrySet()) {
      List<TableVersion> versions = versionsByTable.getOrDefault(entry.getKey(), List.of());
      checkUnchanged(hasOneSchema(versions), entry.getKey());
      Path target = new Path(directory, entry.getValue());
      fileSystem.mkdirs(target);
      for (TableVersion version : versions) {
        for (FileStatus file : fileSystem.listStatus(version.directory())) {
          FileUtil.rename(fileSystem, file.getPath(), new Path(target, file.getPath().getName()));
        }
      }
      long rowCount = versions.stream().mapToLong(TableVersion::rowCount).sum();
      tables.add(new Table(entry.getKey(), entry.getValue(), rowCount));
    }
    return tables;
  }

  private static void checkUnchanged(boolean isUnchanged, String table) {
    if (!isUnchanged) {
      throw new IllegalStateException(
          "Cannot write table %s: the input changed while it was read. Try again when its files are complete."
              .formatted(table));
    }
  }
}
