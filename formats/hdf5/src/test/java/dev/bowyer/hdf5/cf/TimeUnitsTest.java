package dev.bowyer.hdf5.cf;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeUnitsTest {
  @ParameterizedTest
  @CsvSource({
    // NCEP's reanalysis starts at this value. Its epoch is a Julian date.
    "hours since 1-1-1 00:00:0.0, standard, 17067072, 1948-01-01T00:00:00Z",
    "hours since 1-1-1 00:00:0.0, proleptic_gregorian, 17067072, 1948-01-03T00:00:00Z",
    "days since 1582-10-04, gregorian, 1, 1582-10-15T00:00:00Z",
    "seconds since 1992-10-8 15:15:42.5 -6:00, standard, 0.25, 1992-10-08T21:15:42.750Z",
    "' Minutes SINCE 2020-01-02T03:04:05+0530', standard, -1, 2020-01-01T21:33:05Z",
    "s since 2020-01-02 00:00:00 0:00, standard, 1, 2020-01-02T00:00:01Z",
    "days since 20200102, standard, 1, 2020-01-03T00:00:00Z",
    "seconds since 20200102T030405Z, standard, 1, 2020-01-02T03:04:06Z",
    "days since 2020-02, standard, 1, 2020-02-02T00:00:00Z",
    "hours since 2020-01-02 06 UTC, standard, 1, 2020-01-02T07:00:00Z",
    "nanoseconds since 2020-01-02 00:00:00.000000600, standard, 400, 2020-01-02T00:00:00.000001Z"
  })
  void convertsToMicroseconds(String units, String calendar, double value, Instant expected) {
    long micros = TimeUnits.parse(units, calendar).orElseThrow().toMicros(value);
    assertThat(Instant.EPOCH.plus(micros, ChronoUnit.MICROS)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "hour since 0000-01-01 00:00:00, standard",
    "'days since Jan 1, 2000', standard",
    "days since 2000-01-01, 360_day",
    "months since 2000-01-01, standard",
    "days since 2001-02-29, standard",
    "days since 1582-10-10, standard",
    "seconds since 2000-01-01 00:00:00 TAI, standard",
    "seconds, standard"
  })
  void rejectsUnitsThatAreNotATimestamp(String units, String calendar) {
    assertThat(TimeUnits.parse(units, calendar)).isEmpty();
  }
}
