package dev.bowyer.arinc429.report;

import static java.time.ZoneOffset.UTC;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * The x axis of the report, in order of preference. The unit of {@link #OFFSET} is bytes, and that
 * of the others is microseconds.
 */
enum Axis {
  DATE("unix_micros(%stimestamp)", "uuuu-MM-dd HH:mm:ss.SSS", "Times are UTC."),
  DAY(
      "unix_micros(timestamp'1970-01-01 00:00:00Z' + %stime_of_year)",
      "'day' DDD HH:mm:ss.SSS",
      "The year is not recorded, so times show the day of the year. Add -o year=YYYY for dates."),
  COUNTER(
      "rtc div 10",
      "'day' D HH:mm:ss.SSS",
      "The time of day is not recorded, so times come from the recorder's relative time counter."),
  OFFSET(
      "file_offset",
      "",
      "The words have no timestamps, so they are ordered by byte offset, and rates and drop-outs"
          + " are unknown.");

  /** The SQL expression for the position of a row on this axis. */
  final String positionSql;

  final String description;

  /** {@link #positionSql}, with a placeholder for a prefix of the name of a clock column. */
  private final String positionSqlTemplate;

  @SuppressWarnings("ImmutableEnumChecker") // DateTimeFormatter is immutable.
  private final DateTimeFormatter formatter;

  Axis(String positionSqlTemplate, String timePattern, String description) {
    this.positionSqlTemplate = positionSqlTemplate;
    this.positionSql = positionSqlTemplate.formatted("");
    this.description = description;
    this.formatter = DateTimeFormatter.ofPattern(timePattern, Locale.ROOT).withZone(UTC);
  }

  boolean isTime() {
    return this != OFFSET;
  }

  /** Returns whether positions come from the recorder's clock, which can step. */
  boolean isClock() {
    return this == DATE || this == DAY;
  }

  /** Returns {@link #positionSql} for a table whose only times are clock columns with a prefix. */
  String getClockPositionSql(String columnPrefix) {
    return isClock() ? positionSqlTemplate.formatted(columnPrefix) : "NULL";
  }

  String formatPosition(long position) {
    return isTime()
        ? formatter.format(Instant.EPOCH.plus(position, ChronoUnit.MICROS))
        : "byte " + NumberFormats.formatInteger(position);
  }

  String formatLength(long length) {
    return isTime()
        ? NumberFormats.formatDuration(length)
        : NumberFormats.formatCount(length, "byte");
  }

  /** Returns the SQL expression for the index of the bucket that contains a row. */
  String getBucketSql(Extent totalExtent, long bucketWidth) {
    return "(" + positionSql + " - " + totalExtent.first() + "L) div " + bucketWidth + "L";
  }
}
