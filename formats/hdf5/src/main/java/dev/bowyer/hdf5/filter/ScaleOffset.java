package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.checkChunkSize;
import static dev.bowyer.hdf5.filter.FilterErrors.checkRange;
import static dev.bowyer.hdf5.filter.FilterErrors.createError;

import dev.bowyer.hdf5.file.FilterSpec;
import dev.bowyer.hdf5.file.LittleEndian;
import dev.bowyer.hdf5.file.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The filter that bit-packs each number as its difference from the minimum of the chunk. */
final class ScaleOffset {
  private static final int HEADER_SIZE = 21;
  private static final int DECIMAL_SCALE_TYPE = 0;

  private ScaleOffset() {}

  static Slice decodeChunk(FilterSpec spec, Slice input, ScratchBuffer target, int chunkSize) {
    int scaleType = spec.getParameter(0);
    int scaleFactor = spec.getParameter(1);
    int elementCount = spec.getParameter(2);
    boolean isFloat = spec.getParameter(3) == 1;
    int elementSize = spec.getParameter(4);
    boolean bigEndian = spec.getParameter(6) == 1;
    boolean hasFillValue = spec.getParameter(7) == 1;
    long fillValue = (spec.getParameter(8) & 0xffffffffL) | (long) spec.getParameter(9) << 32;
    checkRange("element size parameter", elementSize, 1, 8);
    checkChunkSize(elementCount, elementSize, chunkSize);
    if (isFloat && elementSize % 4 != 0) {
      throw createError("floating-point element size parameter", elementSize, "4 or 8");
    }
    if (isFloat && scaleType != DECIMAL_SCALE_TYPE) {
      throw createError("floating-point scale type parameter", scaleType, "0 (decimal)");
    }
    if (!isFloat && scaleFactor == 8 * elementSize) {
      return input;
    }
    ByteBuffer source = input.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    int bitCount = source.getInt();
    int minimumSize = Math.min(8, source.get() & 0xff);
    long minimum = source.getLong() & (-1L >>> (64 - 8 * minimumSize));
    source.position(HEADER_SIZE);
    checkRange(
        "bits per value in chunk header",
        bitCount,
        0,
        Math.min(8L * elementSize, 8L * source.remaining() / elementCount));
    BitReader packedValues = new BitReader(source);
    double scale = Math.pow(10, scaleFactor);
    // Each value is written as 8 bytes, and the next value overwrites the excess bytes.
    byte[] output = target.reserve(chunkSize + 8L);
    for (int offset = 0; offset < chunkSize; offset += elementSize) {
      long value = packedValues.readBits(bitCount);
      if (bitCount == 8 * elementSize) {
        value = LittleEndian.reverseBytes(value, elementSize);
      } else if (hasFillValue && value == (1L << bitCount) - 1) {
        value = fillValue;
      } else if (!isFloat) {
        value += minimum;
      } else if (elementSize == 4) {
        value =
            Float.floatToRawIntBits(
                (float) value / (float) scale + Float.intBitsToFloat((int) minimum));
      } else {
        value =
            Double.doubleToRawLongBits((double) value / scale + Double.longBitsToDouble(minimum));
      }
      LittleEndian.putLong(
          output, offset, bigEndian ? LittleEndian.reverseBytes(value, elementSize) : value);
    }
    return new Slice(output, 0, chunkSize);
  }
}
