//! Parses the times in cells.

use bowyer::{Error, Opt, Options, Result};

use super::numbers::{describe_invalid_cell, parse_digits};
use super::time_pattern::TimePattern;
use crate::container::flat::TimeUnwrapper;
use crate::container::flat::time::{AMBIGUOUS_TIME, Epoch, TimeScale, parse_iso};
use crate::container::run::NULL_64;
use crate::container::time_zone::RecordedTimeZone;

pub const TIME_FORMAT: Opt<String> = Opt::text(
    "timeFormat",
    "The format of timeColumn: iso, UNIT:EPOCH such as ms:unix, or a pattern such as %j:%T%.f.",
)
.default("iso");

/// The length of `2024-06-12T14:30:`.
const MINUTE_PREFIX_LEN: usize = 17;

#[derive(Clone)]
pub struct TimeParser {
    syntax: TimeSyntax,
    zone: RecordedTimeZone,
    /// The date cell, a space and the time cell.
    joined_cells: Vec<u8>,
}

#[derive(Clone)]
enum TimeSyntax {
    Iso(MinuteCache),
    Number(TimeScale, TimeUnwrapper),
    Pattern(TimePattern),
}

/// Caches the last minute, so that only the seconds are parsed on most lines.
#[derive(Clone, Default)]
pub struct MinuteCache {
    prefix: [u8; MINUTE_PREFIX_LEN],
    offset: Vec<u8>,
    /// The start of the minute, or `None` if the fast path does not support `prefix` and `offset`.
    unix_micros: Option<i64>,
}

impl TimeParser {
    pub fn new(options: &Options, zone: &RecordedTimeZone, has_date_column: bool) -> Result<Self> {
        let format = options.get(TIME_FORMAT)?;
        let syntax = TimeSyntax::parse(&format, zone, has_date_column).map_err(|reason| {
            Error::Options(format!(
                "Option timeFormat is '{format}'. {reason} It takes iso, UNIT:EPOCH such as \
                 ms:unix, or a pattern such as %d/%m/%Y %H:%M:%S%.f."
            ))
        })?;
        Ok(TimeParser { syntax, zone: zone.clone(), joined_cells: Vec::new() })
    }

    pub fn epoch(&self) -> Epoch {
        match &self.syntax {
            TimeSyntax::Iso(_) => Epoch::Instant(0),
            TimeSyntax::Number(scale, _) => scale.epoch,
            TimeSyntax::Pattern(pattern) => pattern.epoch,
        }
    }

    pub fn unwrapper(&mut self) -> Option<&mut TimeUnwrapper> {
        match &mut self.syntax {
            TimeSyntax::Iso(_) => None,
            TimeSyntax::Number(_, unwrapper) => Some(unwrapper),
            TimeSyntax::Pattern(pattern) => Some(&mut pattern.unwrapper),
        }
    }

    /// Returns to the file's first time, and returns whether its times can wrap.
    pub fn rewind(&mut self) -> bool {
        self.unwrapper().is_some_and(|unwrapper| {
            unwrapper.rewind();
            unwrapper.can_wrap()
        })
    }

    /// Returns the time relative to [`epoch`](Self::epoch) and in its unit, or [`NULL_64`] if the
    /// cell `time` is empty.
    #[inline]
    pub fn parse_cells(&mut self, date: Option<&[u8]>, time: &[u8]) -> Result<i64, String> {
        let TimeParser { syntax, zone, joined_cells } = self;
        let cell = match date {
            _ if time.is_empty() => return Ok(NULL_64),
            None => time,
            Some(date) => {
                joined_cells.clear();
                [date, b" ", time].iter().for_each(|part| joined_cells.extend_from_slice(part));
                joined_cells
            }
        };
        let (time, expected) = match syntax {
            TimeSyntax::Iso(cache) => (
                cache.parse_fast_path(cell, zone).or_else(|| parse_iso(cell, zone)),
                "a time. Check timeFormat",
            ),
            TimeSyntax::Number(scale, unwrapper) => {
                (parse_number(*scale, unwrapper, cell), "a time. Check timeFormat")
            }
            TimeSyntax::Pattern(pattern) => (
                pattern.parse_time(cell, zone),
                "a time. Check timeFormat, in which %Y is a year of four digits and %y one of two",
            ),
        };
        time.ok_or_else(|| describe_invalid_cell(cell, expected))
    }
}

