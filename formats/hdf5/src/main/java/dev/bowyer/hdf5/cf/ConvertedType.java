package dev.bowyer.hdf5.cf;

import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A stored number that is masked, unpacked and converted to a time or a wider type, in that order.
 *
 * @param outputType the type of the result, which is microseconds in an int64 for a time
 */
public record ConvertedType(
    NumericType storedType,
    MissingValues missingValues,
    @Nullable Packing packing,
    @Nullable TimeUnits timeUnits,
    NumericType outputType)
    implements Datatype {
  /** The units with which xarray writes a timedelta or a datetime. */
  private static final Pattern XARRAY_TIME_UNITS =
      Pattern.compile("(days|hours|minutes|(milli|micro|nano)?seconds)( since .*)?");

  /** Returns the type of the physical values of a dataset, which may be a plain numeric type. */
  public static Datatype applyAttributes(
      NumericType declaredType,
      Attributes attributes,
      boolean isNetcdf,
      @Nullable TimeUnits timeUnits,
      Consumer<String> warnings) {
    NumericType type = declaredType;
    // The classic netCDF model has only signed integers, and marks unsigned ones with _Unsigned.
    if (type instanceof IntegerType integer
        && attributes.findString("_Unsigned").orElse("").equalsIgnoreCase("true")) {
      type =
          new IntegerType(
              integer.size(),
              integer.bigEndian(),
              /* signed= */ false,
              integer.bitOffset(),
              integer.precision());
    }
    MissingValues missingValues = new MissingValues(declaredType, type);
    missingValues.addAttributes(attributes, isNetcdf, warnings);
    Packing packing = Packing.of(type, attributes);
    if (timeUnits != null) {
      // These are the two encodings of "not a time" that xarray writes.
      missingValues.addValue(type instanceof IntegerType ? -0x1p63 : Double.NaN);
      return new ConvertedType(type, missingValues, packing, timeUnits, IntegerType.INT64);
    }
    if (type instanceof IntegerType integer
        && integer.signed()
        && XARRAY_TIME_UNITS.matcher(attributes.findString("units").orElse("")).matches()) {
      missingValues.addValue(-0x1p63);
    }
    if (packing != null) {
      return new ConvertedType(type, missingValues, packing, null, packing.getOutputType());
    }
    return missingValues.isEmpty()
        ? type
        : new ConvertedType(type, missingValues, null, null, type);
  }

  /** Returns a number, a boolean or a converted type as a converted type, and otherwise null. */
  public static @Nullable ConvertedType fromType(Datatype type) {
    if (type instanceof Datatype.Enumeration enumeration && enumeration.isBoolean()) {
      return fromType(enumeration.baseType());
    } else if (type instanceof NumericType number) {
      return new ConvertedType(number, new MissingValues(number, number), null, null, number);
    }
    return type instanceof ConvertedType converted ? converted : null;
  }

  public ConvertedType withOutputType(NumericType widerType) {
    return new ConvertedType(storedType, missingValues, packing, timeUnits, widerType);
  }

  @Override
  public long size() {
    return storedType.size();
  }

  @Override
  public String toString() {
    return timeUnits != null ? "timestamp" : outputType.toString();
  }
}
