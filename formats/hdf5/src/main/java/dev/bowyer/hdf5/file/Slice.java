package dev.bowyer.hdf5.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A view of a range of a byte array. It does not own the array. */
@SuppressWarnings("ArrayRecordComponent")
public record Slice(byte[] array, int offset, int length) {
  public static final Slice EMPTY = new Slice(new byte[0], 0, 0);

  public static Slice of(byte[] array) {
    return new Slice(array, 0, array.length);
  }

  public int getEndOffset() {
    return offset + length;
  }

  public Slice withLength(int newLength) {
    return new Slice(array, offset, newLength);
  }

  /** Returns the bytes before the first null byte, or all bytes if there is none. */
  Slice truncateAtNull() {
    int count = 0;
    while (count < length && array[offset + count] != 0) {
      count++;
    }
    return withLength(count);
  }

  /** Returns a big-endian view whose position 0 is the first byte. */
  public ByteBuffer asByteBuffer() {
    return ByteBuffer.wrap(array).slice(offset, length);
  }

  public byte[] toByteArray() {
    return Arrays.copyOfRange(array, offset, getEndOffset());
  }

  public String decodeUtf8() {
    return new String(array, offset, length, UTF_8);
  }
}
