package dev.bowyer.arinc429.report;

import java.util.BitSet;

/** Renders ranges of the axis as an SVG path of bounded size, 300 units wide and 1 unit high. */
final class ActivityBar {
  private static final int CELL_COUNT = 300;

  private final AxisLayout layout;
  private final BitSet cells = new BitSet(CELL_COUNT);

  ActivityBar(AxisLayout layout) {
    this.layout = layout;
  }

  void addRange(long from, long to) {
    cells.set(getCellIndex(from), getCellIndex(to) + 1);
  }

  String toSvgPath() {
    StringBuilder path = new StringBuilder();
    for (int from = cells.nextSetBit(0); from >= 0; ) {
      int to = cells.nextClearBit(from);
      path.append('M').append(from).append(" .5H").append(to);
      from = cells.nextSetBit(to);
    }
    return path.toString();
  }

  private int getCellIndex(long position) {
    Extent extent = layout.getCoordinateExtent();
    double distance = (double) (layout.toCoordinate(position) - extent.first());
    return (int) (distance / (extent.getLength() + 1) * CELL_COUNT);
  }
}
