package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.internal.columns.Bytes;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.CRC32;

/**
 * Computes the CRC-32 of short ranges eight bytes at a time. The JDK's implementation is faster for
 * long ranges, but processes up to 30 bytes of each range one at a time.
 */
public final class Crc32 {
  private static final int POLYNOMIAL = 0xEDB8_8320;
  private static final int MAX_SHORT_LENGTH = 128;

  /** At {@code 256 * n + value}, the state after the byte {@code value} and {@code n} zeros. */
  private static final int[] TABLE = new int[Long.BYTES * 256];

  /** At {@code n}, the state after {@code n} zeros, from the initial state. */
  private static final int[] INITIAL_STATES = new int[Long.BYTES + 1];

  static {
    for (int i = 0; i < TABLE.length; i++) {
      TABLE[i] = appendZeroByte(i < 256 ? i : TABLE[i - 256]);
    }
    for (int i = 0; i < INITIAL_STATES.length; i++) {
      INITIAL_STATES[i] = i == 0 ? -1 : appendZeroByte(INITIAL_STATES[i - 1]);
    }
  }

  private Crc32() {}

  public static int compute(ByteBuffer bytes, int index, int length) {
    Objects.checkFromIndexSize(index, length, bytes.limit());
    if (length < Long.BYTES || length > MAX_SHORT_LENGTH || !bytes.hasArray()) {
      CRC32 crc = new CRC32();
      crc.update(bytes.slice(index, length));
      return (int) crc.getValue();
    }
    return computeShort(bytes.array(), bytes.arrayOffset() + index, length);
  }

  private static int computeShort(byte[] bytes, int index, int length) {
    // Leading zeros do not change a zero state, so the incomplete word comes first, without a loop.
    int headLength = ((length - 1) & (Long.BYTES - 1)) + 1;
    long head = Bytes.getLong(bytes, index) << (Long.SIZE - Byte.SIZE * headLength);
    int state = INITIAL_STATES[headLength] ^ reduceWord(head);
    for (int remaining = length - headLength; remaining != 0; remaining -= Long.BYTES) {
      long word = Bytes.getLong(bytes, index + length - remaining);
      state = reduceWord(word ^ Integer.toUnsignedLong(state));
    }
    return ~state;
  }

  /** Returns the state after the eight bytes of {@code word}, from a zero state. */
  private static int reduceWord(long word) {
    int low = (int) word;
    int high = (int) (word >>> 32);
    return (TABLE[3 * 256 + (high & 255)] ^ TABLE[2 * 256 + (high >>> 8 & 255)])
        ^ (TABLE[256 + (high >>> 16 & 255)] ^ TABLE[high >>> 24])
        ^ (TABLE[7 * 256 + (low & 255)] ^ TABLE[6 * 256 + (low >>> 8 & 255)])
        ^ (TABLE[5 * 256 + (low >>> 16 & 255)] ^ TABLE[4 * 256 + (low >>> 24)]);
  }

  private static int appendZeroByte(int state) {
    int result = state;
    for (int bit = 0; bit < Byte.SIZE; bit++) {
      result = (result >>> 1) ^ (-(result & 1) & POLYNOMIAL);
    }
    return result;
  }
}
