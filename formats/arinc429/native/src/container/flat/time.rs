//! The units and epochs of the times that are stored with words.

use jiff::civil::{DateTime, date};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::wrap::TimeUnwrapper;
use crate::container::run::NULL_64;
use crate::container::time_zone::RecordedTimeZone;

pub const MICROS_PER_DAY: i64 = 86_400_000_000;
const BILLION: i64 = 1_000_000_000;

/// Stands for a local time that `recordedTimeZone` repeats or skips.
pub const AMBIGUOUS_TIME: i64 = i64::MAX - 1;

/// The origin and unit of a converted time.
#[derive(Clone, Copy, PartialEq)]
pub enum Epoch {
    /// Microseconds since an instant, which is given in microseconds since 1970.
    Instant(i64),
    /// Microseconds since January 1, in UTC if `has_offset` is set and otherwise in local time.
    Year { has_offset: bool },
    /// Ticks of 100 ns since an unknown instant.
    Unknown,
}

impl Epoch {
    pub fn nanos_per_unit(self) -> i64 {
        if self == Epoch::Unknown { 100 } else { 1000 }
    }
}

/// The unit and epoch of a time that is stored as a number.
#[derive(Clone, Copy)]
pub struct TimeScale {
    /// The stored unit, in thousandths of the epoch's unit.
    unit_thousandths: i64,
    pub epoch: Epoch,
}

impl TimeScale {
    /// Parses `UNIT:EPOCH`. An error is a complete sentence.
    pub fn parse(text: &str, zone: &RecordedTimeZone) -> Result<Self, String> {
        let (unit, epoch) = text.split_once(':').unwrap_or((text, ""));
        let unit = unit.trim().to_ascii_lowercase();
        let (multiple, name) = unit.split_at(unit.bytes().take_while(u8::is_ascii_digit).count());
        let multiple = if multiple.is_empty() { Some(1) } else { multiple.parse::<i64>().ok() };
        let units = [("ns", 1), ("us", 1000), ("ms", 1_000_000), ("s", BILLION)];
        let nanos = units.iter().find(|(unit_name, _)| *unit_name == name);
        let nanos = nanos.and_then(|(_, nanos)| multiple?.checked_mul(*nanos));
        let Some(nanos @ 1..=BILLION) = nanos else {
            return Err(format!(
                "The unit '{unit}' is not s, ms, us, ns or a multiple up to 1 s, such as 20ns."
            ));
        };
        let epoch = match epoch.trim().to_ascii_lowercase().as_str() {
            "unix" => Epoch::Instant(0),
            "year" => Epoch::Year { has_offset: false },
            "none" => Epoch::Unknown,
            instant => match parse_iso(instant.as_bytes(), &mut zone.clone()) {
                Some(AMBIGUOUS_TIME) => {
                    return Err(format!("The epoch '{epoch}' is ambiguous in recordedTimeZone."));
                }
                Some(micros) => Epoch::Instant(micros),
                None => {
                    return Err(format!(
                        "The epoch '{epoch}' is not unix, year, none or an ISO date or time."
                    ));
                }
            },
        };
        Ok(TimeScale { unit_thousandths: nanos * 1000 / epoch.nanos_per_unit(), epoch })
    }

    /// `counter_min` is the minimum value if the stored time can be a 32-bit counter.
    pub fn create_unwrapper(self, counter_min: Option<i64>) -> TimeUnwrapper {
        let can_be_time_of_day = match self.epoch {
            Epoch::Instant(_) => true,
            Epoch::Year { .. } => false,
            Epoch::Unknown => counter_min.is_some(),
        };
        let nanos_per_tick = self.unit_thousandths * self.epoch.nanos_per_unit() / 1000;
        TimeUnwrapper::new(nanos_per_tick, counter_min, can_be_time_of_day)
    }

    /// Converts a stored time of `units` and `billionths` of a unit to the epoch's unit, rounding
    /// down. Returns `i64::MAX` on overflow.
    #[inline]
    pub fn convert_time(self, units: i64, billionths: u32) -> i64 {
        let scale = self.unit_thousandths;
        let fraction = (u64::from(billionths) * scale as u64 / BILLION as u64) as i64;
        let low = (units.rem_euclid(1000) * scale + fraction) / 1000;
        let high = units.div_euclid(1000).checked_mul(scale);
        high.and_then(|high| high.checked_add(low)).filter(|&n| n != NULL_64).unwrap_or(i64::MAX)
    }
}

/// Parses an ISO 8601 date or time into microseconds since 1970, or [`AMBIGUOUS_TIME`].
pub fn parse_iso(text: &[u8], zone: &mut RecordedTimeZone) -> Option<i64> {
    let pieces = Pieces::parse(text).ok()?;
    if pieces.offset().is_none() && pieces.time_zone_annotation().is_some() {
        return None;
    }
    let time = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    Some(convert_to_unix_micros(time, pieces.to_numeric_offset(), zone))
}

/// Returns the microseconds since 1970, or [`AMBIGUOUS_TIME`]. `zone` applies if there is no `offset`.
pub fn convert_to_unix_micros(
    time: DateTime,
    offset: Option<Offset>,
    zone: &mut RecordedTimeZone,
) -> i64 {
    match offset {
        Some(offset) => to_unix_micros(time, offset),
        None => zone.convert_to_utc(to_unix_micros(time, Offset::UTC)).unwrap_or(AMBIGUOUS_TIME),
    }
}

/// Returns the microseconds since 1970, rounded down.
pub fn to_unix_micros(time: DateTime, offset: Offset) -> i64 {
    let local = time.duration_since(date(1970, 1, 1).into()).as_nanos().div_euclid(1000) as i64;
    local - i64::from(offset.seconds()) * 1_000_000
}
