package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.createChecksumError;
import static dev.bowyer.hdf5.filter.FilterErrors.createError;

import dev.bowyer.hdf5.file.LittleEndian;
import dev.bowyer.hdf5.file.Slice;

/** The filter that appends a Fletcher-32 checksum to a chunk. */
final class Fletcher32 {
  private Fletcher32() {}

  /** Verifies the checksum, and returns the bytes that precede it. */
  static Slice verifyChecksum(Slice input) {
    if (input.length() < 4) {
      throw createError("input size", input.length(), "at least the 4 bytes of the checksum");
    }
    Slice content = input.withLength(input.length() - 4);
    int stored = LittleEndian.getInt(input.array(), content.getEndOffset());
    int computed = computeChecksum(content);
    // HDF5 before 1.6.3 swapped the bytes of each 16-bit half.
    if (stored != computed && stored != Integer.rotateLeft(Integer.reverseBytes(computed), 16)) {
      throw createChecksumError(stored, computed);
    }
    return content;
  }

  private static int computeChecksum(Slice content) {
    byte[] bytes = content.array();
    long lowSum = 0;
    long highSum = 0;
    int offset = content.offset();
    int wordsEnd = offset + (content.length() & -2);
    while (offset < wordsEnd) {
      for (int blockEnd = offset + Math.min(1 << 20, wordsEnd - offset);
          offset < blockEnd;
          offset += 2) {
        lowSum += Short.reverseBytes(LittleEndian.getShort(bytes, offset)) & 0xffff;
        highSum += lowSum;
      }
      lowSum = reduceSum(lowSum);
      highSum = reduceSum(highSum);
    }
    if (offset < content.getEndOffset()) {
      lowSum += (bytes[offset] & 0xff) << 8;
      highSum += lowSum;
    }
    return (int) (reduceSum(highSum) << 16 | reduceSum(lowSum));
  }

  /** Reduces a sum to 16 bits in ones' complement arithmetic. */
  private static long reduceSum(long sum) {
    return sum == 0 ? 0 : (sum - 1) % 0xffff + 1;
  }
}
