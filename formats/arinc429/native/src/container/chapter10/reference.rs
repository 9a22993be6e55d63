//! Converts a recorded time to UTC, and resolves its year.

use bowyer::{Error, Report, Result};
use jiff::civil::date;

use super::leap_seconds::{TAI_MINUS_GPS, get_tai_minus_utc};
use super::options::ClockOptions;
use super::packet::subtract_rtc;
use super::time_packet::{PacketTime, TICKS_PER_DAY, TimeScale};
use super::time_source::TimeSource;
use crate::container::time_zone::AMBIGUOUS_TIME_WARNING;
use crate::container::year::{
    MISSING_YEAR_WARNING, ROLLOVER_THRESHOLD_DAYS, invalid_leap_day_error,
};

pub const MICROS_PER_DAY: i64 = TICKS_PER_DAY / 10;

const UNCONVERTED_SCALE_WARNING: &str = "the file records native GPS time without a year, so \
    time_of_year is not converted to UTC. Set the option year or yearFromPath.";

/// The calendar time at one value of the counter.
#[derive(Clone, Copy)]
pub struct TimeReference {
    rtc: u64,
    ticks_of_year: i64,
    /// In microseconds since 1970, or `None` if the year is unknown.
    pub year_start: Option<i64>,
    /// In microseconds.
    year_len: i64,
    /// In microseconds.
    previous_year_len: i64,
}

impl TimeReference {
    /// Converts `rtc` to ticks since the start of the reference's year.
    pub fn to_ticks_of_year(self, rtc: u64) -> i64 {
        self.ticks_of_year + subtract_rtc(rtc, self.rtc)
    }

    /// Converts `micros` since the start of the reference's year, which may be in an adjacent year,
    /// to a time of year. Also returns the length of that year, or `i64::MAX` for the next year.
    #[inline]
    pub fn to_time_of_year(self, micros: i64) -> (i64, i64) {
        match micros {
            ..0 => (micros + self.previous_year_len, self.previous_year_len),
            _ if micros < self.year_len => (micros, self.year_len),
            _ => (micros - self.year_len, i64::MAX),
        }
    }
}

/// Creates the time references of one file.
pub struct ReferenceFactory {
    path: String,
    options: ClockOptions,
    /// The cached result of `YearResolver::resolve_year`.
    year_from_options: Option<Option<i16>>,
}

impl ReferenceFactory {
    pub fn new(path: &str, options: &ClockOptions) -> Self {
        ReferenceFactory { path: path.into(), options: options.clone(), year_from_options: None }
    }

    /// Returns `None` if `time` is an ambiguous local time.
    pub fn create_reference(
        &mut self,
        time: PacketTime,
        source: Option<TimeSource>,
        report: &mut Report,
    ) -> Result<Option<TimeReference>> {
        let year = match (time.year, source) {
            (None, Some(source)) => self.infer_year(time, source)?,
            (year, _) => year,
        };
        let count_days = |year: i16| i64::from(date(year, 1, 1).days_in_year());
        let to_unix_micros =
            |year| date(year, 1, 1).duration_since(date(1970, 1, 1)).as_micros() as i64;
        let mut reference = TimeReference {
            rtc: time.rtc,
            ticks_of_year: time.ticks_of_year(),
            year_start: year.map(to_unix_micros),
            year_len: year.map_or(365 + i64::from(time.is_leap_year), count_days) * MICROS_PER_DAY,
            previous_year_len: year.map_or(365, |year| count_days(year - 1)) * MICROS_PER_DAY,
        };
        let Some(year_start) = reference.year_start else {
            report.warn(&format!("{}: {MISSING_YEAR_WARNING}", self.path));
            if time.scale == TimeScale::Gps && self.options.subtracts_leap_seconds {
                report.warn(&format!("{}: {UNCONVERTED_SCALE_WARNING}", self.path));
            }
            return Ok(Some(reference));
        };
        let recorded_micros = year_start + reference.ticks_of_year / 10;
        let Some(utc_micros) = self.convert_to_utc(recorded_micros, time.scale) else {
            report.warn(&format!("{}: {AMBIGUOUS_TIME_WARNING}", self.path));
            return Ok(None);
        };
        reference.ticks_of_year += (utc_micros - recorded_micros) * 10;
        Ok(Some(reference))
    }

    fn convert_to_utc(&mut self, micros: i64, scale: TimeScale) -> Option<i64> {
        let tai_minus_recorded = match scale {
            TimeScale::Unspecified => return self.options.zone.convert_to_utc(micros),
            TimeScale::Gps if self.options.subtracts_leap_seconds => TAI_MINUS_GPS,
            TimeScale::Tai if self.options.subtracts_leap_seconds => 0,
            _ => return Some(micros),
        };
        let tai_minus_utc = get_tai_minus_utc(micros.div_euclid(1_000_000) + tai_minus_recorded);
        Some(micros - (tai_minus_utc - tai_minus_recorded).max(0) * 1_000_000)
    }

    /// Returns the year of a time packet that has no date.
    fn infer_year(&mut self, time: PacketTime, source: TimeSource) -> Result<Option<i16>> {
        let first_year = match (source.first_year, self.year_from_options) {
            (Some(year), _) => Some(year),
            (None, Some(year)) => year,
            (None, None) => {
                *self.year_from_options.insert(self.options.years.resolve_year(&self.path)?)
            }
        };
        let Some(first_year) = first_year else { return Ok(None) };
        let is_next_year = time.day_of_year + ROLLOVER_THRESHOLD_DAYS < source.first_day_of_year;
        let year = first_year + i16::from(is_next_year);
        let is_leap_year = |year| date(year, 1, 1).in_leap_year();
        if time.day_of_year == 366 && !is_leap_year(year) {
            return Err(invalid_leap_day_error(time.offset, year));
        }
        // A recorder can keep the flag of the year in which it started.
        if time.is_leap_year && !is_leap_year(year) && !is_leap_year(first_year) {
            return Err(Error::Options(format!(
                "Invalid year {year}: the time packet at offset {} has the leap-year flag, but \
                 {year} is not a leap year. Correct the option year or yearFromPath.",
                time.offset
            )));
        }
        Ok(Some(year))
    }
}
