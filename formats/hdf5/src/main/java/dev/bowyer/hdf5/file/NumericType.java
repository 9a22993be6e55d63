package dev.bowyer.hdf5.file;

/** An integer or floating-point type, which converts stored bits to a number. */
public sealed interface NumericType extends Datatype {
  boolean bigEndian();

  double readDouble(byte[] bytes, int offset);

  /** Returns whether a float holds every value of this type. */
  boolean fitsInFloat();

  /** Returns the stored bytes of {@code value}. The type must have a standard bit layout. */
  default Slice encodeValue(Number value) {
    long bits = value.longValue();
    if (this instanceof FloatType) {
      bits =
          size() == 4
              ? Float.floatToIntBits(value.floatValue())
              : Double.doubleToLongBits(value.doubleValue());
    }
    byte[] bytes = new byte[8];
    LittleEndian.putLong(
        bytes, 0, bigEndian() ? LittleEndian.reverseBytes(bits, (int) size()) : bits);
    return new Slice(bytes, 0, (int) size());
  }

  /** Returns the stored bits as an unsigned integer. */
  default long readBits(byte[] bytes, int offset) {
    long bits = LittleEndian.getUnsigned(bytes, offset, (int) size());
    return bigEndian() ? LittleEndian.reverseBytes(bits, (int) size()) : bits;
  }

  /** An integer of {@code precision} bits whose least significant bit is at {@code bitOffset}. */
  record IntegerType(long size, boolean bigEndian, boolean signed, int bitOffset, int precision)
      implements NumericType {
    public static final IntegerType INT64 = of(8, /* signed= */ true);

    /** Returns the little-endian type of {@code size} bytes without padding. */
    public static IntegerType of(int size, boolean signed) {
      return new IntegerType(size, /* bigEndian= */ false, signed, 0, 8 * size);
    }

    /** Returns the value. An unsigned value above {@link Long#MAX_VALUE} wraps around. */
    public long readLong(byte[] bytes, int offset) {
      long leftAligned = readBits(bytes, offset) << (64 - bitOffset - precision);
      return signed ? leftAligned >> (64 - precision) : leftAligned >>> (64 - precision);
    }

    /** Like {@link #readLong}, for {@code count} values that are {@code stride} bytes apart. */
    public void readLongs(byte[] bytes, int offset, int stride, int count, long[] target) {
      long mask = signed ? -1 : -1L >>> (64 - precision);
      // The common types have their own loops, which the JIT compiler unrolls.
      if (!bigEndian && size == 2 && precision == 16) {
        for (int i = 0; i < count; i++) {
          target[i] = LittleEndian.getShort(bytes, offset + i * stride) & mask;
        }
      } else if (!bigEndian && size == 4 && precision == 32) {
        for (int i = 0; i < count; i++) {
          target[i] = LittleEndian.getInt(bytes, offset + i * stride) & mask;
        }
      } else {
        for (int i = 0; i < count; i++) {
          target[i] = readLong(bytes, offset + i * stride);
        }
      }
    }

    @Override
    public boolean fitsInFloat() {
      return size <= 2;
    }

    @Override
    public double readDouble(byte[] bytes, int offset) {
      return toDouble(readLong(bytes, offset));
    }

    /** Converts a result of {@link #readLong} to the nearest double. */
    public double toDouble(long value) {
      return signed || value >= 0 ? (double) value : 2.0 * (double) (value >>> 1 | (value & 1));
    }

    /** Formats a result of {@link #readLong} in decimal. */
    public String formatValue(long value) {
      return signed ? Long.toString(value) : Long.toUnsignedString(value);
    }

    @Override
    public String toString() {
      return (signed ? "int" : "uint") + 8 * size;
    }
  }

  /** A range of bits in a number. */
  record BitField(int bitOffset, int bitCount) {
    long extractValue(long bits) {
      return bits >>> bitOffset & ((1L << bitCount) - 1);
    }
  }

  /**
   * A binary floating-point number with an implicit leading bit, as in IEEE 754.
   *
   * @param isIeee whether the bit layout is that of a Java float or double
   */
  record FloatType(
      long size,
      boolean bigEndian,
      int signBit,
      BitField exponent,
      BitField mantissa,
      int bias,
      boolean isIeee)
      implements NumericType {
    public static final FloatType FLOAT32 =
        of(4, false, 31, new BitField(23, 8), new BitField(0, 23), 127);
    public static final FloatType FLOAT64 =
        of(8, false, 63, new BitField(52, 11), new BitField(0, 52), 1023);

    static FloatType of(
        long size, boolean bigEndian, int signBit, BitField exponent, BitField mantissa, int bias) {
      BitField ieeeExponent = size == 4 ? new BitField(23, 8) : new BitField(52, 11);
      boolean isIeee =
          (size == 4 || size == 8)
              && signBit == 8 * size - 1
              && exponent.equals(ieeeExponent)
              && mantissa.equals(new BitField(0, exponent.bitOffset))
              && bias == exponent.extractValue(-1) / 2;
      return new FloatType(size, bigEndian, signBit, exponent, mantissa, bias, isIeee);
    }

    @Override
    public boolean fitsInFloat() {
      return mantissa.bitCount <= 23 && bias <= 127 && (1L << exponent.bitCount) - 2 - bias <= 127;
    }

    @Override
    public double readDouble(byte[] bytes, int offset) {
      long bits = readBits(bytes, offset);
      if (isIeee) {
        return size == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
      }
      long biasedExponent = exponent.extractValue(bits);
      long fraction = mantissa.extractValue(bits);
      double magnitude;
      if (biasedExponent == exponent.extractValue(-1) && !isFiniteAtMaxExponent(fraction)) {
        magnitude = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
      } else {
        long significand = biasedExponent == 0 ? fraction : fraction | 1L << mantissa.bitCount;
        magnitude =
            Math.scalb(
                (double) significand, (int) Math.max(biasedExponent, 1) - bias - mantissa.bitCount);
      }
      return (bits >>> signBit & 1) == 0 ? magnitude : -magnitude;
    }

    /** FP8 E4M3 has no infinity and one NaN for each sign. FP6 and FP4 have neither. */
    private boolean isFiniteAtMaxExponent(long fraction) {
      return exponent.bitCount + mantissa.bitCount < 7
          || (exponent.bitCount == 4 && mantissa.bitCount == 3 && fraction != 7);
    }

    /** Like {@link #readDouble}, for {@code count} values that are {@code stride} bytes apart. */
    public void readDoubles(byte[] bytes, int offset, int stride, int count, double[] target) {
      if (isIeee && !bigEndian && size == 4) {
        for (int i = 0; i < count; i++) {
          target[i] = Float.intBitsToFloat(LittleEndian.getInt(bytes, offset + i * stride));
        }
      } else if (isIeee && !bigEndian) {
        for (int i = 0; i < count; i++) {
          target[i] = Double.longBitsToDouble(LittleEndian.getLong(bytes, offset + i * stride));
        }
      } else {
        for (int i = 0; i < count; i++) {
          target[i] = readDouble(bytes, offset + i * stride);
        }
      }
    }

    @Override
    public String toString() {
      return "float" + 8 * size;
    }
  }
}
