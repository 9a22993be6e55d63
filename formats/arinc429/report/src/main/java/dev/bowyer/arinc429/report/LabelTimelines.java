package dev.bowyer.arinc429.report;

import dev.bowyer.arinc429.report.Timeline.Bucket;
import dev.bowyer.arinc429.report.Timeline.Gap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The buckets of one label on one bus in one file, as a whole and by SDI. */
final class LabelTimelines {
  private final SortedMap<Long, Bucket> buckets = new TreeMap<>();
  private final Map<Byte, SortedMap<Long, Bucket>> bucketsBySdi = new TreeMap<>();

  /** Adds a bucket. {@code sdi} is null for words with a parity error, whose SDI can be wrong. */
  void addBucket(@Nullable Byte sdi, long index, Bucket bucket) {
    buckets.merge(index, bucket, Bucket::merge);
    if (sdi != null) {
      bucketsBySdi.computeIfAbsent(sdi, key -> new TreeMap<>()).merge(index, bucket, Bucket::merge);
    }
  }

  boolean hasSeveralSdis() {
    return bucketsBySdi.size() > 1;
  }

  Timeline createTimeline() {
    return new Timeline(buckets.values());
  }

  Map<Byte, Timeline> createTimelinesBySdi() {
    Map<Byte, Timeline> timelines = new TreeMap<>();
    bucketsBySdi.forEach((sdi, each) -> timelines.put(sdi, new Timeline(each.values())));
    return timelines;
  }

  /**
   * Returns whether the SDIs behave like separate sources. While a source is silent, the other
   * sources keep their rate. If the SDI bits are data, the other values make up for the absent one.
   * The majority of the gaps decides.
   */
  boolean hasIndependentSdis(Extent fileTimes, long minGapLength) {
    Timeline label = createTimeline();
    int voteSum = 0;
    for (Timeline sdi : createTimelinesBySdi().values()) {
      List<Gap> gaps = sdi.findLongGaps(fileTimes, minGapLength);
      double activeLength =
          Math.max(1, fileTimes.getLength() - gaps.stream().mapToLong(Gap::getLength).sum());
      double countInGaps = gaps.stream().mapToDouble(label::estimateWordCount).sum();
      double ownRate = sdi.getWordCount() / activeLength;
      double otherRate = (label.getWordCount() - sdi.getWordCount() - countInGaps) / activeLength;
      for (Gap gap : gaps) {
        double rate = label.estimateWordCount(gap) / gap.getLength();
        if (rate > otherRate + ownRate / 2) {
          voteSum--;
        } else if (rate > otherRate / 2 && otherRate * gap.getLength() >= 1) {
          // Otherwise no other SDI was active, which is no evidence.
          voteSum++;
        }
      }
    }
    return voteSum > 0;
  }
}
