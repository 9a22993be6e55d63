package dev.bowyer.sdk.internal.spark.plan;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.internal.sequential.AllTablesReader;
import dev.bowyer.sdk.internal.spark.schema.UnsignedIntType;
import dev.bowyer.sdk.internal.spark.vector.SparkTypes;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A scan of every table of a {@code SequentialFormat}, for {@code convert --all-tables}. Its
 * consumer shares no class with a connector, so the interface consists of an option and columns.
 *
 * <p>The scan's schema starts with {@link #HEADER}. Each batch belongs to one table, and has that
 * table's columns after those of the scan's schema. A table's first batch in a file has no rows.
 *
 * <p>The option {@link #OPTION} is a JSON list. If it is empty, each batch has its file's schema.
 * Otherwise it lists a {@code table}, {@code fileSchema} and {@code path} from such a scan for each
 * distinct schema, in order of path. The scan then returns only those tables, with their merged
 * schemas, and only from the files whose own schema differs from that.
 */
public record AllTablesPlan(Map<String, StructType> mergedSchemas) implements Serializable {
  static final String OPTION = "bowyer.allTables";

  /**
   * The table's name, its Arrow schema in the file as JSON, the Spark schema of the batch's
   * additional columns as JSON, and the file's path.
   */
  public static final StructType HEADER =
      new StructType()
          .add("_bowyer_table", DataTypes.StringType)
          .add("_bowyer_file_schema", DataTypes.StringType)
          .add("_bowyer_schema", DataTypes.StringType)
          .add("_bowyer_path", DataTypes.StringType);

  private record TableVersion(String table, String fileSchema, String path) {}

  /** Returns null unless {@code options} request all tables. */
  static @Nullable AllTablesPlan parse(
      Map<String, String> options, String formatName, FormatReader reader) {
    String json = options.get(OPTION);
    if (json == null) {
      return null;
    }
    if (!(reader instanceof AllTablesReader tables && tables.hasTables())) {
      throw new IllegalArgumentException(
          "Cannot read all tables: the format %s has no named tables. Remove --all-tables."
              .formatted(formatName));
    }
    Map<String, Map<StructType, String>> versions = new LinkedHashMap<>();
    try {
      for (TableVersion version : new ObjectMapper().readValue(json, TableVersion[].class)) {
        versions
            .computeIfAbsent(version.table(), table -> new LinkedHashMap<>())
            .putIfAbsent(
                SparkTypes.convertFileSchema(Schema.fromJSON(version.fileSchema())),
                version.path());
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("Invalid option " + OPTION + ": " + e.getMessage(), e);
    }
    Map<String, StructType> mergedSchemas = new HashMap<>();
    versions.forEach((table, pathsBySchema) ->
        mergedSchemas.put(
            table,
            UnsignedIntType.erase(
                SchemaInference.mergeSchemas(
                    pathsBySchema, "Cannot merge the schemas of table " + table, ""))));
    return new AllTablesPlan(mergedSchemas);
  }

  /** Returns the data columns for a table of one file, or null if the scan skips it. */
  public @Nullable StructType selectColumns(String table, StructType fileSchema) {
    StructType fileColumns = UnsignedIntType.erase(fileSchema);
    if (mergedSchemas.isEmpty()) {
      return fileColumns;
    }
    StructType merged = mergedSchemas.get(table);
    return fileColumns.equals(merged) ? null : merged;
  }
}
