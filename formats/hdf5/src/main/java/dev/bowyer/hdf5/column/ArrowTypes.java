package dev.bowyer.hdf5.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.hdf5.cf.ConvertedType;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.SizeMath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Maps each HDF5 type losslessly to an Arrow type that Spark supports. */
public final class ArrowTypes {
  private static final int OFFSET_SIZE = 4;
  private static final int MAX_INTEGER_DIGITS = 20;

  private ArrowTypes() {}

  public static Field createField(String name, Datatype type, Map<String, String> metadata) {
    List<String> childNames = List.of("element");
    if (type instanceof Datatype.Compound compound) {
      childNames =
          ColumnNames.assignUniqueNames(
              compound.members().stream().map(member -> List.of(member.name())).toList(), 0);
    }
    List<Datatype> childTypes = type.getChildTypes();
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < childTypes.size(); i++) {
      children.add(createField(childNames.get(i), childTypes.get(i), Map.of()));
    }
    return new Field(name, new FieldType(true, toArrowType(type), null, metadata), children);
  }

  private static ArrowType toArrowType(Datatype type) {
    if (type instanceof IntegerType) {
      int bitWidth = 8 * (int) getFixedSize(type);
      return bitWidth > 64
          ? new ArrowType.Decimal(MAX_INTEGER_DIGITS, 0, 128)
          : new ArrowType.Int(bitWidth, true);
    } else if (type instanceof ConvertedType converted) {
      return converted.timeUnits() == null
          ? toArrowType(converted.outputType())
          : new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
    } else if (type instanceof FloatType) {
      return new ArrowType.FloatingPoint(
          getFixedSize(type) == 4 ? FloatingPointPrecision.SINGLE : FloatingPointPrecision.DOUBLE);
    } else if (type instanceof Datatype.Array || type instanceof Datatype.Sequence) {
      return ArrowType.List.INSTANCE;
    } else if (type instanceof Datatype.Compound) {
      return ArrowType.Struct.INSTANCE;
    } else if (type instanceof Datatype.Enumeration enumeration && enumeration.isBoolean()) {
      return ArrowType.Bool.INSTANCE;
    }
    return type instanceof Datatype.Opaque ? ArrowType.Binary.INSTANCE : ArrowType.Utf8.INSTANCE;
  }

  /** Returns the maximum Arrow size of one value in bytes, excluding indirect data. */
  public static long getFixedSize(Datatype type) {
    if (type instanceof IntegerType integerType) {
      return Long.highestOneBit(2 * (integerType.size() + (integerType.signed() ? 0 : 1)) - 1);
    } else if (type instanceof FloatType floatType) {
      return floatType.fitsInFloat() ? 4 : 8;
    } else if (type instanceof ConvertedType converted) {
      return getFixedSize(converted.outputType());
    } else if (type instanceof ConstantString constant) {
      return OFFSET_SIZE + (constant.value() == null ? 0 : 3L * constant.value().length());
    } else if (type instanceof Utf16String string) {
      return SizeMath.add(OFFSET_SIZE, SizeMath.multiply(string.length(), 4));
    } else if (type instanceof Datatype.Array array) {
      return SizeMath.add(
          OFFSET_SIZE, SizeMath.multiply(array.length(), getFixedSize(array.elementType())));
    } else if (type instanceof Datatype.Compound) {
      return type.getChildTypes().stream()
          .mapToLong(ArrowTypes::getFixedSize)
          .reduce(0, SizeMath::add);
    } else if (type instanceof Datatype.Enumeration enumeration) {
      return enumeration.isBoolean()
          ? 1
          : OFFSET_SIZE
              + enumeration.namesByValue().values().stream()
                  .mapToInt(name -> name.getBytes(UTF_8).length)
                  .reduce(MAX_INTEGER_DIGITS, Math::max);
    }
    return OFFSET_SIZE
        + (type instanceof Datatype.FixedString || type instanceof Datatype.Opaque
            ? type.size()
            : 0);
  }
}
