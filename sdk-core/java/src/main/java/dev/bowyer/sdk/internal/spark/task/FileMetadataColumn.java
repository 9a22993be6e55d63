package dev.bowyer.sdk.internal.spark.task;

import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.unsafe.types.UTF8String;
import scala.jdk.javaapi.CollectionConverters;

/** The {@code _metadata} column for V2, with the fields and values that Spark gives it in V1. */
public final class FileMetadataColumn implements MetadataColumn {
  public static final String NAME = FileFormat.METADATA_NAME();
  public static final StructType TYPE =
      new StructType(
          CollectionConverters.asJava(FileFormat.BASE_METADATA_FIELDS())
              .toArray(new StructField[0]));

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public DataType dataType() {
    return TYPE;
  }

  @Override
  public boolean isNullable() {
    return false;
  }

  /** Returns the Catalyst value of the field {@code name} for {@code file}. */
  public static Object getValue(PartitionedFile file, String name) {
    Object value = FileFormat.BASE_METADATA_EXTRACTORS().apply(name).apply(file);
    return value instanceof Long ? value : UTF8String.fromString(value.toString());
  }

  /**
   * Returns the value of the {@code filePathColumn}. Like the path in a bad-record entry, and
   * unlike the field {@code file_path}, it is not percent-encoded.
   */
  public static UTF8String getPathText(PartitionedFile file) {
    return UTF8String.fromString(file.toPath().toString());
  }

  static ColumnVector createVector(PartitionedFile file, int rowCount) {
    ConstantColumnVector struct = new ConstantColumnVector(rowCount, TYPE);
    for (int i = 0; i < TYPE.size(); i++) {
      StructField field = TYPE.apply(i);
      ConstantColumnVector child = new ConstantColumnVector(rowCount, field.dataType());
      Object value = getValue(file, field.name());
      if (value instanceof Long number) {
        child.setLong(number);
      } else {
        child.setUtf8String((UTF8String) value);
      }
      struct.setChild(i, child);
    }
    return struct;
  }
}
