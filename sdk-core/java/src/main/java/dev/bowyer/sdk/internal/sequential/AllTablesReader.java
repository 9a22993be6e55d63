package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A {@link dev.bowyer.sdk.FormatReader} that may be able to read all tables in one pass. */
public interface AllTablesReader {
  /** The key of a batch's schema metadata that names its table. */
  String TABLE_NAME_KEY = "bowyer.table";

  /** Returns whether the format is a {@code SequentialFormat}. */
  boolean hasTables();

  /**
   * Starts to read every column of every table of a file. A table's first batch has no rows, and
   * gives its schema. A batch without a {@linkplain #getTableName table} has no rows.
   */
  ReadTask openAllTables(ReadRequest request);

  static Schema createTableSchema(String table, List<Field> fields) {
    return new Schema(fields, Map.of(TABLE_NAME_KEY, table));
  }

  static @Nullable String getTableName(VectorSchemaRoot batch) {
    return batch.getSchema().getCustomMetadata().get(TABLE_NAME_KEY);
  }
}
