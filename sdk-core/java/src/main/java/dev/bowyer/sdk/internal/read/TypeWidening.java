package dev.bowyer.sdk.internal.read;

import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Maps each Arrow type to one that Spark reads without loss. */
public final class TypeWidening {
  private TypeWidening() {}

  /**
   * Returns a field that Spark can read and that holds every value of this one. It is equal to this
   * one if nothing needs converting.
   *
   * @throws UnsupportedOperationException if there is none
   */
  public static Field widen(Field field) {
    DictionaryEncoding encoding = field.getDictionary();
    if (encoding != null && encoding.getIndexType().equals(new ArrowType.Int(32, true))) {
      FieldType strings = new FieldType(true, ArrowType.Utf8.INSTANCE, null, field.getMetadata());
      return new Field(field.getName(), strings, null);
    }
    return widen(field, field.getName());
  }

  private static Field widen(Field field, String column) {
    if (field.getDictionary() != null) {
      throw createRejection(
          column,
          "a dictionary that is nested or has other than 32-bit indices",
          "Use its value type");
    }
    List<Field> children = field.getChildren().stream().map(child -> widen(child, column)).toList();
    FieldType type =
        new FieldType(
            field.isNullable(), widen(field.getType(), column), null, field.getMetadata());
    return new Field(field.getName(), type, children);
  }

  private static ArrowType widen(ArrowType type, String column) {
    return switch (type.getTypeID()) {
      case Int -> widenInteger((ArrowType.Int) type);
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.HALF
              ? new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)
              : type;
      case Utf8View -> ArrowType.Utf8.INSTANCE;
      case FixedSizeBinary, BinaryView -> ArrowType.Binary.INSTANCE;
      case FixedSizeList, LargeList -> ArrowType.List.INSTANCE;
      case Timestamp -> {
        ArrowType.Timestamp timestamp = (ArrowType.Timestamp) type;
        yield new ArrowType.Timestamp(
            widenUnit(timestamp.getUnit(), column), timestamp.getTimezone());
      }
      case Duration ->
          new ArrowType.Duration(widenUnit(((ArrowType.Duration) type).getUnit(), column));
      case Date -> {
        if (((ArrowType.Date) type).getUnit() != DateUnit.DAY) {
          throw createRejection(column, "a date in milliseconds", "Use days, or a timestamp");
        }
        yield type;
      }
      case Decimal -> {
        if (((ArrowType.Decimal) type).getBitWidth() != 128) {
          throw createRejection(column, type.toString(), "Use a 128-bit decimal, or a string");
        }
        yield type;
      }
      case Null, Bool, Utf8, LargeUtf8, Binary, LargeBinary, List, Struct, Map -> type;
      default -> throw createRejection(column, type.toString(), "Use another type");
    };
  }

  private static ArrowType widenInteger(ArrowType.Int type) {
    if (type.getIsSigned()) {
      return type;
    }
    return type.getBitWidth() == 64
        ? new ArrowType.Decimal(20, 0, 128)
        : new ArrowType.Int(2 * type.getBitWidth(), true);
  }

  private static TimeUnit widenUnit(TimeUnit unit, String column) {
    if (unit == TimeUnit.NANOSECOND) {
      throw createRejection(
          column, "nanoseconds", "Use microseconds, or the count as a 64-bit integer");
    }
    return TimeUnit.MICROSECOND;
  }

  private static UnsupportedOperationException createRejection(
      String column, String typeName, String remedy) {
    return new UnsupportedOperationException(
        "Column %s holds %s, which Spark cannot read without loss. %s in the decoder's schema."
            .formatted(column, typeName, remedy));
  }
}
