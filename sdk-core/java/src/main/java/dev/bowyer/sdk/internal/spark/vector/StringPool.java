package dev.bowyer.sdk.internal.spark.vector;

import java.nio.ByteOrder;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.ByteArrayMethods;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One {@link UTF8String} for each distinct value of a column. Creating one writes volatile fields,
 * whose memory fences cost more than a dozen numeric columns; finding one here costs a fraction.
 */
final class StringPool {
  static final int CAPACITY = 2048;

  /** The index of a string that is too long, or that the full pool cannot hold. */
  static final int ABSENT = -1;

  /** Strings are read a long at a time. */
  static final boolean IS_SUPPORTED = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  private static final int MAX_LENGTH = 128;

  /** The first and last eight bytes, with the length, identify a string of up to this many. */
  private static final int MAX_SHORT_LENGTH = 2 * Long.BYTES;

  /** By a string's length, which of the eight bytes at its start are its own. */
  private static final long[] MASKS = {
    0, 0xFF, 0xFFFF, 0xFF_FFFF, -1L >>> 32, -1L >>> 24, -1L >>> 16, -1L >>> 8, -1
  };

  private record Entry(long head, long tail, int length, int hash, int index) {}

  private final UTF8String[] strings = new UTF8String[CAPACITY];
  private @Nullable Entry[] slots = new Entry[256];
  private int size;

  /** Returns how many strings it holds. */
  int size() {
    return size;
  }

  UTF8String get(int index) {
    return strings[index];
  }

  /**
   * Finds or adds each row's string, and stores its index.
   *
   * @param offsets the address of the rows' offsets
   * @param text the address of their bytes, of which eight can be read from the start of any row
   */
  void findIndices(long offsets, long text, int rowCount, int[] indices) {
    for (int row = 0; row < rowCount; row++) {
      int start = Platform.getInt(null, offsets + 4L * row);
      int length = Platform.getInt(null, offsets + 4L * row + 4) - start;
      long address = text + start;
      // No branch may depend on a short length, which the processor cannot predict.
      int last = (length - Long.BYTES) & ~((length - Long.BYTES) >> 31);
      long mask = MASKS[length - last];
      long head = Platform.getLong(null, address) & mask;
      long tail = Platform.getLong(null, address + last) & mask;
      long middle = length > MAX_SHORT_LENGTH ? Platform.getLong(null, address + last / 2) : 0;
      int hash = (int) (((head + middle + Long.rotateLeft(tail, 29)) * 0x9E3779B97F4A7C15L) >>> 48);
      Entry entry = slots[hash & (slots.length - 1)];
      indices[row] =
          entry != null && matches(entry, head, tail, address, length)
              ? entry.index()
              : findOrAdd(hash, head, tail, address, length);
    }
  }

  private int findOrAdd(int hash, long head, long tail, long address, int length) {
    // The probe limit bounds the cost of strings that differ only in bytes that are not hashed.
    for (int probe = 0; probe < 8; probe++) {
      int slot = (hash + probe) & (slots.length - 1);
      Entry entry = slots[slot];
      if (entry == null) {
        if (size == CAPACITY || length > MAX_LENGTH) {
          break;
        }
        strings[size] = UTF8String.fromAddress(null, address, length).copy();
        slots[slot] = new Entry(head, tail, length, hash, size);
        if (++size > slots.length / 8) {
          grow();
        }
        return size - 1;
      } else if (matches(entry, head, tail, address, length)) {
        return entry.index();
      }
    }
    return ABSENT;
  }

  private boolean matches(Entry entry, long head, long tail, long address, int length) {
    return entry.head() == head
        && entry.tail() == tail
        && entry.length() == length
        && (length <= MAX_SHORT_LENGTH || hasEqualBytes(strings[entry.index()], address));
  }

  private static boolean hasEqualBytes(UTF8String known, long address) {
    return ByteArrayMethods.arrayEquals(
        known.getBaseObject(), known.getBaseOffset(), null, address, known.numBytes());
  }

  private void grow() {
    @Nullable Entry[] old = slots;
    slots = new Entry[4 * old.length];
    for (Entry entry : old) {
      if (entry != null) {
        int slot = entry.hash() & (slots.length - 1);
        while (slots[slot] != null) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
      }
    }
  }
}
