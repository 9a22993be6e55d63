package dev.bowyer.hdf5.filter;

import java.nio.ByteBuffer;

/** Reads bit fields of up to 64 bits, most significant bit first. */
final class BitReader {
  private final ByteBuffer input;
  private long buffer;
  private int bufferedBitCount;

  BitReader(ByteBuffer input) {
    this.input = input;
  }

  long readBits(int bitCount) {
    if (bitCount > 32) {
      return readBits(bitCount - 32) << 32 | readBits(32);
    }
    for (; bufferedBitCount < bitCount; bufferedBitCount += 8) {
      buffer = buffer << 8 | (input.get() & 0xff);
    }
    bufferedBitCount -= bitCount;
    return buffer >>> bufferedBitCount & ((1L << bitCount) - 1);
  }
}
