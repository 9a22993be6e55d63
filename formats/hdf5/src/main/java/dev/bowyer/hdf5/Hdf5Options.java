package dev.bowyer.hdf5;

import dev.bowyer.hdf5.file.Dataspace;
import dev.bowyer.hdf5.table.DatasetSelection;
import dev.bowyer.hdf5.table.TableOptions;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Declares and validates the options of the source. */
final class Hdf5Options {
  /** The values of the option {@code view}. */
  enum View {
    DATA,
    TREE,
    ATTRIBUTES
  }

  private static final Option<String> VIEW =
      Option.choice(
              "view",
              "Selects dataset values, a list of objects or a list of attributes.",
              "data",
              "tree",
              "attributes")
          .withDefault("data");
  private static final Option<List<String>> DATASET =
      Option.of(
          "dataset",
          "The datasets to read as columns. A path with * or ? concatenates the rows of all matches.",
          "one or more comma-separated paths",
          Hdf5Options::parsePaths);
  private static final Option<String> GROUP =
      Option.text(
          "group",
          "The group whose datasets are the columns, or the base of the relative paths in dataset.");
  private static final Option<Integer> ROW_DIMS =
      Option.of(
              "rowDims",
              "The number of leading axes that form rows. The other axes become nested arrays.",
              "an integer from 1 to " + Dataspace.MAX_RANK + ", or all",
              Hdf5Options::parseRowDims)
          .withDefault("1");
  private static final Option<Boolean> ROW_INDEX =
      Option.flag(
          "rowIndex", "Adds the index of each row as the columns index_0, index_1 and so on.");
  private static final Option<Boolean> MASK_AND_SCALE =
      Option.flag(
              "maskAndScale",
              "Returns physical values: missing values are null and packed values are unpacked.")
          .withDefault("true");
  private static final Option<Boolean> DECODE_TIMES =
      Option.flag(
              "decodeTimes", "Converts a CF time, such as hours since 2020-01-02, to a timestamp.")
          .withDefault("true");
  private static final Option<Boolean> COORDINATES =
      Option.flag("coordinates", "Adds the dimension scales of the row axes as the first columns.");

  static final List<Option<?>> ALL =
      List.of(VIEW, DATASET, GROUP, ROW_DIMS, ROW_INDEX, COORDINATES, MASK_AND_SCALE, DECODE_TIMES);

  private Hdf5Options() {}

  static View getView(Options options) {
    View view = View.valueOf(options.get(VIEW).toUpperCase(Locale.ROOT));
    if (view != View.DATA) {
      checkNoTableOptions(options);
    }
    return view;
  }

  /** Rejects each option that shapes a table and does not have its default value. */
  private static void checkNoTableOptions(Options options) {
    Options defaults = new Options(Map.of(), Map.of());
    String conflicts =
        Stream.of(DATASET, GROUP, ROW_DIMS, ROW_INDEX, COORDINATES)
            .filter(option -> !options.find(option).equals(defaults.find(option)))
            .map(option -> "%s (%s)".formatted(option.name(), formatValue(options, option)))
            .collect(Collectors.joining(", "));
    if (!conflicts.isEmpty()) {
      throw new IllegalArgumentException(
          "Cannot set %s with view (%s), which lists the whole file. Remove the other options and filter the rows instead."
              .formatted(conflicts, options.get(VIEW)));
    }
  }

  private static String formatValue(Options options, Option<?> option) {
    Object value = options.get(option);
    if (value instanceof List<?> paths) {
      return paths.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
    return value.equals(TableOptions.ALL_AXES) ? "all" : value.toString();
  }

  static TableOptions getTableOptions(Options options) {
    return new TableOptions(
        DatasetSelection.of(
            options.find(GROUP).map(String::strip), options.find(DATASET).orElse(List.of())),
        options.get(ROW_DIMS),
        options.get(ROW_INDEX),
        options.get(COORDINATES),
        options.get(MASK_AND_SCALE),
        options.get(DECODE_TIMES));
  }

  private static List<String> parsePaths(String value) {
    List<String> paths =
        Arrays.stream(value.split("(?<!\\\\),"))
            .map(path -> path.replace("\\,", ",").stripLeading())
            .filter(path -> !path.isEmpty())
            .toList();
    if (paths.isEmpty()) {
      throw new IllegalArgumentException();
    }
    return paths;
  }

  private static int parseRowDims(String value) {
    if (value.strip().equalsIgnoreCase("all")) {
      return TableOptions.ALL_AXES;
    }
    int axisCount = Integer.parseInt(value.strip());
    if (axisCount < 1 || axisCount > Dataspace.MAX_RANK) {
      throw new IllegalArgumentException();
    }
    return axisCount;
  }
}
