package dev.bowyer.sdk;

import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The values of one column that a query can still use. Null is never among them.
 *
 * <p>A task may drop rows with other values, and need not: Spark checks each row again.
 */
public sealed interface Filter extends Serializable {
  /**
   * For integer, date (days), timestamp and interval (microseconds) columns.
   *
   * @param ranges ascending and disjoint; empty if no value is allowed
   */
  record Integers(List<Range> ranges) implements Filter {
    /** Returns whether the query can use this value. */
    public boolean allows(long value) {
      int index = findFirstRangeEndingFrom(value);
      return index < ranges.size() && ranges.get(index).min() <= value;
    }

    /** Returns the minimum allowed value that is at least {@code value}, to skip ahead to it. */
    public OptionalLong firstFrom(long value) {
      int index = findFirstRangeEndingFrom(value);
      return index < ranges.size()
          ? OptionalLong.of(Math.max(value, ranges.get(index).min()))
          : OptionalLong.empty();
    }

    private int findFirstRangeEndingFrom(long value) {
      int low = 0;
      int high = ranges.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (ranges.get(middle).max() < value) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return low;
    }
  }

  /**
   * For string columns.
   *
   * @param values the values to keep or, if {@code negated}, the only ones to drop
   * @param negated whether {@code values} lists what to drop
   */
  record Strings(Set<String> values, boolean negated) implements Filter {
    /** Returns whether the query can use this value. */
    public boolean allows(String value) {
      return values.contains(value) != negated;
    }
  }

  /**
   * A range of integers.
   *
   * @param min the minimum, inclusive
   * @param max the maximum, inclusive
   */
  record Range(long min, long max) implements Serializable {}
}
