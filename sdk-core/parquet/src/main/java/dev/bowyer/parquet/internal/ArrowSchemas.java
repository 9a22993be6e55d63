package dev.bowyer.parquet.internal;

import static java.util.Objects.requireNonNull;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.package$;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Converts Spark's types to the Arrow types that are written. Spark's own conversion has another
 * signature in each version, and accepts types whose Parquet form Spark does not read.
 */
final class ArrowSchemas {
  private static final Map<DataType, ArrowType> SCALAR_TYPES =
      Map.ofEntries(
          Map.entry(DataTypes.BooleanType, ArrowType.Bool.INSTANCE),
          Map.entry(DataTypes.ByteType, new ArrowType.Int(8, true)),
          Map.entry(DataTypes.ShortType, new ArrowType.Int(16, true)),
          Map.entry(DataTypes.IntegerType, new ArrowType.Int(32, true)),
          Map.entry(DataTypes.LongType, new ArrowType.Int(64, true)),
          Map.entry(
              DataTypes.FloatType, new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
          Map.entry(
              DataTypes.DoubleType, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)),
          Map.entry(DataTypes.StringType, ArrowType.Utf8.INSTANCE),
          Map.entry(DataTypes.BinaryType, ArrowType.Binary.INSTANCE),
          Map.entry(DataTypes.DateType, new ArrowType.Date(DateUnit.DAY)),
          Map.entry(DataTypes.TimestampType, new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC")),
          Map.entry(
              DataTypes.TimestampNTZType, new ArrowType.Timestamp(TimeUnit.MICROSECOND, null)));

  private ArrowSchemas() {}

  /** Describes the first column that cannot be converted, or returns null if all can. */
  static @Nullable String findUnsupportedColumn(StructType schema) {
    for (StructField column : schema.fields()) {
      if (convertField(column.name(), column.dataType(), true, Map.of()) == null) {
        return "column %s of type %s".formatted(column.name(), column.dataType().sql());
      }
    }
    return convertFields(schema) == null ? "the columns " + List.of(schema.fieldNames()) : null;
  }

  /** Returns the schema of a file, with the footer entries from which Spark restores its types. */
  static Schema convertSchema(StructType schema) {
    return new Schema(
        requireNonNull(convertFields(schema), schema::sql),
        Map.of(
            "org.apache.spark.sql.parquet.row.metadata",
            schema.asNullable().json(),
            // It tells Spark that dates before 1582 are in the proleptic Gregorian calendar.
            "org.apache.spark.version",
            package$.MODULE$.SPARK_VERSION_SHORT()));
  }

  /** Returns whether the buffers of a vector of {@code actual} can be read as {@code expected}. */
  static boolean hasSameLayout(Field actual, Field expected) {
    boolean sameType =
        actual.getType() instanceof ArrowType.Timestamp timestamp
            ? timestamp.getUnit() == TimeUnit.MICROSECOND
                && expected.getType() instanceof ArrowType.Timestamp
            : actual.getType().equals(expected.getType());
    List<Field> children = actual.getChildren();
    if (!sameType
        || actual.getDictionary() != null
        || children.size() != expected.getChildren().size()) {
      return false;
    }
    for (int i = 0; i < children.size(); i++) {
      if (!hasSameLayout(children.get(i), expected.getChildren().get(i))) {
        return false;
      }
    }
    return true;
  }

  /** Returns null for no fields, a duplicate name or an unsupported type. */
  private static @Nullable List<Field> convertFields(StructType struct) {
    List<Field> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (StructField member : struct.fields()) {
      // Text entries, such as units, are kept where PyArrow finds them.
      Map<String, String> metadata = new HashMap<>();
      asJava(member.metadata().map())
          .forEach((key, value) -> {
            if (value instanceof String text) {
              metadata.put(key, text);
            }
          });
      Field field = convertField(member.name(), member.dataType(), true, metadata);
      if (field == null || !names.add(member.name().toLowerCase(Locale.ROOT))) {
        return null;
      }
      fields.add(field);
    }
    return fields.isEmpty() ? null : fields;
  }

  private static @Nullable Field convertField(
      String name, DataType type, boolean nullable, Map<String, String> metadata) {
    ArrowType converted;
    List<Field> children = List.of();
    if (type instanceof StructType struct) {
      converted = ArrowType.Struct.INSTANCE;
      children = convertFields(struct);
    } else if (type instanceof ArrayType array) {
      converted = ArrowType.List.INSTANCE;
      Field element = convertField("element", array.elementType(), true, Map.of());
      children = element == null ? null : List.of(element);
    } else if (type instanceof MapType map) {
      converted = new ArrowType.Map(false);
      Field key = convertField("key", map.keyType(), false, Map.of());
      Field value = convertField("value", map.valueType(), true, Map.of());
      FieldType entry = FieldType.notNullable(ArrowType.Struct.INSTANCE);
      children =
          key == null || value == null
              ? null
              : List.of(new Field("key_value", entry, List.of(key, value)));
    } else if (type instanceof DecimalType decimal && decimal.scale() >= 0) {
      converted = new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    } else if (type instanceof DayTimeIntervalType) {
      converted = new ArrowType.Duration(TimeUnit.MICROSECOND);
    } else {
      converted = SCALAR_TYPES.get(type);
    }
    return converted == null || children == null
        ? null
        : new Field(name, new FieldType(nullable, converted, null, metadata), children);
  }
}
