package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.table.ResolvedDataset.Valid;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The axes that form the rows of a table. The datasets that have all of them define them. */
final class RowAxes {
  private static final int MAX_LISTED_COUNT = 10;

  final long[] shape;
  final List<Dimension> dimensions;

  RowAxes(List<Valid> datasets, int rowDims) {
    int maxRank = datasets.stream().mapToInt(valid -> valid.dataset().getRank()).max().orElse(0);
    int axisCount = rowDims == TableOptions.ALL_AXES ? Math.max(1, maxRank) : rowDims;
    // Scales come last, because two scales are on one axis only if another dataset says so.
    List<Valid> fullDatasets =
        datasets.stream()
            .filter(valid -> valid.dataset().getRank() >= axisCount)
            .sorted(Comparator.comparing(Valid::isCoordinate))
            .toList();
    checkEqualLengths(fullDatasets, axisCount);
    shape =
        fullDatasets.isEmpty()
            ? LongStream.generate(() -> 1).limit(axisCount).toArray()
            : Arrays.copyOf(fullDatasets.get(0).dataset().shape(), axisCount);
    dimensions = new ArrayList<>(Collections.nCopies(axisCount, Dimension.UNNAMED));
    fullDatasets.forEach(this::addDimensions);
  }

  private static void checkEqualLengths(List<Valid> datasets, int axisCount) {
    Map<String, List<String>> pathsByRowShape = new LinkedHashMap<>();
    for (Valid valid : datasets) {
      String rowShape =
          Arrays.stream(valid.dataset().shape(), 0, axisCount)
              .mapToObj(Long::toString)
              .collect(Collectors.joining(" x "));
      pathsByRowShape
          .computeIfAbsent(rowShape, key -> new ArrayList<>())
          .add(valid.dataset().path());
    }
    if (pathsByRowShape.size() > 1) {
      throw BadFileException.forMissingSelection(
          pathsByRowShape.entrySet().stream()
                  .limit(MAX_LISTED_COUNT)
                  .map(entry -> entry.getKey() + " rows in " + abbreviateList(entry.getValue()))
                  .collect(
                      Collectors.joining(
                          "; ",
                          "Cannot combine datasets of different lengths: ",
                          ". Select datasets of equal length with the option dataset."))
              + formatBroadcastHint(datasets));
    }
  }

  private static String formatBroadcastHint(List<Valid> datasets) {
    return datasets.stream().anyMatch(Valid::isCoordinate)
        ? " To read a grid with its coordinates, set rowDims=all."
        : "";
  }

  static String abbreviateList(List<String> items) {
    int listedCount = Math.min(MAX_LISTED_COUNT, items.size());
    return String.join(", ", items.subList(0, listedCount))
        + (listedCount < items.size() ? " and " + (items.size() - listedCount) + " more" : "");
  }

  private void addDimensions(Valid valid) {
    for (int axis = 0; axis < shape.length; axis++) {
      Dimension dimension = valid.dimensions().get(axis);
      if (dimensions.get(axis).conflicts(dimension)) {
        throw BadFileException.forMissingSelection(
            "Cannot pair %s with the other datasets: its axis %d is the dimension %s, and theirs is %s. Select datasets whose dimensions are in the same order.%s"
                .formatted(
                    valid.dataset().path(),
                    axis,
                    dimension,
                    dimensions.get(axis),
                    formatBroadcastHint(List.of(valid))));
      }
      dimensions.set(axis, dimensions.get(axis).merge(dimension));
    }
  }

  /**
   * Returns the row axis of each leading axis of a dataset. The dataset is broadcast along the
   * other row axes.
   */
  int[] mapAxes(Valid valid) {
    Dataset dataset = valid.dataset();
    if (dataset.getRank() >= shape.length) {
      return IntStream.range(0, shape.length).toArray();
    }
    int[] rowAxes = new int[dataset.getRank()];
    for (int axis = 0; axis < rowAxes.length; axis++) {
      Dimension dimension = valid.dimensions().get(axis);
      int[] candidates =
          IntStream.range(0, shape.length)
              .filter(i -> dimensions.get(i).matches(dimension))
              .toArray();
      if (candidates.length != 1 || (axis > 0 && candidates[0] <= rowAxes[axis - 1])) {
        throw BadFileException.forMissingSelection(
            "Cannot form rows from %d axes of %s, whose shape is %s. Decrease rowDims, or select datasets of equal rank with the option dataset. %s"
                .formatted(
                    shape.length,
                    dataset.path(),
                    Arrays.toString(dataset.shape()),
                    describeBroadcastRule(valid)));
      }
      rowAxes[axis] = candidates[0];
      if (dataset.shape()[axis] != shape[rowAxes[axis]]) {
        throw BadFileException.forMissingSelection(
            "Cannot broadcast %s: its length on the dimension %s is %d, and that of the other datasets is %d. Read it separately."
                .formatted(dataset.path(), dimension, dataset.shape()[axis], shape[rowAxes[axis]]));
      }
    }
    return rowAxes;
  }

  private String describeBroadcastRule(Valid valid) {
    return valid.dimensions().stream().allMatch(Dimension::isNamed)
            && dimensions.stream().anyMatch(Dimension::isNamed)
        ? "A dataset is broadcast only if each of its dimensions, %s, occurs once and in order in those of the rows, %s."
            .formatted(valid.dimensions(), dimensions)
        : "Broadcasting needs named dimensions, which are dimension scales or labels, on this dataset and on one that has all row axes.";
  }
}
