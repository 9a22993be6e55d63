//! The options that determine the times of a recording.

use bowyer::{Opt, Options, Result};

use crate::container::time_zone::RecordedTimeZone;
use crate::container::year::YearResolver;

pub const TIME_CHANNEL: Opt<i64> = Opt::integer(
    "timeChannel",
    "The Chapter 10 channel that gives the time. By default, the lowest with an external source.",
    0,
    u16::MAX as i64,
);

pub const TIME_SCALE: Opt<&str> = Opt::choice(
    "timeScale",
    "Whether PTP and native GPS times are converted to UTC, or returned as recorded.",
    &["utc", "recorded"],
)
.default("utc");

#[derive(Clone)]
pub struct ClockOptions {
    pub(super) channel: Option<u16>,
    pub(super) subtracts_leap_seconds: bool,
    pub(super) years: YearResolver,
    pub(super) zone: RecordedTimeZone,
}

impl ClockOptions {
    pub fn new(options: &Options, years: YearResolver, zone: RecordedTimeZone) -> Result<Self> {
        Ok(ClockOptions {
            channel: options.find(TIME_CHANNEL)?.map(|channel| channel as u16),
            subtracts_leap_seconds: options.get(TIME_SCALE)? == "utc",
            years,
            zone,
        })
    }
}
