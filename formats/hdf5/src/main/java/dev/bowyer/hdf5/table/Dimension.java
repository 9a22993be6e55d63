package dev.bowyer.hdf5.table;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a file says about one axis of a dataset.
 *
 * @param scales the attached dimension scales. A netCDF dimension has one.
 * @param label the dimension label, or an empty string
 */
record Dimension(List<DimensionScale> scales, String label) {
  static final Dimension UNNAMED = new Dimension(List.of(), "");

  boolean isNamed() {
    return !scales.isEmpty() || !label.isEmpty();
  }

  /** Returns the name that identifies this dimension across files. */
  String getName() {
    return scales.stream()
        .map(scale -> scale.name)
        .min(Comparator.naturalOrder())
        .orElse(label.isEmpty() ? "unnamed" : label);
  }

  boolean hasScale(long address) {
    return scales.stream().anyMatch(scale -> scale.address == address);
  }

  /** Returns whether the file says that {@code other} is the same dimension. */
  boolean matches(Dimension other) {
    return isComparable(other)
        && (haveScales(other)
            ? !Collections.disjoint(scales, other.scales)
            : label.equals(other.label));
  }

  /** Returns whether the file says that {@code other} is another dimension. */
  boolean conflicts(Dimension other) {
    return isComparable(other) && !matches(other);
  }

  private boolean isComparable(Dimension other) {
    return haveScales(other) || (!label.isEmpty() && !other.label.isEmpty());
  }

  private boolean haveScales(Dimension other) {
    return !scales.isEmpty() && !other.scales.isEmpty();
  }

  Dimension merge(Dimension other) {
    return new Dimension(
        Stream.concat(scales.stream(), other.scales.stream()).distinct().toList(),
        label.isEmpty() ? other.label : label);
  }

  @Override
  public String toString() {
    return scales.isEmpty() ? getName() : scales.get(0).findPath().orElse("an anonymous scale");
  }
}
