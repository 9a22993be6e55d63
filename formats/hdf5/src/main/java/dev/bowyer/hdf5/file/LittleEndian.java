package dev.bowyer.hdf5.file;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes little-endian integers in byte arrays. */
public final class LittleEndian {
  private static final VarHandle SHORT = createView(short[].class);
  private static final VarHandle INT = createView(int[].class);
  private static final VarHandle LONG = createView(long[].class);

  private LittleEndian() {}

  private static VarHandle createView(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  public static short getShort(byte[] bytes, int offset) {
    return (short) SHORT.get(bytes, offset);
  }

  public static int getInt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static long getLong(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  /** Reads an unsigned integer of up to eight bytes. */
  public static long getUnsigned(byte[] bytes, int offset, int size) {
    return switch (size) {
      case 1 -> bytes[offset] & 0xffL;
      case 2 -> getShort(bytes, offset) & 0xffffL;
      case 4 -> getInt(bytes, offset) & 0xffffffffL;
      case 8 -> getLong(bytes, offset);
      default -> {
        long value = 0;
        for (int i = size - 1; i >= 0; i--) {
          value = value << 8 | (bytes[offset + i] & 0xff);
        }
        yield value;
      }
    };
  }

  public static void putInt(byte[] bytes, int offset, int value) {
    INT.set(bytes, offset, value);
  }

  public static void putLong(byte[] bytes, int offset, long value) {
    LONG.set(bytes, offset, value);
  }

  /** Reverses the order of the low {@code size} bytes. */
  public static long reverseBytes(long value, int size) {
    return Long.reverseBytes(value) >>> (64 - 8 * size);
  }
}
