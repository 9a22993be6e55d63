package dev.bowyer.hdf5.cf;

import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.NumericType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The stored values that stand for missing data, by the rules of the netCDF4 library. Each number
 * is a {@link Long} for an integer type, and a {@link Double} for a floating-point type.
 */
public final class MissingValues {
  private static final String FILL_VALUE = "_FillValue";
  private static final double DEFAULT_FLOAT_FILL_VALUE = 0x1.ep122;

  /** The type in the file, which is signed even if the attribute {@code _Unsigned} is set. */
  private final NumericType declaredType;

  private final NumericType type;
  private final List<Number> values = new ArrayList<>();
  private Optional<Number> minimum = Optional.empty();
  private Optional<Number> maximum = Optional.empty();

  /** Creates an empty set. */
  MissingValues(NumericType declaredType, NumericType type) {
    this.declaredType = declaredType;
    this.type = type;
  }

  /** Returns netCDF's default fill value for {@code type}. */
  public static Number getDefaultFillValue(NumericType type) {
    if (!(type instanceof IntegerType integer)) {
      return DEFAULT_FLOAT_FILL_VALUE;
    }
    int bitCount = integer.precision();
    BigInteger margin = BigInteger.valueOf(bitCount == 64 ? 2 : 1);
    return integer.signed()
        ? margin.subtract(BigInteger.ONE.shiftLeft(bitCount - 1))
        : BigInteger.ONE.shiftLeft(bitCount).subtract(margin);
  }

  /** Returns the value that netCDF gives to the unwritten elements of a variable. */
  public static Number getFillValue(NumericType type, Attributes attributes) {
    return attributes
        .parseNumbers(FILL_VALUE)
        .flatMap(numbers -> numbers.stream().findFirst())
        .orElse(getDefaultFillValue(type));
  }

  /** Adds the values that {@code attributes} declare, and warns of each unusable attribute. */
  void addAttributes(Attributes attributes, boolean isNetcdf, Consumer<String> warnings) {
    for (String name : List.of(FILL_VALUE, "missing_value")) {
      attributes
          .parseNumbers(name)
          .ifPresentOrElse(
              numbers -> numbers.forEach(this::addValue),
              () -> warnings.accept(formatWarning(attributes, name, "at most 64 numbers")));
    }
    // The range of a byte is too small to reserve a value in it.
    if (isNetcdf && !attributes.contains(FILL_VALUE) && type.size() > 1) {
      addValue(getDefaultFillValue(declaredType));
    }
    List<Number> range = readBounds(attributes, "valid_range", 2, warnings);
    if (range.isEmpty()) {
      minimum = readBounds(attributes, "valid_min", 1, warnings).stream().findFirst();
      maximum = readBounds(attributes, "valid_max", 1, warnings).stream().findFirst();
    } else {
      minimum = Optional.of(range.get(0));
      maximum = Optional.of(range.get(1));
    }
  }

  /** Writers often declare a float's value as a double, and an unsigned value as a negative one. */
  void addValue(Number number) {
    boolean isFloat = !(type instanceof IntegerType) && type.fitsInFloat();
    convertExactly(isFloat ? (Number) number.floatValue() : number, /* wrapsAround= */ true)
        .filter(value -> !values.contains(value))
        .forEach(values::add);
  }

  /** Returns {@code count} stored values, or none if the attribute is absent or unusable. */
  private List<Number> readBounds(
      Attributes attributes, String name, int count, Consumer<String> warnings) {
    List<Number> numbers = attributes.findNumbers(name).orElse(List.of());
    List<Number> bounds =
        numbers.stream()
            .flatMap(number -> convertExactly(number, !type.equals(declaredType)))
            .toList();
    if (numbers.size() == count && bounds.size() == count) {
      return bounds;
    }
    if (attributes.contains(name)) {
      String expected =
          (count == 1 ? "a value" : count + " values") + " of the stored type " + type;
      warnings.accept(formatWarning(attributes, name, expected));
    }
    return List.of();
  }

  private static String formatWarning(Attributes attributes, String name, String expected) {
    return "Ignored the attribute %s (%s). Expected %s."
        .formatted(name, attributes.describeValue(name), expected);
  }

  /**
   * Returns the stored value that equals {@code number}, if there is one.
   *
   * @param wrapsAround whether a negative number stands for the unsigned value with the same bits
   */
  private Stream<Number> convertExactly(Number number, boolean wrapsAround) {
    double value = number.doubleValue();
    if (!(type instanceof IntegerType integer)) {
      boolean isExact = !type.fitsInFloat() || (float) value == value || Double.isNaN(value);
      return isExact ? Stream.of(value) : Stream.empty();
    }
    if (!Double.isFinite(value) || value != Math.rint(value)) {
      return Stream.empty();
    }
    BigInteger exact =
        number instanceof BigInteger big ? big : new BigDecimal(value).toBigInteger();
    int bitCount = integer.precision();
    boolean fitsSigned = exact.bitLength() < bitCount;
    if (integer.signed()) {
      return fitsSigned ? Stream.of(exact.longValue()) : Stream.empty();
    }
    return (value < 0 ? wrapsAround && fitsSigned : exact.bitLength() <= bitCount)
        ? Stream.of(exact.longValue() & (-1L >>> (64 - bitCount)))
        : Stream.empty();
  }

  boolean isEmpty() {
    return values.isEmpty() && !hasBounds();
  }

  private boolean hasBounds() {
    return minimum.isPresent() || maximum.isPresent();
  }

  /** Sets bit {@code firstIndex + i} of {@code nulls} for each missing {@code integers[i]}. */
  void markIntegers(long[] integers, int count, BitSet nulls, int firstIndex) {
    for (Number number : values) {
      long missing = number.longValue();
      for (int i = 0; i < count; i++) {
        if (integers[i] == missing) {
          nulls.set(firstIndex + i);
        }
      }
    }
    if (hasBounds()) {
      // Flipping the sign bit makes a signed comparison order unsigned values.
      long flip = ((IntegerType) type).signed() ? 0 : Long.MIN_VALUE;
      long low = minimum.map(bound -> bound.longValue() ^ flip).orElse(Long.MIN_VALUE);
      long high = maximum.map(bound -> bound.longValue() ^ flip).orElse(Long.MAX_VALUE);
      for (int i = 0; i < count; i++) {
        if ((integers[i] ^ flip) < low || (integers[i] ^ flip) > high) {
          nulls.set(firstIndex + i);
        }
      }
    }
  }

  /** Like {@link #markIntegers}, for a floating-point type. */
  void markReals(double[] reals, int count, BitSet nulls, int firstIndex) {
    for (Number number : values) {
      double missing = number.doubleValue();
      boolean isNan = Double.isNaN(missing);
      for (int i = 0; i < count; i++) {
        if (isNan ? Double.isNaN(reals[i]) : reals[i] == missing) {
          nulls.set(firstIndex + i);
        }
      }
    }
    if (hasBounds()) {
      double low = minimum.orElse(Double.NEGATIVE_INFINITY).doubleValue();
      double high = maximum.orElse(Double.POSITIVE_INFINITY).doubleValue();
      for (int i = 0; i < count; i++) {
        if (reals[i] < low || reals[i] > high) {
          nulls.set(firstIndex + i);
        }
      }
    }
  }
}