impl TimeSyntax {
    /// An error is a complete sentence.
    fn parse(format: &str, zone: &RecordedTimeZone, has_date_column: bool) -> Result<Self, String> {
        if format.trim().eq_ignore_ascii_case("iso") {
            return Ok(TimeSyntax::Iso(MinuteCache::default()));
        }
        if format.contains('%') {
            let pattern = TimePattern::new(format)?;
            return Ok(TimeSyntax::Pattern(match pattern.epoch {
                Epoch::Unknown if has_date_column => TimePattern::new(&format!("%F {format}"))?,
                _ => pattern,
            }));
        }
        if has_date_column {
            return Err("A number cannot be combined with dateColumn.".into());
        }
        let scale = TimeScale::parse(format, zone)?;
        Ok(TimeSyntax::Number(scale, scale.create_unwrapper(Some(0))))
    }
}

impl MinuteCache {
    /// Parses the extended format, `2024-06-12T14:30:15.5Z`. Returns `None` for any other.
    #[inline]
    fn parse_fast_path(&mut self, cell: &[u8], zone: &mut RecordedTimeZone) -> Option<i64> {
        let (prefix, rest) = cell.split_first_chunk::<MINUTE_PREFIX_LEN>()?;
        let (seconds, rest) = rest.split_first_chunk::<2>()?;
        let (seconds, (nanos, offset)) = (parse_digits(seconds)?, split_fraction(rest));
        if *prefix != self.prefix || !offset.iter().eq(&self.offset) {
            let is_extended = matches!(prefix, [_, _, _, _, b'-', .., b':', _, _, b':']);
            let unix_micros = parse_iso(&[prefix, &b"00"[..], offset].concat(), zone);
            let is_offset = matches!(offset, [] | [b'Z' | b'z' | b'+' | b'-', ..]);
            *self = MinuteCache {
                prefix: *prefix,
                offset: offset.into(),
                unix_micros: unix_micros
                    .filter(|&time| is_extended && is_offset && time != AMBIGUOUS_TIME),
            };
        }
        // A leap second overflows into the next minute, as in Chapter 10.
        (seconds <= 60).then_some(self.unix_micros? + seconds * 1_000_000 + i64::from(nanos / 1000))
    }
}

/// Returns a leading fraction such as `.25` or `,25` in billionths, or else 0, and the rest.
#[inline]
fn split_fraction(text: &[u8]) -> (u32, &[u8]) {
    const WEIGHTS: [u32; 9] =
        [100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1000, 100, 10, 1];
    let [b'.' | b',', rest @ ..] = text else { return (0, text) };
    let (digits, rest) = rest.split_at(rest.iter().take_while(|b| b.is_ascii_digit()).count());
    (digits.iter().zip(WEIGHTS).map(|(digit, weight)| u32::from(digit - b'0') * weight).sum(), rest)
}

#[inline]
fn parse_number(scale: TimeScale, unwrapper: &mut TimeUnwrapper, cell: &[u8]) -> Option<i64> {
    let magnitude = cell.strip_prefix(b"-").unwrap_or(cell);
    let (integer, rest) =
        magnitude.split_at(magnitude.iter().take_while(|b| b.is_ascii_digit()).count());
    let (integer, billionths) = match split_fraction(rest) {
        (billionths, []) => (parse_digits(integer)?, billionths),
        _ => parse_exponent_notation(magnitude)?,
    };
    let is_negative = magnitude.len() < cell.len();
    let (units, billionths) = match (is_negative, billionths) {
        (false, _) => (integer, billionths),
        (true, 0) => (-integer, 0),
        (true, _) => (-integer - 1, 1_000_000_000 - billionths),
    };
    Some(scale.convert_time(unwrapper.unwrap_time(units), billionths))
}

/// Parses a number such as `5e-05` to its integer part and billionths. It rejects one whose digits
/// end before the units, such as `1.77E+09`, because a spreadsheet has rounded it.
#[cold]
fn parse_exponent_notation(cell: &[u8]) -> Option<(i64, u32)> {
    let (mantissa, exponent) = str::from_utf8(cell).ok()?.split_once(['e', 'E'])?;
    let (integer, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let digits = [integer, fraction].concat();
    let decimal_count = fraction.len() as i64 - i64::from(exponent.parse::<i16>().ok()?);
    let decimal_count = u32::try_from(decimal_count).ok()?;
    let number: u128 = digits.parse().ok()?;
    let billionths = match decimal_count.checked_sub(9) {
        Some(excess) => 10u128.checked_pow(excess).map_or(0, |divisor| number / divisor),
        None => number.checked_mul(10u128.pow(9 - decimal_count))?,
    };
    Some(((billionths / 1_000_000_000).try_into().ok()?, (billionths % 1_000_000_000) as u32))
}
