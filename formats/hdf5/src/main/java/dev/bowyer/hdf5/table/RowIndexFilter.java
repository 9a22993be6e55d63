package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.sdk.Filter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The indices on the first row axis that the pushed filter selects. */
record RowIndexFilter(Filter.Integers indices) {
  static RowIndexFilter of(@Nullable Filter filter) {
    return new RowIndexFilter(
        filter instanceof Filter.Integers integers
            ? integers
            : new Filter.Integers(List.of(new Filter.Range(0, Long.MAX_VALUE))));
  }

  /** Returns the first selected index at or after {@code index}, or {@link Long#MAX_VALUE}. */
  long findNextIndex(long index) {
    return indices.firstFrom(index).orElse(Long.MAX_VALUE);
  }

  /** Returns the non-empty ranges of {@code rows} that are selected. */
  List<Hyperslab> selectRanges(Hyperslab rows) {
    return indices.ranges().stream()
        .map(range ->
            rows.restrictFirstAxis(
                Math.min(range.min(), SizeMath.MAX_SIZE),
                Math.max(-1, Math.min(range.max(), SizeMath.MAX_SIZE)) + 1))
        .filter(range -> range.getElementCount() > 0)
        .toList();
  }
}
