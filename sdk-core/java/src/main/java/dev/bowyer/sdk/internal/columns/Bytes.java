package dev.bowyer.sdk.internal.columns;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/** Reads and writes eight bytes at a time, in little-endian order, and validates UTF-8. */
public final class Bytes {
  private static final VarHandle ARRAY_LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private Bytes() {}

  /** Returns the little-endian value at {@code index}, whatever the order of {@code buffer} is. */
  static long getLong(ByteBuffer buffer, int index) {
    long value = buffer.getLong(index);
    return buffer.order() == LITTLE_ENDIAN ? value : Long.reverseBytes(value);
  }

  public static long getLong(byte[] array, int index) {
    return (long) ARRAY_LONGS.get(array, index);
  }

  static void putLong(byte[] array, int index, long value) {
    ARRAY_LONGS.set(array, index, value);
  }

  /** Accepts what a {@code CharsetDecoder} accepts, without allocating the decoded characters. */
  static boolean isUtf8(ByteBuffer buffer, int start, int length) {
    int end = start + length;
    int index = start;
    while (index < end) {
      int lead = Byte.toUnsignedInt(buffer.get(index++));
      if (lead < 0x80) {
        continue;
      }
      int continuationCount = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
      if (lead < 0xC2 || lead > 0xF4 || end - index < continuationCount) {
        return false;
      }
      // The second byte's range excludes overlong forms, surrogates and values above U+10FFFF.
      int min = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
      int max = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
      for (int i = 0; i < continuationCount; i++) {
        int next = Byte.toUnsignedInt(buffer.get(index++));
        if (next < min || next > max) {
          return false;
        }
        min = 0x80;
        max = 0xBF;
      }
    }
    return true;
  }
}
