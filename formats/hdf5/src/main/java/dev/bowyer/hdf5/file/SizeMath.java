package dev.bowyer.hdf5.file;

import java.util.Arrays;

/** Arithmetic on untrusted sizes. Sums and products saturate at {@link #MAX_SIZE}. */
public final class SizeMath {
  /** Exceeds every limit of the reader, and is small enough that a sum cannot overflow. */
  public static final long MAX_SIZE = 1L << 61;

  private SizeMath() {}

  public static long multiply(long a, long b) {
    return b != 0 && a > MAX_SIZE / b ? MAX_SIZE : a * b;
  }

  public static long add(long a, long b) {
    return Math.min(MAX_SIZE, a + b);
  }

  public static long multiplyAll(long[] values) {
    return Arrays.stream(values).reduce(1, SizeMath::multiply);
  }

  /** Equivalent to {@code Math.ceilDiv}, which needs Java 18. */
  public static long ceilDiv(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }

  static int log2(long value) {
    return 63 - Long.numberOfLeadingZeros(value | 1);
  }

  /** Returns the size in bytes of an HDF5 field that holds values up to {@code maxValue}. */
  static int getFieldSize(long maxValue) {
    return log2(maxValue) / 8 + 1;
  }
}
