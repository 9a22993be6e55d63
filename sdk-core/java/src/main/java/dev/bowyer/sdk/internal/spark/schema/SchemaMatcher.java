package dev.bowyer.sdk.internal.spark.schema;

import dev.bowyer.sdk.BadFileException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Matches a table's columns, which a user may have given, with those of a format or a file. */
public final class SchemaMatcher {
  private SchemaMatcher() {}

  /**
   * Returns the field of a fixed schema for each column of {@code table}, by the column's name.
   *
   * @throws BadFileException if {@code format} lacks a column, or has another type for it
   */
  public static Map<String, StructField> matchFixedSchema(
      StructType table, StructType format, String corruptColumn) {
    Map<String, StructField> fields = findFields(table, format, corruptColumn);
    for (StructField column : table.fields()) {
      StructField found = fields.get(column.name());
      if (found == null && !column.name().equals(corruptColumn)) {
        throw new BadFileException(
            "there is no column %s; the columns are %s"
                .formatted(column.name(), String.join(", ", format.fieldNames())));
      }
      if (found != null
          && !DataType.equalsIgnoreCaseAndNullability(found.dataType(), column.dataType())) {
        throw new BadFileException(
            "column %s has the type %s, and the schema has %s for it"
                .formatted(found.name(), found.dataType().sql(), column.dataType().sql()));
      }
    }
    return fields;
  }

  /**
   * Returns the field of {@code file} for each column of {@code table} that it has.
   *
   * @param invariantKeys see {@link FormatReader#invariantMetadataKeys}
   * @throws BadFileException if a field does not fit its column
   */
  public static Map<String, StructField> matchFileSchema(
      StructType table, StructType file, String corruptColumn, Set<String> invariantKeys) {
    Map<String, StructField> fields = findFields(table, file, corruptColumn);
    // Ids show that the table's schema came from other files, and not from the user.
    if (fields.isEmpty()
        && Arrays.stream(table.fields()).anyMatch(column -> FieldMatcher.getId(column) != null)) {
      throw new BadFileException(
          "it has none of the table's columns, only %s. Set mergeSchema=true to add them, or read this file separately"
              .formatted(String.join(", ", file.fieldNames())));
    }
    for (StructField column : table.fields()) {
      StructField found = fields.get(column.name());
      if (found == null) {
        continue;
      }
      if (!TypeEvolution.fits(found.dataType(), column.dataType())) {
        throw new BadFileException(
            ("column %s has the type %s, which does not fit the table's type %s. Set mergeSchema=true to"
                    + " take the table's types from all files, or read this file separately")
                .formatted(found.name(), found.dataType().sql(), column.dataType().sql()));
      }
      if (FieldMatcher.getId(column) != null) {
        invariantKeys.forEach(key -> validateMetadata(column, found, key));
      }
    }
    return findFields(table, UnsignedIntType.erase(file), corruptColumn);
  }

  /**
   * Returns the field of a function's argument for each column of the option {@code schema} that it
   * has.
   *
   * @throws BadFileException if it has none of the columns, or a field does not fit its column
   */
  public static Map<String, StructField> matchValueSchema(
      StructType table, StructType value, String corruptColumn) {
    Map<String, StructField> fields = findFields(table, value, corruptColumn);
    if (fields.isEmpty() && !Arrays.stream(table.fieldNames()).allMatch(corruptColumn::equals)) {
      throw new BadFileException(
          "it has none of the columns of the option schema, only "
              + String.join(", ", value.fieldNames()));
    }
    for (StructField column : table.fields()) {
      StructField found = fields.get(column.name());
      if (found != null && !TypeEvolution.fits(found.dataType(), column.dataType())) {
        throw new BadFileException(
            "column %s has the type %s, which does not fit %s in the option schema"
                .formatted(found.name(), found.dataType().sql(), column.dataType().sql()));
      }
    }
    return findFields(table, UnsignedIntType.erase(value), corruptColumn);
  }

  /**
   * Validates a user's data columns, as far as that is possible without reading data.
   *
   * @param name the name of the format or the function
   * @param fixed the format's schema, or null if its files carry their own
   */
  public static void validateGivenSchema(
      String name, StructType given, @Nullable StructType fixed, String corruptColumn) {
    try {
      if (given.getFieldIndex(corruptColumn).isDefined()
          && !given.apply(corruptColumn).dataType().equals(DataTypes.StringType)) {
        throw new BadFileException("column " + corruptColumn + " must be a STRING");
      }
      if (fixed != null) {
        matchFixedSchema(given, fixed, corruptColumn);
      }
    } catch (BadFileException e) {
      throw new IllegalArgumentException(
          "Invalid schema for %s: %s. Give some or all of its columns, with their types."
              .formatted(name, e.getMessage()));
    }
  }

  /** Rejects a {@code corruptColumn} that would hide a column of {@code format}. */
  public static void validateCorruptColumn(String corruptColumn, StructType format) {
    if (Arrays.stream(format.fieldNames()).anyMatch(corruptColumn::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "Option columnNameOfCorruptRecord is '%s', which is a column of the format. Choose another name."
              .formatted(corruptColumn));
    }
  }

  private static Map<String, StructField> findFields(
      StructType table, StructType source, String corruptColumn) {
    validateCorruptColumn(corruptColumn, source);
    int[] indices = FieldMatcher.matchFields(table, source);
    Map<String, StructField> fields = new HashMap<>();
    for (int i = 0; i < indices.length; i++) {
      if (indices[i] != FieldMatcher.ABSENT) {
        fields.put(table.apply(i).name(), source.apply(indices[i]));
      }
    }
    return fields;
  }

  private static void validateMetadata(StructField column, StructField found, String key) {
    String expected = FieldMatcher.getMetadata(column, key);
    String actual = FieldMatcher.getMetadata(found, key);
    if (!Objects.equals(expected, actual)) {
      throw new BadFileException(
          "column %s has %s for %s, but the table has %s. Read this file separately"
              .formatted(found.name(), describeValue(actual), key, describeValue(expected)));
    }
  }

  private static String describeValue(@Nullable String value) {
    return value == null ? "no value" : "'" + value + "'";
  }
}
