package dev.bowyer.hdf5.cf;

import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The units of a CF time, such as {@code hours since 2020-01-02}.
 *
 * @param epochSeconds the whole seconds from 1970-01-01 UTC to the epoch
 * @param epochNanos the fraction of a second in the epoch
 */
public record TimeUnits(long nanosPerUnit, long epochSeconds, int epochNanos) {
  /** The names of the default calendar, which is Julian before 1582-10-15. */
  public static final Set<String> STANDARD_CALENDARS = Set.of("standard", "gregorian");

  private static final Pattern SYNTAX =
      Pattern.compile(
          """
          (?<unit>[a-z]+) \\s+ since \\s+
          (?<year>\\d{1,4}) - (?<month>\\d\\d?) - (?<day>\\d\\d?)
          (?: (?:t|\\s+) (?<hour>\\d\\d?)
            (?: :(?<minute>\\d\\d?) (?: :(?<second>\\d\\d?) (?:\\.(?<fraction>\\d*))? )? )? )?
          \\s* (?:z|utc|gmt)?
          (?: (?<sign>[-+]|(?<=\\s)) (?<zoneHour>\\d\\d?) (?: :?(?<zoneMinute>\\d\\d) )? )?
          """,
          Pattern.COMMENTS);

  /** Rewrites the ISO epochs 20200102, 20200102t030405 and 2020-01 as {@link #SYNTAX} expects. */
  private static String expandEpoch(String units) {
    return units
        .replaceFirst("(since\\s+\\d{4})(\\d\\d)(\\d\\d)(?!\\d)", "$1-$2-$3")
        .replaceFirst("(\\dt\\d\\d)(\\d\\d)(\\d\\d)", "$1:$2:$3")
        .replaceFirst("(since\\s+\\d{4}-\\d\\d)$", "$1-01");
  }

  /** Returns nothing if {@code units} is not a time that a timestamp can represent. */
  public static Optional<TimeUnits> parse(String units, String calendar) {
    Matcher match = SYNTAX.matcher(expandEpoch(units.strip().toLowerCase(Locale.ROOT)));
    boolean isProleptic = calendar.equals("proleptic_gregorian");
    if (!match.matches() || !(isProleptic || STANDARD_CALENDARS.contains(calendar))) {
      return Optional.empty();
    }
    try {
      String fraction = Objects.requireNonNullElse(match.group("fraction"), "") + "0".repeat(9);
      return Optional.of(
          new TimeUnits(
              parseUnit(match.group("unit")),
              parseEpochSeconds(match, isProleptic),
              Integer.parseInt(fraction.substring(0, 9))));
    } catch (IllegalArgumentException | DateTimeException unsupportedUnitOrDate) {
      return Optional.empty();
    }
  }

  private static long parseUnit(String unit) {
    return switch (unit) {
      case "days", "day", "d" -> 86_400_000_000_000L;
      case "hours", "hour", "hrs", "hr", "h" -> 3_600_000_000_000L;
      case "minutes", "minute", "mins", "min" -> 60_000_000_000L;
      case "seconds", "second", "secs", "sec", "s" -> 1_000_000_000;
      case "milliseconds", "millisecond", "msecs", "msec", "ms" -> 1_000_000;
      case "microseconds", "microsecond", "usecs", "usec", "us" -> 1_000;
      case "nanoseconds", "nanosecond", "ns" -> 1;
      default -> throw new IllegalArgumentException(unit);
    };
  }

  /** Uses {@link GregorianCalendar}, because {@code java.time} has no Julian dates. */
  @SuppressWarnings("JavaUtilDate")
  private static long parseEpochSeconds(Matcher match, boolean isProleptic) {
    GregorianCalendar date = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
    if (isProleptic) {
      date.setGregorianChange(new Date(Long.MIN_VALUE));
    }
    date.clear();
    date.setLenient(false);
    int month = Calendar.JANUARY + getField(match, "month") - 1;
    date.set(getField(match, "year"), month, getField(match, "day"));
    LocalTime time =
        LocalTime.of(getField(match, "hour"), getField(match, "minute"), getField(match, "second"));
    ZoneOffset zone =
        ZoneOffset.ofHoursMinutes(getField(match, "zoneHour"), getField(match, "zoneMinute"));
    return date.getTimeInMillis() / 1000
        + time.toSecondOfDay()
        - ("-".equals(match.group("sign")) ? -1L : 1L) * zone.getTotalSeconds();
  }

  private static int getField(Matcher match, String group) {
    return Integer.parseInt(Objects.requireNonNullElse(match.group(group), "0"));
  }

  /**
   * Returns the microseconds since 1970 of a time, rounded down.
   *
   * @throws ArithmeticException if the result overflows
   */
  long toMicros(long value) {
    long micros =
        nanosPerUnit == 1
            ? Math.floorDiv(Math.addExact(value, epochNanos), 1000)
            : Math.addExact(Math.multiplyExact(value, nanosPerUnit / 1000), epochNanos / 1000);
    return Math.addExact(micros, epochSeconds * 1_000_000);
  }

  /** Converts the whole units exactly, and rounds the fraction to the nearest microsecond. */
  long toMicros(double value) {
    if (!(Math.abs(value) < 0x1p63)) {
      throw new ArithmeticException();
    }
    long wholeUnits = (long) value;
    return Math.addExact(
        toMicros(wholeUnits),
        Math.round((value - (double) wholeUnits) * ((double) nanosPerUnit / 1000)));
  }
}
