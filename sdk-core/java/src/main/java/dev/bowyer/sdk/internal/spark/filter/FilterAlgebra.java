package dev.bowyer.sdk.internal.spark.filter;

import static java.util.stream.Collectors.toCollection;

import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.Filter.Range;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Combines filters of one kind, as the sets of values that they allow. */
final class FilterAlgebra {
  private FilterAlgebra() {}

  static Filter atLeast(long min) {
    return new Filter.Integers(List.of(new Range(min, Long.MAX_VALUE)));
  }

  static Filter atMost(long max) {
    return new Filter.Integers(List.of(new Range(Long.MIN_VALUE, max)));
  }

  static Filter and(Filter left, Filter right) {
    return not(or(not(left), not(right)));
  }

  static Filter or(Filter left, Filter right) {
    if (left instanceof Filter.Strings one && right instanceof Filter.Strings other) {
      boolean negated = one.negated() || other.negated();
      Set<String> listed =
          Stream.concat(one.values().stream(), other.values().stream())
              .filter(value -> (one.allows(value) || other.allows(value)) != negated)
              .collect(toCollection(TreeSet::new));
      return new Filter.Strings(listed, negated);
    }
    return union(
        Stream.of(left, right).flatMap(side -> ((Filter.Integers) side).ranges().stream()));
  }

  static Filter not(Filter filter) {
    if (filter instanceof Filter.Strings strings) {
      return new Filter.Strings(strings.values(), !strings.negated());
    }
    List<Range> gaps = new ArrayList<>();
    long from = Long.MIN_VALUE;
    for (Range range : ((Filter.Integers) filter).ranges()) {
      if (range.min() > from) {
        gaps.add(new Range(from, range.min() - 1));
      }
      if (range.max() == Long.MAX_VALUE) {
        return new Filter.Integers(gaps);
      }
      from = range.max() + 1;
    }
    gaps.add(new Range(from, Long.MAX_VALUE));
    return new Filter.Integers(gaps);
  }

  static Filter union(Stream<Range> ranges) {
    List<Range> merged = new ArrayList<>();
    for (Range next : ranges.sorted(Comparator.comparingLong(Range::min)).toList()) {
      Range last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last != null && (next.min() <= last.max() || next.min() - 1 == last.max())) {
        merged.set(merged.size() - 1, new Range(last.min(), Math.max(last.max(), next.max())));
      } else {
        merged.add(next);
      }
    }
    return new Filter.Integers(merged);
  }
}
