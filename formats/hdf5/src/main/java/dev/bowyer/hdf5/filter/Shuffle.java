package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.file.LittleEndian.getLong;
import static dev.bowyer.hdf5.file.LittleEndian.putInt;
import static dev.bowyer.hdf5.file.LittleEndian.putLong;

import dev.bowyer.hdf5.file.Slice;

/** Inverts the byte and bit transpositions of the shuffle, bitshuffle and blosc filters. */
final class Shuffle {
  private static final long EVEN_BYTES_MASK = 0x00ff00ff00ff00ffL;
  private static final long EVEN_SHORTS_MASK = 0x0000ffff0000ffffL;
  private static final long EVEN_INTS_MASK = 0x00000000ffffffffL;

  private Shuffle() {}

  /** Reassembles elements of {@code elementSize} bytes from one plane for each byte index. */
  static void unshuffleBytes(Slice input, int elementSize, byte[] output, int outputOffset) {
    byte[] source = input.array();
    int count = input.length() / elementSize;
    int alignedCount = count & -8;
    for (int plane = 0; count > 0 && plane < elementSize; ) {
      int sourceOffset = input.offset() + plane * count;
      int planeCount =
          elementSize - plane >= 8 ? 8 : elementSize - plane >= 4 ? 4 : elementSize == 2 ? 2 : 1;
      if (planeCount == 8) {
        transposeEightPlanes(
            source, sourceOffset, count, alignedCount, output, outputOffset + plane, elementSize);
      } else if (planeCount == 4) {
        transposeFourPlanes(
            source, sourceOffset, count, alignedCount, output, outputOffset + plane, elementSize);
      } else if (planeCount == 2) {
        transposeTwoPlanes(source, sourceOffset, count, alignedCount, output, outputOffset);
      }
      for (int p = 0; p < planeCount; p++, plane++, sourceOffset += count) {
        for (int i = planeCount == 1 ? 0 : alignedCount; i < count; i++) {
          output[outputOffset + plane + i * elementSize] = source[sourceOffset + i];
        }
      }
    }
    copyTrailingBytes(input, count * elementSize, output, outputOffset);
  }

  /** Interleaves the even lanes of {@code a} and {@code b}. */
  private static long mergeEvenLanes(long a, long b, long mask, int laneBits) {
    return (a & mask) | (b & mask) << laneBits;
  }

  private static long mergeOddLanes(long a, long b, long mask, int laneBits) {
    return (a >>> laneBits & mask) | (b & ~mask);
  }

  private static void transposeTwoPlanes(
      byte[] source, int sourceOffset, int planeSize, int count, byte[] output, int outputOffset) {
    for (int i = sourceOffset; i < sourceOffset + count; i += 8, outputOffset += 16) {
      long even =
          mergeEvenLanes(getLong(source, i), getLong(source, i + planeSize), EVEN_BYTES_MASK, 8);
      long odd =
          mergeOddLanes(getLong(source, i), getLong(source, i + planeSize), EVEN_BYTES_MASK, 8);
      long low = mergeEvenLanes(even, odd, EVEN_SHORTS_MASK, 16);
      long high = mergeOddLanes(even, odd, EVEN_SHORTS_MASK, 16);
      putLong(output, outputOffset, mergeEvenLanes(low, high, EVEN_INTS_MASK, 32));
      putLong(output, outputOffset + 8, mergeOddLanes(low, high, EVEN_INTS_MASK, 32));
    }
  }

  private static void transposeFourPlanes(
      byte[] source,
      int sourceOffset,
      int planeSize,
      int count,
      byte[] output,
      int outputOffset,
      int elementSize) {
    for (int i = sourceOffset; i < sourceOffset + count; i += 8, outputOffset += 8 * elementSize) {
      long a = getLong(source, i);
      long b = getLong(source, i + planeSize);
      long c = getLong(source, i + 2 * planeSize);
      long d = getLong(source, i + 3 * planeSize);
      putAlternateElements(
          output,
          outputOffset,
          elementSize,
          mergeEvenLanes(a, b, EVEN_BYTES_MASK, 8),
          mergeEvenLanes(c, d, EVEN_BYTES_MASK, 8));
      putAlternateElements(
          output,
          outputOffset + elementSize,
          elementSize,
          mergeOddLanes(a, b, EVEN_BYTES_MASK, 8),
          mergeOddLanes(c, d, EVEN_BYTES_MASK, 8));
    }
  }

  /** Writes every other element of eight 4-byte elements, given their low and high halves. */
  private static void putAlternateElements(
      byte[] output, int outputOffset, int elementSize, long low, long high) {
    long even = mergeEvenLanes(low, high, EVEN_SHORTS_MASK, 16);
    long odd = mergeOddLanes(low, high, EVEN_SHORTS_MASK, 16);
    putInt(output, outputOffset, (int) even);
    putInt(output, outputOffset + 2 * elementSize, (int) odd);
    putInt(output, outputOffset + 4 * elementSize, (int) (even >>> 32));
    putInt(output, outputOffset + 6 * elementSize, (int) (odd >>> 32));
  }

