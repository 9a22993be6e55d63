package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.SizeMath;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.LongStream;

/** A rectangular range of coordinates, from {@code start} inclusive to {@code end} exclusive. */
@SuppressWarnings("ArrayRecordComponent")
record Hyperslab(long[] start, long[] end) {
  static Hyperslab ofShape(long[] shape) {
    return new Hyperslab(new long[shape.length], shape);
  }

  /** Returns the range that the cell at {@code coordinates} covers in a regular grid. */
  static Hyperslab ofGridCell(long[] coordinates, long[] cellShape) {
    long[] start = new long[coordinates.length];
    long[] end = new long[coordinates.length];
    for (int axis = 0; axis < coordinates.length; axis++) {
      start[axis] = coordinates[axis] * cellShape[axis];
      end[axis] = start[axis] + cellShape[axis];
    }
    return new Hyperslab(start, end);
  }

  int getRank() {
    return start.length;
  }

  long getLength(int axis) {
    return Math.max(0, end[axis] - start[axis]);
  }

  long getElementCount() {
    long count = 1;
    for (int axis = 0; axis < getRank(); axis++) {
      count *= getLength(axis);
    }
    return count;
  }

  /** Returns the intersection with {@code other} on the axes that both have. */
  Hyperslab intersect(Hyperslab other) {
    Hyperslab intersection = new Hyperslab(start.clone(), end.clone());
    for (int axis = 0; axis < Math.min(getRank(), other.getRank()); axis++) {
      intersection.start[axis] = Math.max(start[axis], other.start[axis]);
      intersection.end[axis] = Math.min(end[axis], other.end[axis]);
    }
    return intersection;
  }

  Hyperslab restrictFirstAxis(long startIndex, long endIndex) {
    return intersect(new Hyperslab(new long[] {startIndex}, new long[] {endIndex}));
  }

  Hyperslab getLeadingAxes(int axisCount) {
    return new Hyperslab(Arrays.copyOf(start, axisCount), Arrays.copyOf(end, axisCount));
  }

  Hyperslab selectAxes(int[] axes) {
    return new Hyperslab(
        Arrays.stream(axes).mapToLong(axis -> start[axis]).toArray(),
        Arrays.stream(axes).mapToLong(axis -> end[axis]).toArray());
  }

  /** Returns whether this contains {@code other}, which must not be empty. */
  boolean contains(Hyperslab other) {
    return other.intersect(this).getElementCount() == other.getElementCount();
  }

  /** Returns the coordinates of the cells of a regular grid that this hyperslab overlaps. */
  Hyperslab getOverlappingCells(long[] cellShape) {
    Hyperslab cells = new Hyperslab(new long[getRank()], new long[getRank()]);
    for (int axis = 0; axis < getRank(); axis++) {
      cells.start[axis] = start[axis] / cellShape[axis];
      cells.end[axis] = SizeMath.ceilDiv(end[axis], cellShape[axis]);
    }
    return cells;
  }

  /** Increments {@code coordinates} in row-major order. Returns false after the last element. */
  boolean advanceCoordinates(long[] coordinates) {
    for (int axis = getRank() - 1; axis >= 0; axis--) {
      if (++coordinates[axis] < end[axis]) {
        return true;
      }
      coordinates[axis] = start[axis];
    }
    return false;
  }

  /** Returns the row-major index of {@code coordinates} within this hyperslab. */
  long toLinearIndex(long[] coordinates) {
    long index = 0;
    for (int axis = 0; axis < getRank(); axis++) {
      index = index * getLength(axis) + coordinates[axis] - start[axis];
    }
    return index;
  }

  /** The inverse of {@link #toLinearIndex}. */
  long[] toCoordinates(long linearIndex) {
    long[] coordinates = new long[getRank()];
    for (int axis = getRank() - 1; axis >= 0; axis--) {
      coordinates[axis] = start[axis] + linearIndex % getLength(axis);
      linearIndex /= getLength(axis);
    }
    return coordinates;
  }

  /**
   * Splits this into hyperslabs of at most {@code maxElementCount} elements, in row-major order.
   */
  Iterator<Hyperslab> split(long maxElementCount) {
    long[] cellShape = new long[getRank()];
    long[] gridShape = new long[getRank()];
    long maxLength = maxElementCount;
    for (int axis = getRank() - 1; axis >= 0; axis--) {
      cellShape[axis] = Math.max(1, Math.min(getLength(axis), maxLength));
      gridShape[axis] = SizeMath.ceilDiv(getLength(axis), cellShape[axis]);
      maxLength = cellShape[axis] < getLength(axis) ? 1 : maxLength / cellShape[axis];
    }
    Hyperslab grid = ofShape(gridShape);
    return LongStream.range(0, grid.getElementCount())
        .mapToObj(index ->
            ofGridCell(grid.toCoordinates(index), cellShape)
                .translateInPlace(start)
                .intersect(this))
        .iterator();
  }

  private Hyperslab translateInPlace(long[] offsets) {
    for (int axis = 0; axis < getRank(); axis++) {
      start[axis] += offsets[axis];
      end[axis] += offsets[axis];
    }
    return this;
  }

  /** Formats coordinates for a message, such as "7" or "[7, 4]". */
  static String formatCoordinates(long[] coordinates) {
    return coordinates.length == 1 ? Long.toString(coordinates[0]) : Arrays.toString(coordinates);
  }

  /** Formats the inclusive bounds, such as "0 to 9" or "[0, 0] to [9, 4]". */
  @Override
  public String toString() {
    long[] last = Arrays.stream(end).map(value -> value - 1).toArray();
    return formatCoordinates(start) + " to " + formatCoordinates(last);
  }
}
