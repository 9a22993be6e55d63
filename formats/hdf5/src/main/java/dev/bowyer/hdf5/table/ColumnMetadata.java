package dev.bowyer.hdf5.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bowyer.hdf5.cf.TimeUnits;
import dev.bowyer.hdf5.file.Attributes;
import dev.bowyer.hdf5.file.GlobalHeap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Derives the metadata of a column from the attributes of its dataset. */
final class ColumnMetadata {
  static final String UNITS = "units";
  static final String LONG_NAME = "long_name";
  static final String COMMENT = "comment";
  private static final String CALENDAR = "calendar";
  private static final String PANDAS_COLUMNS = "pandas_columns";
  private static final String PANDAS_TIME_TYPE = "pandas_time_type";
  private static final String ROW_DIMENSIONS = "row_dimensions";
  private static final String ARRAY_DIMENSIONS = "array_dimensions";
  private static final Map<String, String> CALENDAR_SYNONYMS =
      Map.of("365_day", "noleap", "366_day", "all_leap");

  /** The keys that give values their meaning, so that a column must have one value for each. */
  static final Set<String> VALUE_KEYS = Set.of(UNITS, CALENDAR, PANDAS_COLUMNS, PANDAS_TIME_TYPE);

  /** The keys that must be equal in all files. Wildcard matches may have their own dimensions. */
  static final Set<String> INVARIANT_KEYS =
      Stream.concat(VALUE_KEYS.stream(), Stream.of(ROW_DIMENSIONS, ARRAY_DIMENSIONS))
          .collect(Collectors.toUnmodifiableSet());

  private ColumnMetadata() {}

  /** Returns the units, and the calendar unless it is the default. */
  static Map<String, String> readUnits(Attributes attributes) {
    Map<String, String> metadata = new TreeMap<>();
    attributes.findString(UNITS).ifPresent(units -> metadata.put(UNITS, units));
    attributes
        .findString(CALENDAR)
        .map(calendar -> calendar.strip().toLowerCase(Locale.ROOT))
        .map(calendar -> CALENDAR_SYNONYMS.getOrDefault(calendar, calendar))
        .filter(calendar -> !TimeUnits.STANDARD_CALENDARS.contains(calendar))
        .ifPresent(calendar -> metadata.put(CALENDAR, calendar));
    return metadata;
  }

  /**
   * Returns {@code metadata} with the dimensions that the file names. Those of the rows are sorted,
   * because transposing them changes only the order of the rows.
   */
  static Map<String, String> withDimensions(
      Map<String, String> metadata,
      List<Dimension> rowDimensions,
      List<Dimension> arrayDimensions) {
    Map<String, String> result = new TreeMap<>(metadata);
    if (rowDimensions.stream().anyMatch(Dimension::isNamed)) {
      result.put(
          ROW_DIMENSIONS,
          String.join(", ", rowDimensions.stream().map(Dimension::getName).sorted().toList()));
    }
    if (arrayDimensions.stream().anyMatch(Dimension::isNamed)) {
      result.put(
          ARRAY_DIMENSIONS,
          String.join(", ", arrayDimensions.stream().map(Dimension::getName).toList()));
    }
    return result;
  }

  /** Parses a result of {@link #readUnits}. */
  static Optional<TimeUnits> findTimeUnits(Map<String, String> units) {
    return Optional.ofNullable(units.get(UNITS))
        .flatMap(text -> TimeUnits.parse(text, units.getOrDefault(CALENDAR, "standard")));
  }

  /** Returns the column names and the time resolution of one member of a pandas table. */
  static Map<String, String> readPandasMember(
      Attributes attributes, String member, GlobalHeap heap) {
    Map<String, String> metadata = new TreeMap<>();
    attributes
        .find(member + "_kind")
        .flatMap(attribute -> attribute.getStringValue(heap))
        .map(kind -> new String(kind.toByteArray(), ISO_8859_1))
        .filter(kind -> kind.startsWith("(l"))
        .ifPresent(pickle -> metadata.put(PANDAS_COLUMNS, formatPickledList(pickle)));
    attributes
        .findString(member + "_dtype")
        .or(() -> attributes.findString(member + "_kind"))
        .filter(type -> type.startsWith("datetime64") || type.startsWith("timedelta64"))
        // Before version 2, pandas had only nanoseconds and did not name them.
        .ifPresent(
            type -> metadata.put(PANDAS_TIME_TYPE, type.contains("[") ? type : type + "[ns]"));
    return metadata;
  }

  /** Removes the opcodes around each string of a list in pickle protocol 0. Nothing is executed. */
  private static String formatPickledList(String pickle) {
    return pickle
        .replaceFirst("\\(lp\\d+\n", "")
        .replaceAll("(?md)^a?(?:V(.*)|S'(.*)')\np\\d+$", "$1$2")
        .replaceFirst("\na\\.$", "")
        .replace("\n", ", ");
  }
}