  private static void transposeEightPlanes(
      byte[] source,
      int sourceOffset,
      int planeSize,
      int count,
      byte[] output,
      int outputOffset,
      int elementSize) {
    for (int i = sourceOffset; i < sourceOffset + count; i += 8, outputOffset += 8 * elementSize) {
      long a = getLong(source, i);
      long b = getLong(source, i + planeSize);
      long c = getLong(source, i + 2 * planeSize);
      long d = getLong(source, i + 3 * planeSize);
      long e = getLong(source, i + 4 * planeSize);
      long f = getLong(source, i + 5 * planeSize);
      long g = getLong(source, i + 6 * planeSize);
      long h = getLong(source, i + 7 * planeSize);
      putAlternateElements(
          output,
          outputOffset,
          elementSize,
          mergeEvenLanes(a, b, EVEN_BYTES_MASK, 8),
          mergeEvenLanes(c, d, EVEN_BYTES_MASK, 8),
          mergeEvenLanes(e, f, EVEN_BYTES_MASK, 8),
          mergeEvenLanes(g, h, EVEN_BYTES_MASK, 8));
      putAlternateElements(
          output,
          outputOffset + elementSize,
          elementSize,
          mergeOddLanes(a, b, EVEN_BYTES_MASK, 8),
          mergeOddLanes(c, d, EVEN_BYTES_MASK, 8),
          mergeOddLanes(e, f, EVEN_BYTES_MASK, 8),
          mergeOddLanes(g, h, EVEN_BYTES_MASK, 8));
    }
  }

  /** Writes every other element of eight 8-byte elements, given their four 2-byte parts. */
  private static void putAlternateElements(
      byte[] output, int outputOffset, int elementSize, long a, long b, long c, long d) {
    long evenLow = mergeEvenLanes(a, b, EVEN_SHORTS_MASK, 16);
    long evenHigh = mergeEvenLanes(c, d, EVEN_SHORTS_MASK, 16);
    long oddLow = mergeOddLanes(a, b, EVEN_SHORTS_MASK, 16);
    long oddHigh = mergeOddLanes(c, d, EVEN_SHORTS_MASK, 16);
    putLong(output, outputOffset, mergeEvenLanes(evenLow, evenHigh, EVEN_INTS_MASK, 32));
    putLong(
        output,
        outputOffset + 2 * elementSize,
        mergeEvenLanes(oddLow, oddHigh, EVEN_INTS_MASK, 32));
    putLong(
        output,
        outputOffset + 4 * elementSize,
        mergeOddLanes(evenLow, evenHigh, EVEN_INTS_MASK, 32));
    putLong(
        output, outputOffset + 6 * elementSize, mergeOddLanes(oddLow, oddHigh, EVEN_INTS_MASK, 32));
  }

  /** Reassembles elements in groups of eight from one plane for each bit index. */
  static void unshuffleBits(Slice input, int elementSize, byte[] output, int outputOffset) {
    byte[] source = input.array();
    int groupCount = input.length() / elementSize / 8;
    for (int b = 0; groupCount > 0 && b < elementSize; b++) {
      int sourceOffset = input.offset() + 8 * b * groupCount;
      for (int group = 0; group < groupCount; group++) {
        long bitMatrix = 0;
        for (int bit = 0; bit < 8; bit++) {
          bitMatrix |= (source[sourceOffset + bit * groupCount + group] & 0xffL) << (8 * bit);
        }
        bitMatrix = swapBits(bitMatrix, 0x00aa00aa00aa00aaL, 7);
        bitMatrix = swapBits(bitMatrix, 0x0000cccc0000ccccL, 14);
        bitMatrix = swapBits(bitMatrix, 0x00000000f0f0f0f0L, 28);
        for (int i = 0; i < 8; i++) {
          output[outputOffset + (8 * group + i) * elementSize + b] = (byte) (bitMatrix >>> (8 * i));
        }
      }
    }
    copyTrailingBytes(input, 8 * groupCount * elementSize, output, outputOffset);
  }

  /** Swaps the bits in {@code mask} with the bits that are {@code distance} positions higher. */
  private static long swapBits(long bits, long mask, int distance) {
    long difference = (bits ^ bits >>> distance) & mask;
    return bits ^ difference ^ difference << distance;
  }

  private static void copyTrailingBytes(Slice input, int start, byte[] output, int outputOffset) {
    System.arraycopy(
        input.array(),
        input.offset() + start,
        output,
        outputOffset + start,
        input.length() - start);
  }
}
