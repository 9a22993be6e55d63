//! Converts stored times to the columns `timestamp`, `time_of_year` and `rtc`.

use std::ops::Range;

use bowyer::{Report, Result};
use jiff::Timestamp;
use jiff::civil::date;
use jiff::tz::Offset;

use super::entries::Entries;
use super::time::{AMBIGUOUS_TIME, Epoch, MICROS_PER_DAY, to_unix_micros};
use crate::container::run::NULL_64;
use crate::container::time_zone::{AMBIGUOUS_TIME_WARNING, RecordedTimeZone};
use crate::container::year::{
    MISSING_YEAR_WARNING, ROLLOVER_THRESHOLD_DAYS, invalid_leap_day_error,
};

/// The years 1 to 9998, in microseconds since 1970.
const TIMESTAMP_RANGE: Range<i64> = -719_162 * MICROS_PER_DAY..2_932_532 * MICROS_PER_DAY;

const OUT_OF_RANGE_WARNING: &str = "the file has times outside the years 1 to 9998, whose timestamp \
    is null. Check the unit and the epoch in layout or timeFormat.";

/// The time columns of one run. A column that the epoch does not determine stays empty.
pub struct TimeColumns {
    epoch: Epoch,
    /// The epoch in microseconds since 1970, or `None` if it is unknown.
    origin: Option<i64>,
    /// Applies to times of the year. Other times are already in UTC.
    zone: RecordedTimeZone,
    /// A time of year below this value belongs to the year after the file's first year.
    rollover_threshold: i64,
    first_year_len: i64,
    /// The file's first year, if times are relative to its start and it has 365 days.
    non_leap_year: Option<i16>,
    /// The timestamps of the year that contains the last converted time.
    current_year: Range<i64>,
    pending_warning: Option<&'static str>,
    pub timestamps: Vec<i64>,
    pub times_of_year: Vec<i64>,
    pub rtc: Vec<i64>,
}

impl TimeColumns {
    /// `resolve_year` is called only if `epoch` is [`Epoch::Year`].
    pub fn new(
        epoch: Epoch,
        zone: &RecordedTimeZone,
        first_time: Option<i64>,
        resolve_year: impl FnOnce() -> Result<Option<i16>>,
    ) -> Result<Self> {
        let mut columns = TimeColumns {
            epoch,
            origin: None,
            zone: match epoch {
                Epoch::Year { has_offset: false } => zone.clone(),
                _ => RecordedTimeZone::default(),
            },
            rollover_threshold: i64::MIN,
            first_year_len: 0,
            non_leap_year: None,
            current_year: 0..0,
            pending_warning: None,
            timestamps: Vec::new(),
            times_of_year: Vec::new(),
            rtc: Vec::new(),
        };
        match epoch {
            Epoch::Instant(instant) => columns.origin = Some(instant),
            Epoch::Year { .. } => match resolve_year()? {
                Some(year) => columns.set_first_year(year, first_time.unwrap_or(0)),
                None => columns.pending_warning = Some(MISSING_YEAR_WARNING),
            },
            Epoch::Unknown => {}
        }
        Ok(columns)
    }

    fn set_first_year(&mut self, year: i16, first_time: i64) {
        let Range { start, end } = compute_year_range(year);
        (self.origin, self.first_year_len) = (Some(start), end - start);
        self.non_leap_year = (!date(year, 1, 1).in_leap_year()).then_some(year);
        self.rollover_threshold =
            first_time.saturating_sub(i64::from(ROLLOVER_THRESHOLD_DAYS) * MICROS_PER_DAY);
    }

    /// Rejects day 366 in a non-leap year, which means that the configured year is wrong.
    pub fn validate_days(&self, entries: &Entries) -> Result<()> {
        let Some(year) = self.non_leap_year else { return Ok(()) };
        match entries.times.iter().position(|time| time / MICROS_PER_DAY == 365) {
            None => Ok(()),
            Some(index) => Err(invalid_leap_day_error(entries.offsets[index], year)),
        }
    }

    pub fn report_warning(&mut self, path: &str, report: &mut Report) {
        if let Some(warning) = self.pending_warning.take() {
            report.warn(&format!("{path}: {warning}"));
        }
    }

    /// Replaces the columns with the values for `times`.
    pub fn convert_times(&mut self, times: &[i64]) {
        let Some(origin) = self.origin else {
            let column =
                if self.epoch == Epoch::Unknown { &mut self.rtc } else { &mut self.times_of_year };
            return times.clone_into(column);
        };
        let (threshold, year_len) = (self.rollover_threshold, self.first_year_len);
        self.timestamps.resize(times.len(), 0);
        self.times_of_year.resize(times.len(), 0);
        for (i, &time) in times.iter().enumerate() {
            let mut timestamp =
                time.saturating_add(origin + if time < threshold { year_len } else { 0 });
            if self.zone.is_set() && TIMESTAMP_RANGE.contains(&timestamp) {
                timestamp = self.zone.convert_to_utc(timestamp).unwrap_or(AMBIGUOUS_TIME);
            }
            let is_valid = self.current_year.contains(&timestamp)
                || (time != NULL_64 && self.update_current_year(timestamp));
            (self.timestamps[i], self.times_of_year[i]) = if is_valid {
                (timestamp, timestamp - self.current_year.start)
            } else {
                (NULL_64, NULL_64)
            };
        }
    }

    /// Returns `false` if `timestamp` is outside [`TIMESTAMP_RANGE`].
    #[cold]
    fn update_current_year(&mut self, timestamp: i64) -> bool {
        let Some(year) = find_year_range(timestamp) else {
            let is_ambiguous = timestamp == AMBIGUOUS_TIME;
            self.pending_warning =
                Some(if is_ambiguous { AMBIGUOUS_TIME_WARNING } else { OUT_OF_RANGE_WARNING });
            return false;
        };
        self.current_year = year;
        true
    }
}

/// Returns the timestamps of the year that contains `timestamp`, if that is from 1 to 9998.
pub fn find_year_range(timestamp: i64) -> Option<Range<i64>> {
    let instant = Timestamp::from_microsecond(timestamp).ok();
    let instant = instant.filter(|_| TIMESTAMP_RANGE.contains(&timestamp))?;
    Some(compute_year_range(Offset::UTC.to_datetime(instant).year()))
}

/// Returns the timestamps of `year`, in microseconds since 1970.
fn compute_year_range(year: i16) -> Range<i64> {
    let start_of = |year| to_unix_micros(date(year, 1, 1).into(), Offset::UTC);
    start_of(year)..start_of(year + 1)
}
