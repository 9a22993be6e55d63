package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatDecimal;
import static dev.bowyer.arinc429.report.NumberFormats.formatInteger;
import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** The downsampled values of one parameter from one source. */
final class ParameterSeries {
  /** Enough digits to distinguish all values of a 29-bit field. */
  private static final int SIGNIFICANT_DIGITS = 9;

  /** The first position and the value range of a bucket. The range is NaN if no value is valid. */
  record Point(long position, double min, double max) {
    boolean hasValue() {
      return !Double.isNaN(min);
    }

    private Point merge(Point other) {
      if (!hasValue() || !other.hasValue()) {
        return hasValue() ? this : other;
      }
      return new Point(
          Math.min(position, other.position), Math.min(min, other.min), Math.max(max, other.max));
    }
  }

  final ParameterDefinition definition;
  final BusLabel label;

  /** Null if the SDI bits of the label are data. */
  final @Nullable Byte sdi;

  final TextValues textValues = new TextValues();

  /** Whether the definition has a series for another SDI on the same bus. */
  boolean hasSiblingSdis;

  private boolean hasText;
  private final SortedMap<Long, Point> pointsByBucket = new TreeMap<>();
  private final Map<String, Long> wordCountsByStatus = new TreeMap<>();

  ParameterSeries(ParameterDefinition definition, BusLabel label, @Nullable Byte sdi) {
    this.definition = definition;
    this.label = label;
    this.sdi = sdi;
  }

  void addRow(Row row) {
    wordCountsByStatus.merge(row.getAs("status"), row.getAs("word_count"), Long::sum);
    hasText |= row.<Long>getAs("text_count") > 0;
    Long bucket = row.getAs("bucket");
    if (bucket != null) {
      boolean hasValue = row.getAs("min_value") != null;
      double min = hasValue ? row.<Double>getAs("min_value") : Double.NaN;
      double max = hasValue ? row.<Double>getAs("max_value") : Double.NaN;
      pointsByBucket.merge(
          bucket, new Point(row.<Long>getAs("first_position"), min, max), Point::merge);
    }
  }

  Stream<Point> streamValidPoints() {
    return pointsByBucket.values().stream().filter(Point::hasValue);
  }

  long getWordCount() {
    return wordCountsByStatus.values().stream().mapToLong(Long::longValue).sum();
  }

  long getValidParityCount() {
    return getWordCount() - wordCountsByStatus.getOrDefault("parity_error", 0L);
  }

  void addWordCounts(ParameterSeries other) {
    other.wordCountsByStatus.forEach(
        (status, count) -> wordCountsByStatus.merge(status, count, Long::sum));
  }

  /** Returns the label, and the SDI if it distinguishes this series. */
  String formatAddress() {
    return hasSiblingSdis ? label.octal() + " SDI " + sdi : definition.getAddress();
  }

  /** Returns whether the values are times of day, the only numbers with a text besides states. */
  boolean isTimeOfDay() {
    return hasText && definition.states().isEmpty();
  }

  /** Formats the word count of each status other than {@code normal}. */
  String formatInvalidCounts() {
    return wordCountsByStatus.entrySet().stream()
        .filter(entry -> !entry.getKey().equals("normal"))
        .map(entry -> formatInteger(entry.getValue()) + " " + entry.getKey().replace('_', ' '))
        .collect(joining(", "));
  }

  String formatRange() {
    double min = streamValidPoints().mapToDouble(Point::min).min().orElseThrow();
    double max = streamValidPoints().mapToDouble(Point::max).max().orElseThrow();
    return formatValue(min) + (min == max ? "" : " to " + formatValue(max));
  }

  private String formatValue(double value) {
    if (isTimeOfDay()) {
      return NumberFormats.formatTimeOfDay((long) value);
    }
    String prefix = (long) value + "=";
    return Stream.of(definition.states().split("\\|"))
        .filter(state -> state.startsWith(prefix))
        .map(state -> state.substring(prefix.length()))
        .findFirst()
        .orElseGet(() -> formatDecimal(value, 7));
  }

  /**
   * Encodes each point as "delta min max" for {@code page.js}. It omits max if that equals min, and
   * both if the point has no value.
   */
  String encodePoints(AxisLayout layout) {
    StringJoiner encoded = new StringJoiner(",");
    long previousX = 0;
    for (Point point : pointsByBucket.values()) {
      long x = layout.toCoordinate(point.position());
      encoded.add(
          (x - previousX)
              + (point.hasValue() ? " " + formatDecimal(point.min(), SIGNIFICANT_DIGITS) : "")
              + (point.max() > point.min()
                  ? " " + formatDecimal(point.max(), SIGNIFICANT_DIGITS)
                  : ""));
      previousX = x;
    }
    return encoded.toString();
  }
}
