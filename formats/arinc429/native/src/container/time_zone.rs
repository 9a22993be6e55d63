//! Converts times that were recorded without an offset to UTC.

use bowyer::{Error, Opt, Options, Result};
use jiff::Timestamp;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

pub const RECORDED_TIME_ZONE: Opt<String> = Opt::text(
    "recordedTimeZone",
    "The time zone of times without an offset, such as Europe/Berlin or +02:00. By default UTC.",
);

pub const AMBIGUOUS_TIME_WARNING: &str = "the file has local times that recordedTimeZone repeats or \
    skips at a change of its offset, so their timestamp is null. Read it with a fixed \
    offset, such as recordedTimeZone=+02:00.";

#[derive(Clone, Default)]
pub struct RecordedTimeZone {
    /// `None` is UTC.
    zone: Option<TimeZone>,
    /// The last local second that was converted, and its offset.
    cached_offset: Option<(i64, Option<Offset>)>,
}

impl RecordedTimeZone {
    pub fn new(options: &Options) -> Result<Self> {
        let parse_zone = |text: String| {
            let zone = match text.trim() {
                name if name.starts_with(['+', '-']) => DateTimeParser::new().parse_time_zone(name),
                name => TimeZone::get(name),
            };
            zone.map_err(|_| {
                Error::Options(format!(
                    "Option recordedTimeZone is '{text}'. It takes an IANA time zone such as \
                     Europe/Berlin, or an offset such as +02:00."
                ))
            })
        };
        let zone = options.find(RECORDED_TIME_ZONE)?.map(parse_zone).transpose()?;
        Ok(RecordedTimeZone { zone, cached_offset: None })
    }

    pub fn is_set(&self) -> bool {
        self.zone.is_some()
    }

    /// Converts a local time to UTC, both in microseconds since 1970. Returns `None` if the zone
    /// repeats or skips `local_micros`.
    #[inline]
    pub fn convert_to_utc(&mut self, local_micros: i64) -> Option<i64> {
        let Some(zone) = &self.zone else { return Some(local_micros) };
        let second = local_micros.div_euclid(1_000_000);
        let offset = match self.cached_offset {
            Some((cached_second, offset)) if cached_second == second => offset,
            _ => self.cached_offset.insert((second, find_offset(zone, second))).1,
        };
        Some(local_micros - i64::from(offset?.seconds()) * 1_000_000)
    }
}

fn find_offset(zone: &TimeZone, local_second: i64) -> Option<Offset> {
    // A time outside the calendar's range is left for the caller's range check.
    let Ok(local) = Timestamp::from_second(local_second) else { return Some(Offset::UTC) };
    match zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(local)).offset() {
        AmbiguousOffset::Unambiguous { offset } => Some(offset),
        AmbiguousOffset::Gap { .. } | AmbiguousOffset::Fold { .. } => None,
    }
}
