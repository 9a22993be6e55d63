package dev.bowyer.arinc429.report;

import dev.bowyer.arinc429.report.IcdDefinitions.SdiUsage;
import dev.bowyer.arinc429.report.WordBuckets.FileLabel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the long gaps in each label, or in each SDI of it, and merges those that coincide. */
final class DropoutDetector {
  /** The number of preceding drop-outs that a new one may be merged into. */
  private static final int MERGE_WINDOW_SIZE = 16;

  /**
   * A range of the axis in which some labels were not received on {@code bus}.
   *
   * @param sdisByLabel the absent SDIs of each label. The set is empty if the whole label was
   *     absent
   */
  record Dropout(
      String file,
      BusId bus,
      SortedMap<String, Set<Byte>> sdisByLabel,
      long from,
      long to,
      long maxPeriod) {
    long getLength() {
      return to - from;
    }

    private boolean canMerge(Dropout other) {
      long tolerance = 2 * Math.max(maxPeriod, other.maxPeriod);
      return bus.equals(other.bus)
          && file.equals(other.file)
          && Math.max(from, other.from) < Math.min(to, other.to)
          && Math.max(Math.abs(from - other.from), Math.abs(to - other.to)) <= tolerance;
    }

    private Dropout merge(Dropout other) {
      other.sdisByLabel.forEach(
          (label, sdis) -> sdisByLabel.computeIfAbsent(label, key -> new TreeSet<>()).addAll(sdis));
      long period = Math.max(maxPeriod, other.maxPeriod);
      return new Dropout(
          file, bus, sdisByLabel, Math.max(from, other.from), Math.min(to, other.to), period);
    }
  }

  /** In microseconds. A shorter gap may be missed. */
  final long minGapLength;

  final List<Dropout> dropouts = new ArrayList<>();
  private final WordBuckets buckets;

  DropoutDetector(WordBuckets buckets, IcdDefinitions definitions) {
    this.buckets = buckets;
    minGapLength = buckets.bucketWidth;
    List<Dropout> unmerged = new ArrayList<>();
    buckets.timelinesByLabel.forEach((key, timelines) -> {
      if (hasSeveralSources(key, timelines, definitions.getSdiUsage(key.label()))) {
        timelines
            .createTimelinesBySdi()
            .forEach((sdi, timeline) -> unmerged.addAll(findDropouts(key, Set.of(sdi), timeline)));
      } else {
        unmerged.addAll(findDropouts(key, Set.of(), timelines.createTimeline()));
      }
    });
    unmerged.sort(
        Comparator.comparing(Dropout::file)
            .thenComparing(Dropout::bus)
            .thenComparingLong(Dropout::from));
    unmerged.forEach(this::addOrMerge);
  }

  private boolean hasSeveralSources(FileLabel key, LabelTimelines timelines, SdiUsage usage) {
    return timelines.hasSeveralSdis()
        && switch (usage) {
          case SOURCE -> true;
          case DATA -> false;
          case UNKNOWN ->
              timelines.hasIndependentSdis(buckets.getTimeExtent(key.file()), minGapLength);
        };
  }

  private List<Dropout> findDropouts(FileLabel key, Set<Byte> sdis, Timeline timeline) {
    List<Dropout> result = new ArrayList<>();
    for (Timeline.Gap gap :
        timeline.findLongGaps(buckets.getTimeExtent(key.file()), minGapLength)) {
      SortedMap<String, Set<Byte>> sdisByLabel = new TreeMap<>();
      sdisByLabel.put(key.label().octal(), new TreeSet<>(sdis));
      long to = gap.position() + gap.getLength();
      result.add(
          new Dropout(
              key.file(), key.label().bus(), sdisByLabel, gap.position(), to, gap.period()));
    }
    return result;
  }

  private void addOrMerge(Dropout dropout) {
    for (int i = dropouts.size() - 1; i >= Math.max(0, dropouts.size() - MERGE_WINDOW_SIZE); i--) {
      if (dropouts.get(i).canMerge(dropout)) {
        dropouts.set(i, dropouts.get(i).merge(dropout));
        return;
      }
    }
    dropouts.add(dropout);
  }
}
