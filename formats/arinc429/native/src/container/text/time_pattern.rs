//! Parses times with a `strptime` pattern.

use jiff::civil::{Time, date};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;
use regex_lite::Regex;

use super::numbers::parse_digits;
use crate::container::flat::TimeUnwrapper;
use crate::container::flat::time::{Epoch, MICROS_PER_DAY, convert_to_unix_micros};
use crate::container::time_zone::RecordedTimeZone;

/// `%Y` also matches the two digits of `%y`, which must not be read as the first century.
const MIN_YEAR: i16 = 1000;

#[derive(Clone)]
pub struct TimePattern {
    /// The pattern without the groups in `group_separators`.
    pattern: String,
    /// The separator before each further group of three fraction digits, as in `%S.%3f.%3f`.
    group_separators: Vec<u8>,
    pub epoch: Epoch,
    pub unwrapper: TimeUnwrapper,
}

impl TimePattern {
    /// An error is a complete sentence.
    pub fn new(format: &str) -> Result<Self, String> {
        let (pattern, group_separators) = split_fraction_groups(format)?;
        // A round trip of an example shows which fields the pattern contains.
        let mut example = BrokenDownTime::from(date(2024, 6, 12).at(14, 30, 15, 500_000_000));
        example.set_offset(Some(Offset::UTC));
        let fields = example
            .to_string(pattern)
            .and_then(|text| BrokenDownTime::parse(pattern, text))
            .map_err(|error| format!("The pattern is invalid: {error}."))?;
        let epoch = match fields.to_date() {
            Ok(_) => Epoch::Instant(0),
            Err(_) if fields.day_of_year().is_some() => {
                Epoch::Year { has_offset: fields.offset().is_some() }
            }
            Err(_) if fields.day().is_none() && fields.hour().is_some() => Epoch::Unknown,
            Err(_) => {
                return Err("A pattern needs a complete date, %j or only a time of day.".into());
            }
        };
        let unwrapper = TimeUnwrapper::new(epoch.nanos_per_unit(), None, epoch == Epoch::Unknown);
        Ok(TimePattern { pattern: pattern.into(), group_separators, epoch, unwrapper })
    }

    /// Returns the time in `cell`, relative to `epoch` and in its unit.
    pub fn parse_time(&mut self, cell: &[u8], zone: &mut RecordedTimeZone) -> Option<i64> {
        let (cell, extra_nanos) = self.strip_fraction_groups(cell)?;
        let mut fields = BrokenDownTime::parse(&self.pattern, cell).ok()?;
        if extra_nanos > 0 {
            fields.set_subsec_nanosecond(Some(fields.subsec_nanosecond()? + extra_nanos)).ok()?;
        }
        if self.epoch == Epoch::Instant(0) {
            let time = fields.to_datetime().ok().filter(|time| time.year() >= MIN_YEAR)?;
            return Some(convert_to_unix_micros(time, fields.offset(), zone));
        }
        let nanos = fields.to_time().ok()?.duration_since(Time::midnight()).as_nanos() as i64;
        let nanos_per_unit = self.epoch.nanos_per_unit();
        let time_of_day = self.unwrapper.unwrap_time(nanos / nanos_per_unit);
        let days = i64::from(fields.day_of_year().unwrap_or(1) - 1);
        let offset_nanos = fields.offset().map_or(0, |o| i64::from(o.seconds()) * 1_000_000_000);
        Some((days * MICROS_PER_DAY - offset_nanos / nanos_per_unit).saturating_add(time_of_day))
    }

    /// Returns `cell` without its further fraction groups, and their value in nanoseconds.
    fn strip_fraction_groups<'a>(&self, mut cell: &'a [u8]) -> Option<(&'a [u8], i32)> {
        let mut nanos = 0;
        for (&separator, weight) in self.group_separators.iter().zip([1000, 1]).rev() {
            let (rest, digits) = cell.split_last_chunk::<3>()?;
            nanos += parse_digits(digits)? as i32 * weight;
            cell = rest.strip_suffix(&[separator])?;
            if cell.iter().rev().take_while(|byte| byte.is_ascii_digit()).count() != 3 {
                return None;
            }
        }
        Some((cell, nanos))
    }
}

/// Returns `format` up to its first fraction, and the separators of the fractions after it. The
/// library would keep only the last fraction.
fn split_fraction_groups(format: &str) -> Result<(&str, Vec<u8>), String> {
    let fraction = Regex::new(r"%[-_0^#]?\d*\.?\d*[fN]").expect("the expression is valid");
    let mut fractions = fraction.find_iter(format);
    let (Some(first), Some(_)) = (fractions.next(), fractions.next()) else {
        return Ok((format, Vec::new()));
    };
    let (pattern, rest) = format.split_at(first.end());
    match *rest.replace("%.3f", ".%3f").as_bytes() {
        [a @ (b'.' | b':' | b',' | b' '), b'%', b'3', b'f'] => Ok((pattern, vec![a])),
        [a @ (b'.' | b':' | b',' | b' '), b'%', b'3', b'f', b, b'%', b'3', b'f'] if a == b => {
            Ok((pattern, vec![a, b]))
        }
        _ => Err("Several fractions must be groups of %3f at the end, as in %S.%3f.%3f.".into()),
    }
}
