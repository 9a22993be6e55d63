package dev.bowyer.hdf5.cf;

import dev.bowyer.hdf5.file.NumericType.FloatType;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.sdk.BadFileException;
import java.util.BitSet;

/** Converts blocks of a {@link ConvertedType}. Each step is one loop over the block. */
public final class NumberConverter {
  /** The maximum number of values in a block. A block stays in the first-level CPU cache. */
  public static final int BLOCK_LENGTH = 512;

  private static final long MAX_EXACT_INTEGER = 1L << 53;

  /** The last block, if the output type is an integer type. */
  public final long[] integers = new long[BLOCK_LENGTH];

  /** The last block, if the output type is a floating-point type. */
  public final double[] reals = new double[BLOCK_LENGTH];

  private final ConvertedType type;

  public NumberConverter(ConvertedType type) {
    this.type = type;
  }

  /**
   * Converts {@code count} stored values, and sets bit {@code firstIndex + i} of {@code nulls} if
   * value i is missing.
   *
   * @throws BadFileException if the output type cannot represent a value
   */
  public void convertBlock(
      byte[] source, int offset, int stride, int count, BitSet nulls, int firstIndex) {
    Packing packing = type.packing();
    TimeUnits timeUnits = type.timeUnits();
    if (type.storedType() instanceof IntegerType integerType) {
      integerType.readLongs(source, offset, stride, count, integers);
      type.missingValues().markIntegers(integers, count, nulls, firstIndex);
      if (packing == null && type.outputType() instanceof IntegerType) {
        if (timeUnits != null) {
          convertIntegerTimes(integerType, timeUnits, count, nulls, firstIndex);
        }
        return;
      }
      if (packing == null && integerType.size() > 4) {
        checkExactDoubles(integerType, count, nulls, firstIndex);
      }
      for (int i = 0; i < count; i++) {
        reals[i] = integerType.toDouble(integers[i]);
      }
    } else {
      ((FloatType) type.storedType()).readDoubles(source, offset, stride, count, reals);
      type.missingValues().markReals(reals, count, nulls, firstIndex);
    }
    if (packing != null) {
      packing.unpackValues(reals, count);
    }
    if (timeUnits != null) {
      convertRealTimes(timeUnits, count, nulls, firstIndex);
    }
  }

  private void checkExactDoubles(IntegerType integerType, int count, BitSet nulls, int firstIndex) {
    for (int i = 0; i < count; i++) {
      long magnitude = integerType.signed() ? Math.abs(integers[i]) : integers[i];
      if (Long.compareUnsigned(
                  magnitude >>> Long.numberOfTrailingZeros(magnitude), MAX_EXACT_INTEGER)
              > 0
          && !nulls.get(firstIndex + i)) {
        throw new BadFileException(
            "Cannot widen the integer %s exactly to double, the type of the other wildcard matches. Use a narrower wildcard."
                .formatted(integerType.formatValue(integers[i])));
      }
    }
  }

  private void convertIntegerTimes(
      IntegerType integerType, TimeUnits units, int count, BitSet nulls, int firstIndex) {
    for (int i = 0; i < count; i++) {
      long value = integers[i];
      if (!nulls.get(firstIndex + i)) {
        try {
          integers[i] =
              value >= 0 || integerType.signed()
                  ? units.toMicros(value)
                  : units.toMicros(integerType.toDouble(value));
        } catch (ArithmeticException e) {
          throw createOverflowError(integerType.formatValue(value), e);
        }
      }
    }
  }

  private void convertRealTimes(TimeUnits units, int count, BitSet nulls, int firstIndex) {
    for (int i = 0; i < count; i++) {
      if (!nulls.get(firstIndex + i)) {
        try {
          integers[i] = units.toMicros(reals[i]);
        } catch (ArithmeticException e) {
          throw createOverflowError(Double.toString(reals[i]), e);
        }
      }
    }
  }

  private static BadFileException createOverflowError(String value, ArithmeticException cause) {
    return new BadFileException(
        "The time %s is outside the range of a timestamp. Set decodeTimes=false to read numbers."
            .formatted(value),
        cause);
  }
}
