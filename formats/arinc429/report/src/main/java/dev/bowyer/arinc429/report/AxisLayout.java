package dev.bowyer.arinc429.report;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Maps positions on the {@link Axis} to the x coordinates of plots and activity bars. It collapses
 * the long ranges without words, such as the days between flights. In the first segment, a
 * coordinate equals its position.
 */
final class AxisLayout {
  /**
   * The width of each collapsed range, and of all together, as a fraction of the covered length.
   */
  private static final double MAX_GAP_FRACTION = 0.03;

  private static final double MAX_TOTAL_GAP_FRACTION = 0.25;

  /** A range of positions that is drawn to scale, starting at the coordinate {@code x}. */
  private record Segment(Extent extent, long x) {}

  private final NavigableMap<Long, Segment> segmentsByPosition = new TreeMap<>();
  private final long coveredLength;
  private final Extent coordinateExtent;

  /**
   * Creates the layout.
   *
   * @param extents at least one non-empty range. Together they contain all words
   * @param maxGapLength a longer range without words is collapsed
   */
  AxisLayout(List<Extent> extents, long maxGapLength) {
    List<Extent> merged = new ArrayList<>();
    for (Extent extent : extents.stream().sorted(comparingLong(Extent::first)).toList()) {
      int lastIndex = merged.size() - 1;
      if (lastIndex >= 0 && extent.first() - merged.get(lastIndex).last() <= maxGapLength) {
        merged.set(lastIndex, merged.get(lastIndex).merge(extent));
      } else {
        merged.add(extent);
      }
    }
    coveredLength = merged.stream().mapToLong(Extent::getLength).sum();
    double gapFraction = Math.min(MAX_GAP_FRACTION, MAX_TOTAL_GAP_FRACTION / merged.size());
    long gapWidth = (long) (coveredLength * gapFraction) + 1;
    long x = merged.get(0).first();
    for (Extent extent : merged) {
      segmentsByPosition.put(extent.first(), new Segment(extent, x));
      x += extent.getLength() + gapWidth;
    }
    coordinateExtent = new Extent(merged.get(0).first(), x - gapWidth, merged.size());
  }

  /** Returns the length of all segments, without the collapsed ranges. */
  long getCoveredLength() {
    return coveredLength;
  }

  Extent getCoordinateExtent() {
    return coordinateExtent;
  }

  boolean hasCollapsedRanges() {
    return segmentsByPosition.size() > 1;
  }

  /** Maps a position in a collapsed range to the end of the preceding segment. */
  long toCoordinate(long position) {
    Map.Entry<Long, Segment> entry = segmentsByPosition.floorEntry(position);
    if (entry == null) {
      return coordinateExtent.first();
    }
    Segment segment = entry.getValue();
    return segment.x() + Math.min(position, segment.extent().last()) - segment.extent().first();
  }

  /** Encodes each segment as "x position length" for {@code page.js}. */
  String encodeSegments() {
    return segmentsByPosition.values().stream()
        .map(each -> each.x() + " " + each.extent().first() + " " + each.extent().getLength())
        .collect(joining(","));
  }
}
