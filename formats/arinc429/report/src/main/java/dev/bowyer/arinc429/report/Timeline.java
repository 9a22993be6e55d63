package dev.bowyer.arinc429.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** The times of one label, or of one SDI of it, in one file. Times are in microseconds. */
final class Timeline {
  /** A gap is a drop-out if it is longer than this many periods. */
  static final int THRESHOLD_PERIOD_COUNT = 5;

  private static final int MIN_GAP_COUNT = 4;

  /** A recorder interleaves its channels, so they start and end up to a second apart in a file. */
  private static final long FILE_BOUNDARY_TOLERANCE_MICROS = 1_000_000;

  /** The words in a short time range, and the position of the last of them on the {@link Axis}. */
  record Bucket(Extent times, long lastPosition) {
    Bucket merge(Bucket other) {
      return new Bucket(
          times.merge(other.times),
          times.last() < other.times.last() ? other.lastPosition : lastPosition);
    }
  }

  /** A time range without words, which starts at {@code position} on the {@link Axis}. */
  record Gap(long from, long to, long position, long period) {
    long getLength() {
      return to - from;
    }
  }

  private final List<Bucket> buckets;
  private final long[] firstTimes;

  /** For each index, the number of words in the buckets before it. */
  private final long[] cumulativeCounts;

  /** Creates a timeline of disjoint {@code buckets}, which are in time order. */
  Timeline(Collection<Bucket> buckets) {
    this.buckets = List.copyOf(buckets);
    firstTimes = buckets.stream().mapToLong(bucket -> bucket.times().first()).toArray();
    cumulativeCounts = new long[buckets.size() + 1];
    for (int i = 0; i < buckets.size(); i++) {
      cumulativeCounts[i + 1] = cumulativeCounts[i] + getTimes(i).count();
    }
  }

  long getWordCount() {
    return cumulativeCounts[buckets.size()];
  }

  /** Estimates the number of words strictly inside {@code gap}, which is of another timeline. */
  double estimateWordCount(Gap gap) {
    return estimateCountUpTo(gap.to() - 1) - estimateCountUpTo(gap.from());
  }

  /** Returns the gaps that are much longer than the period, and longer than {@code minLength}. */
  List<Gap> findLongGaps(Extent fileTimes, long minLength) {
    List<Gap> gaps = new ArrayList<>();
    if (buckets.size() <= MIN_GAP_COUNT) {
      return gaps;
    }
    long period = estimatePeriod();
    long threshold = Math.max(THRESHOLD_PERIOD_COUNT * period, minLength);
    for (int i = 0; i <= buckets.size(); i++) {
      long from = i == 0 ? fileTimes.first() : getTimes(i - 1).last();
      long to = i == buckets.size() ? fileTimes.last() : getTimes(i).first();
      boolean atFileBoundary = i == 0 || i == buckets.size();
      if (to - from > threshold + (atFileBoundary ? FILE_BOUNDARY_TOLERANCE_MICROS : 0)) {
        Bucket nearest = buckets.get(Math.max(0, i - 1));
        gaps.add(new Gap(from, to, nearest.lastPosition() + from - nearest.times().last(), period));
      }
    }
    return gaps;
  }

  private Extent getTimes(int bucketIndex) {
    return buckets.get(bucketIndex).times();
  }

  /** Assumes that the words of a bucket are evenly spaced. */
  private double estimateCountUpTo(long time) {
    int searchResult = Arrays.binarySearch(firstTimes, time);
    int index = searchResult >= 0 ? searchResult : -searchResult - 2;
    if (index < 0) {
      return 0;
    }
    Extent times = getTimes(index);
    double fraction =
        time >= times.last() ? 1 : (double) (time - times.first()) / times.getLength();
    return cumulativeCounts[index] + 1 + fraction * (times.count() - 1);
  }

  private long estimatePeriod() {
    long[] sortedGaps =
        IntStream.range(1, buckets.size())
            .mapToLong(i -> getTimes(i).first() - getTimes(i - 1).last())
            .sorted()
            .toArray();
    long duration = getTimes(buckets.size() - 1).last() - getTimes(0).first();
    // The 90th percentile, not the median: a label with several transmitters also has short gaps.
    long typicalGap = sortedGaps[(sortedGaps.length - 1) * 9 / 10];
    long[] longGaps =
        Arrays.stream(sortedGaps)
            .filter(gap -> gap > THRESHOLD_PERIOD_COUNT * typicalGap)
            .toArray();
    if (longGaps.length == 0) {
      return typicalGap;
    }
    // Long gaps of similar length that make up most of the duration separate bursts.
    long medianLongGap = longGaps[(longGaps.length - 1) / 2];
    long[] similarGaps =
        Arrays.stream(longGaps)
            .filter(gap -> Math.abs(gap - medianLongGap) < medianLongGap / 4)
            .toArray();
    return similarGaps.length > 1 && Arrays.stream(similarGaps).sum() > duration / 2
        ? medianLongGap
        : typicalGap;
  }
}
