package dev.bowyer.sdk.internal.spark.aggregate;

/** Assigns ids to longs in order of first occurrence, without boxing them. */
final class LongIndex {
  private long[] keys = new long[1024];

  /** One more than each slot's id, or 0 if it is free. */
  private int[] ids = new int[1024];

  private int size;

  int size() {
    return size;
  }

  int getId(long key) {
    int slot = findSlot(key);
    return ids[slot] != 0 ? ids[slot] - 1 : add(slot, key);
  }

  private int findSlot(long key) {
    int mask = keys.length - 1;
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (keys[slot] != key && ids[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int add(int slot, long key) {
    keys[slot] = key;
    ids[slot] = ++size;
    // A sparse table makes the first probe hit, so the branch is predictable.
    if (size > keys.length / 8) {
      long[] oldKeys = keys;
      int[] oldIds = ids;
      keys = new long[2 * oldKeys.length];
      ids = new int[keys.length];
      for (int old = 0; old < oldKeys.length; old++) {
        if (oldIds[old] != 0) {
          int moved = findSlot(oldKeys[old]);
          keys[moved] = oldKeys[old];
          ids[moved] = oldIds[old];
        }
      }
    }
    return size - 1;
  }
}
