package dev.bowyer.sdk.internal.spark.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The lossless conversions between the type of a column in a file and its type in the table. */
public final class TypeEvolution {
  /** Each integer type, by width, with the decimal digits that hold it. A boolean is 0 or 1. */
  private static final List<DataType> INTEGERS =
      List.of(
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          new UnsignedIntType(),
          DataTypes.LongType);

  private static final List<Integer> INTEGER_DIGITS = List.of(3, 3, 5, 10, 10, 19);

  private TypeEvolution() {}

  /** Returns whether every value of the type {@code file} can be read as a {@code table}. */
  public static boolean fits(DataType file, DataType table) {
    if (file instanceof StructType from && table instanceof StructType to) {
      int[] indices = FieldMatcher.matchFields(to, from);
      return IntStream.range(0, indices.length)
          .allMatch(i ->
              indices[i] == FieldMatcher.ABSENT
                  || fits(from.apply(indices[i]).dataType(), to.apply(i).dataType()));
    } else if (file instanceof ArrayType from && table instanceof ArrayType to) {
      return fits(from.elementType(), to.elementType());
    } else if (file instanceof MapType from && table instanceof MapType to) {
      return fits(from.keyType(), to.keyType()) && fits(from.valueType(), to.valueType());
    } else if (table instanceof DecimalType to) {
      DecimalType from = toDecimal(file);
      return from != null
          && from.scale() <= to.scale()
          && countIntegerDigits(from) <= countIntegerDigits(to);
    }
    int rank = INTEGERS.indexOf(file);
    return file.equals(table)
        || (file instanceof FloatType && table instanceof DoubleType)
        || (rank >= 0 && rank <= getMaxIntegerRank(table));
  }

  /** Returns the narrowest type that both fit, or null if there is none. */
  public static @Nullable DataType merge(DataType left, DataType right) {
    if (left instanceof StructType first && right instanceof StructType second) {
      return mergeStructs(first, second);
    } else if (left instanceof ArrayType first && right instanceof ArrayType second) {
      DataType element = merge(first.elementType(), second.elementType());
      return element == null ? null : DataTypes.createArrayType(element);
    } else if (left instanceof MapType first && right instanceof MapType second) {
      DataType key = merge(first.keyType(), second.keyType());
      DataType value = merge(first.valueType(), second.valueType());
      return key == null || value == null ? null : DataTypes.createMapType(key, value);
    }
    return Stream.of(left, right, DataTypes.DoubleType, mergeDecimals(left, right))
        .filter(type -> type != null && fits(left, type) && fits(right, type))
        .findFirst()
        .orElse(null);
  }

  /** Keeps the order, names and metadata of {@code first}, and appends the other fields. */
  private static @Nullable StructType mergeStructs(StructType first, StructType second) {
    List<StructField> fields = new ArrayList<>(List.of(first.fields()));
    int[] indices = FieldMatcher.matchFields(second, first);
    for (int i = 0; i < indices.length; i++) {
      StructField field = second.apply(i);
      if (indices[i] == FieldMatcher.ABSENT) {
        String name =
            FieldMatcher.getId(field) == null
                ? field.name()
                : createUniqueName(field.name(), fields);
        fields.add(new StructField(name, field.dataType(), true, field.metadata()));
        continue;
      }
      StructField existing = fields.get(indices[i]);
      DataType type = merge(existing.dataType(), field.dataType());
      if (type == null) {
        return null;
      }
      fields.set(indices[i], new StructField(existing.name(), type, true, existing.metadata()));
    }
    return DataTypes.createStructType(fields);
  }

  /** Fields with different ids may have equal names. */
  private static String createUniqueName(String name, List<StructField> fields) {
    String unique = name;
    for (int suffix = 2;
        fields.stream().map(StructField::name).anyMatch(unique::equalsIgnoreCase);
        suffix++) {
      unique = name + "_" + suffix;
    }
    return unique;
  }

  private static @Nullable DecimalType mergeDecimals(DataType left, DataType right) {
    DecimalType first = toDecimal(left);
    DecimalType second = toDecimal(right);
    if (first == null || second == null) {
      return null;
    }
    int scale = Math.max(first.scale(), second.scale());
    int precision = scale + Math.max(countIntegerDigits(first), countIntegerDigits(second));
    return precision > DecimalType.MAX_PRECISION()
        ? null
        : DataTypes.createDecimalType(precision, scale);
  }

  /** Returns the index in {@link #INTEGERS} of the widest that fits {@code type}, or -1. */
  private static int getMaxIntegerRank(DataType type) {
    return INTEGERS.indexOf(
        type instanceof FloatType
            ? DataTypes.ShortType
            : type instanceof DoubleType ? new UnsignedIntType() : type);
  }

  private static @Nullable DecimalType toDecimal(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal;
    }
    int rank = INTEGERS.indexOf(type);
    return rank < 0 ? null : DataTypes.createDecimalType(INTEGER_DIGITS.get(rank), 0);
  }

  private static int countIntegerDigits(DecimalType type) {
    return type.precision() - type.scale();
  }
}
