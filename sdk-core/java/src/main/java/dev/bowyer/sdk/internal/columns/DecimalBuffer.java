package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.ColumnType.DecimalType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;

/** A column of decimals, or of unsigned 64-bit integers. */
final class DecimalBuffer extends ColumnBuffer {
  /** A precision above this holds every {@code long}. */
  private static final int MAX_LONG_PRECISION = 18;

  private final boolean unsigned;
  private final DecimalType decimal;
  private final long minUnscaled;
  private final long maxUnscaled;

  /** The low and then the high half of each 128-bit unscaled value. */
  private long[] halves = new long[2 * INITIAL_CAPACITY];

  DecimalBuffer(String path, ColumnType type) {
    super(path, type);
    this.unsigned = type == ColumnType.Scalar.UINT64;
    this.decimal = unsigned ? new DecimalType(20, 0) : (DecimalType) type;
    boolean bounded = decimal.precision() <= MAX_LONG_PRECISION;
    this.maxUnscaled =
        bounded ? BigInteger.TEN.pow(decimal.precision()).longValue() - 1 : Long.MAX_VALUE;
    this.minUnscaled = bounded ? -maxUnscaled : Long.MIN_VALUE;
  }

  @Override
  public void setLong(long value) {
    if (value < minUnscaled || value > maxUnscaled) {
      throw createRangeError(BigDecimal.valueOf(value, decimal.scale()));
    }
    set(value, unsigned ? 0 : value >> 63);
  }

  @Override
  public void setDecimal(BigDecimal value) {
    if (unsigned) {
      super.setDecimal(value);
    }
    // Checked before rescaling, which takes unbounded time for an extreme exponent.
    BigDecimal stripped = value.scale() > decimal.scale() ? value.stripTrailingZeros() : value;
    long integerDigitCount = (long) stripped.precision() - stripped.scale();
    if (stripped.scale() > decimal.scale()
        || (value.signum() != 0 && integerDigitCount > decimal.precision() - decimal.scale())) {
      throw createRangeError(value);
    }
    BigInteger unscaled = stripped.setScale(decimal.scale()).unscaledValue();
    set(unscaled.longValue(), unscaled.shiftRight(Long.SIZE).longValue());
  }

  @Override
  void grow(int capacity) {
    halves = Arrays.copyOf(halves, 2 * capacity);
  }

  @Override
  void clearValue() {
    halves[2 * getRowCount()] = 0;
    halves[2 * getRowCount() + 1] = 0;
  }

  @Override
  long getByteCount() {
    return (long) getRowCount() * DecimalVector.TYPE_WIDTH;
  }

  @Override
  void copyTo(FieldVector vector) {
    DecimalVector target = (DecimalVector) vector;
    target.allocateNew(getRowCount());
    toByteBuffer(target.getDataBuffer(), getRowCount() * DecimalVector.TYPE_WIDTH)
        .asLongBuffer()
        .put(halves, 0, 2 * getRowCount());
    writeValidity(target.getValidityBuffer());
  }

  private void set(long low, long high) {
    halves[2 * getRowCount()] = low;
    halves[2 * getRowCount() + 1] = high;
    markValid();
  }

  private BadRecordException createRangeError(BigDecimal value) {
    return createValueError("is " + value + ", which does not fit " + ColumnTypes.toDdl(type));
  }
}
