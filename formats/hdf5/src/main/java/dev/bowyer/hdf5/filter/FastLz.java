package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.createError;
import static dev.bowyer.hdf5.filter.FilterErrors.createOverflowError;

import dev.bowyer.hdf5.file.Slice;
import java.nio.ByteBuffer;

/**
 * Decompresses LZF, and BloscLZ, which extends it with longer match lengths and distances. The LZF
 * library in Spark needs the exact output size, which is unknown if another filter preceded LZF.
 */
final class FastLz {
  private static final int MAX_SHORT_DISTANCE = 8191;

  private FastLz() {}

  /** Decompresses into at most {@code capacity} bytes, and returns the decompressed size. */
  static int decompress(Slice input, byte[] output, int start, int capacity, boolean isBloscLz) {
    ByteBuffer source = input.asByteBuffer();
    int position = start;
    while (source.hasRemaining()) {
      int control = source.get() & (isBloscLz && position == start ? 0x1f : 0xff);
      int remaining = start + capacity - position;
      if (control < 32) {
        int literalLength = control + 1;
        if (literalLength > remaining) {
          throw createOverflowError(capacity);
        }
        source.get(output, position, literalLength);
        position += literalLength;
        continue;
      }
      long matchLength = (control >> 5) + 2L;
      for (boolean hasLengthByte = matchLength == 9; hasLengthByte; ) {
        int lengthByte = source.get() & 0xff;
        matchLength += lengthByte;
        hasLengthByte = isBloscLz && lengthByte == 0xff;
      }
      int distance = (control & 0x1f) << 8 | (source.get() & 0xff);
      if (isBloscLz && distance == MAX_SHORT_DISTANCE) {
        distance += source.getShort() & 0xffff;
      }
      if (matchLength > remaining) {
        throw createOverflowError(capacity);
      }
      int matchStart = position - distance - 1;
      if (matchStart < start) {
        throw createError("match distance", distance + 1, "at most " + (position - start));
      }
      // A match may overlap its own output. Each iteration doubles the length that can be copied.
      for (int end = position + (int) matchLength; position < end; ) {
        int count = Math.min(position - matchStart, end - position);
        System.arraycopy(output, matchStart, output, position, count);
        position += count;
      }
    }
    return position - start;
  }
}
