package dev.bowyer.hdf5.file;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** A least-recently-used cache of file structures by address, bounded by their total weight. */
final class LruCache<T> {
  /** Eviction keeps this many entries even if they exceed {@code maxWeight}. */
  private static final int MIN_ENTRY_COUNT = 3;

  private final Map<Long, T> entries = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final long maxWeight;
  private final ToLongFunction<T> weigher;
  private long totalWeight;

  LruCache(long maxWeight, ToLongFunction<T> weigher) {
    this.maxWeight = maxWeight;
    this.weigher = weigher;
  }

  /** Creates a cache for the blocks of one index. Read them through {@link Cursor#duplicateAt}. */
  static LruCache<Cursor> createBlockCache() {
    return new LruCache<>(256 << 10, block -> block.size() + 128L);
  }

  T getOrLoad(long address, Supplier<T> loader) {
    T entry = entries.get(address);
    if (entry == null) {
      entry = loader.get();
      totalWeight += weigher.applyAsLong(entry);
      Iterator<T> eldestFirst = entries.values().iterator();
      while (totalWeight > maxWeight && entries.size() > MIN_ENTRY_COUNT) {
        totalWeight -= weigher.applyAsLong(eldestFirst.next());
        eldestFirst.remove();
      }
      entries.put(address, entry);
    }
    return entry;
  }
}
