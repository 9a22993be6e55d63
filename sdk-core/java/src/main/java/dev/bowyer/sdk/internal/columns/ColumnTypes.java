package dev.bowyer.sdk.internal.columns;

import static java.util.stream.Collectors.joining;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.ArrayType;
import dev.bowyer.sdk.ColumnType.DecimalType;
import dev.bowyer.sdk.ColumnType.MapType;
import dev.bowyer.sdk.ColumnType.Scalar;
import dev.bowyer.sdk.ColumnType.StructType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Validates column types, and converts them to Arrow and to Spark's DDL. */
public final class ColumnTypes {
  /** The metadata key of a 64-bit field that holds uint32 values. Rust uses it too. */
  public static final String UINT32_KEY = "bowyer.uint32";

  static final int MAX_DEPTH = 32;
  private static final int MAX_FIELD_COUNT = 65_536;
  private static final Pattern UNQUOTED_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  private ColumnTypes() {}

  /**
   * Checks the size and the names of {@code columns}. The time is bounded even if types share
   * subtrees, whose expansion can be exponential.
   *
   * @throws IllegalArgumentException if they are invalid
   */
  public static void validate(List<ColumnType.Field> columns) {
    validateFields(columns, 0, 0);
  }

  /** Returns types that Spark reads without a conversion. */
  public static Schema toArrowSchema(List<ColumnType.Field> columns) {
    return new Schema(columns.stream().map(ColumnTypes::toArrowField).toList());
  }

  public static String toDdl(List<ColumnType.Field> columns) {
    return toDdl(columns, " ", ",");
  }

  static Field toArrowField(ColumnType.Field field) {
    Map<String, String> metadata = new HashMap<>();
    if (!field.comment().isEmpty()) {
      metadata.put("comment", field.comment());
    }
    if (field.type() == Scalar.UINT32) {
      metadata.put(UINT32_KEY, "true");
    }
    FieldType type = new FieldType(true, toArrowType(field.type()), null, metadata);
    List<Field> children =
        getChildren(field.type()).stream().map(ColumnTypes::toArrowField).toList();
    if (field.type() instanceof MapType) {
      Field key = children.get(0);
      Field requiredKey =
          new Field(key.getName(), FieldType.notNullable(key.getType()), key.getChildren());
      FieldType entry = FieldType.notNullable(ArrowType.Struct.INSTANCE);
      children =
          List.of(
              new Field(MapVector.DATA_VECTOR_NAME, entry, List.of(requiredKey, children.get(1))));
    }
    return new Field(field.name(), type, children);
  }

  /** Returns a struct's fields, an array's element, or a map's key and value. */
  static List<ColumnType.Field> getChildren(ColumnType type) {
    if (type instanceof StructType struct) {
      return struct.fields();
    } else if (type instanceof ArrayType array) {
      return List.of(array.element().toField("element"));
    } else if (type instanceof MapType map) {
      return List.of(
          map.key().toField(MapVector.KEY_NAME), map.value().toField(MapVector.VALUE_NAME));
    }
    return List.of();
  }

  static String toDdl(ColumnType type) {
    if (type instanceof StructType struct) {
      return "STRUCT<" + toDdl(struct.fields(), ": ", ", ") + ">";
    } else if (type instanceof ArrayType array) {
      return "ARRAY<" + toDdl(array.element()) + ">";
    } else if (type instanceof MapType map) {
      return "MAP<" + toDdl(map.key()) + ", " + toDdl(map.value()) + ">";
    } else if (type instanceof DecimalType decimal) {
      return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
    }
    Scalar scalar = type instanceof Scalar value ? value : Scalar.STRING;
    return switch (scalar) {
      case INT8 -> "TINYINT";
      case INT16, UINT8 -> "SMALLINT";
      case INT32, UINT16 -> "INT";
      case INT64, UINT32 -> "BIGINT";
      case UINT64 -> "DECIMAL(20,0)";
      case FLOAT32 -> "FLOAT";
      case FLOAT64 -> "DOUBLE";
      case BOOLEAN, DATE, TIMESTAMP, STRING, BINARY -> scalar.name();
    };
  }

  private static String toDdl(List<ColumnType.Field> fields, String separator, String delimiter) {
    return fields.stream()
        .map(field -> quoteName(field.name()) + separator + toDdl(field.type()))
        .collect(joining(delimiter));
  }

  private static String quoteName(String name) {
    return UNQUOTED_NAME.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
  }

  private static ArrowType toArrowType(ColumnType type) {
    if (type instanceof StructType) {
      return ArrowType.Struct.INSTANCE;
    } else if (type instanceof ArrayType) {
      return ArrowType.List.INSTANCE;
    } else if (type instanceof MapType) {
      return new ArrowType.Map(false);
    } else if (type instanceof DecimalType decimal) {
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    }
    return switch (type instanceof Scalar scalar ? scalar : Scalar.STRING) {
      case BOOLEAN -> MinorType.BIT.getType();
      case INT8 -> MinorType.TINYINT.getType();
      case INT16, UINT8 -> MinorType.SMALLINT.getType();
      case INT32, UINT16 -> MinorType.INT.getType();
      case INT64, UINT32 -> MinorType.BIGINT.getType();
      case UINT64 -> new ArrowType.Decimal(20, 0, 128);
      case FLOAT32 -> MinorType.FLOAT4.getType();
      case FLOAT64 -> MinorType.FLOAT8.getType();
      case DATE -> MinorType.DATEDAY.getType();
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case STRING -> ArrowType.Utf8.INSTANCE;
      case BINARY -> ArrowType.Binary.INSTANCE;
    };
  }

  /** Returns {@code visitedCount} plus the number of {@code fields} and their descendants. */
  private static int validateFields(List<ColumnType.Field> fields, int depth, int visitedCount) {
    Set<String> names = new HashSet<>();
    int count = visitedCount;
    for (ColumnType.Field field : fields) {
      if (depth == MAX_DEPTH) {
        throw new IllegalArgumentException(
            "The field " + field.name() + " is nested more than " + MAX_DEPTH + " levels deep.");
      } else if (count == MAX_FIELD_COUNT) {
        throw new IllegalArgumentException(
            "There are more than " + MAX_FIELD_COUNT + " columns and nested fields.");
      } else if (!names.add(field.name())) {
        throw new IllegalArgumentException("The name " + field.name() + " is declared twice.");
      }
      count = validateFields(getChildren(field.type()), depth + 1, count + 1);
    }
    return count;
  }
}
