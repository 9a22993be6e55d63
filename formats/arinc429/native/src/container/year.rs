//! Resolves the year of a file whose times contain only the day of the year.

use std::ops::RangeInclusive;

use bowyer::{Error, Opt, Options, Result};
use regex_lite::Regex;

const YEAR_RANGE: RangeInclusive<i64> = 1900..=2999;

/// A time more than this many days before a file's first time is in the following year. A smaller
/// difference is not a rollover, because files are only approximately in time order.
pub const ROLLOVER_THRESHOLD_DAYS: i16 = 183;

pub const MISSING_YEAR_WARNING: &str = "the file records the day of the year but not the year, so \
    timestamp is null. Set the option year or yearFromPath, or use the column time_of_year.";

pub const YEAR: Opt<i64> = Opt::integer(
    "year",
    "The year of each file's first time packet, if the file has no date.",
    *YEAR_RANGE.start(),
    *YEAR_RANGE.end(),
);

pub const YEAR_FROM_PATH: Opt<String> = Opt::text(
    "yearFromPath",
    "A regular expression whose first group, or whole match, is the year in each file's path.",
);

#[derive(Clone)]
pub struct YearResolver {
    default_year: Option<i16>,
    path_pattern: Option<Regex>,
}

impl YearResolver {
    pub fn new(options: &Options) -> Result<Self> {
        let path_pattern = options.find(YEAR_FROM_PATH)?.map(|pattern| {
            Regex::new(&pattern).map_err(|error| {
                Error::Options(format!(
                    "Option yearFromPath is '{pattern}': {error}. It takes a regular expression \
                     without look-around, such as /(\\d{{4}})/."
                ))
            })
        });
        let default_year = options.find(YEAR)?.map(|year| year as i16);
        Ok(YearResolver { default_year, path_pattern: path_pattern.transpose()? })
    }

    /// Returns the year that `yearFromPath` matches in `path`, or else the option `year`.
    pub fn resolve_year(&self, path: &str) -> Result<Option<i16>> {
        let Some(pattern) = &self.path_pattern else { return Ok(self.default_year) };
        let group = pattern.captures(path).and_then(|groups| groups.get(1).or(groups.get(0)));
        let reason = match group.map(|group| group.as_str()) {
            None if self.default_year.is_some() => return Ok(self.default_year),
            None => "does not match the path".to_owned(),
            Some(text) => match text.parse().ok().filter(|year| YEAR_RANGE.contains(year)) {
                Some(year) => return Ok(Some(year as i16)),
                None => format!(
                    "matches '{text}' in the path, which is not a year from {} to {}",
                    YEAR_RANGE.start(),
                    YEAR_RANGE.end()
                ),
            },
        };
        Err(Error::Options(format!(
            "Cannot determine the year: the file has no date, and yearFromPath '{pattern}' \
             {reason}. Change the pattern, or set the option year for files that it does not match."
        )))
    }
}

/// Returns the error for a time on day 366, at file offset `offset`, if `year` has 365 days.
pub fn invalid_leap_day_error(offset: u64, year: i16) -> Error {
    Error::Options(format!(
        "Invalid year {year}: the time at offset {offset} is on day 366, but {year} is not a leap \
         year. Correct the option year or yearFromPath."
    ))
}
