package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatCount;
import static dev.bowyer.arinc429.report.NumberFormats.formatInteger;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Row;

/** The first distinct values of a parameter that has characters or a date instead of a number. */
final class TextValues {
  static final int MAX_LISTED_COUNT = 50;

  record TextRow(String text, String first, String wordCount) {}

  private record Value(String text, Extent extent, long wordCount) {}

  private final List<Value> values = new ArrayList<>();
  private long distinctCount;

  void addRow(Row row) {
    values.add(
        new Value(
            escapeControlCharacters(row.getAs("text")),
            Extent.fromStruct(row.getAs("extent")),
            row.<Long>getAs("word_count")));
    distinctCount = Math.max(distinctCount, row.<Long>getAs("distinct_count"));
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  /** Returns the only value, or else the number of values. */
  String formatSummary() {
    if (values.size() == 1) {
      return values.get(0).text();
    }
    return values.size() < distinctCount
        ? "first " + values.size() + " of " + formatCount(distinctCount, "value")
        : formatCount(values.size(), "value");
  }

  List<TextRow> createRows(Axis axis) {
    return values.stream()
        .sorted(Comparator.comparingLong(value -> value.extent().first()))
        .map(value ->
            new TextRow(
                value.text(),
                value.extent().count() == 0 ? "" : axis.formatPosition(value.extent().first()),
                formatInteger(value.wordCount())))
        .toList();
  }

  private static String escapeControlCharacters(String text) {
    return text.chars()
        .mapToObj(c -> Character.isISOControl(c) ? "\\x%02X".formatted(c) : Character.toString(c))
        .collect(joining());
  }
}
