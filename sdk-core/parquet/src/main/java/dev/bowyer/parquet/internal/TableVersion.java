package dev.bowyer.parquet.internal;

import java.io.Serializable;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;

/**
 * The written rows of one table, from the input files that have one schema for it.
 *
 * @param fileSchema the connector's description of that schema
 * @param schema the schema of the Parquet files
 * @param directory the directory of the Parquet files
 * @param firstFile the minimum path of those input files
 */
public record TableVersion(
    String table,
    String fileSchema,
    StructType schema,
    Path directory,
    Path firstFile,
    long rowCount)
    implements Serializable {
  TableVersion addRows(Path file, long addedRowCount) {
    Path first = file.compareTo(firstFile) < 0 ? file : firstFile;
    return new TableVersion(table, fileSchema, schema, directory, first, rowCount + addedRowCount);
  }
}
