//! The instants that have a row: the multiples of 1/`rateHz`, rounded down to microseconds.

use std::ops::RangeInclusive;

use bowyer::{Error, Opt, Options, Result};

pub const RATE_HZ: Opt<f64> = Opt::number(
    "rateHz",
    "The rows per second of table=resampled, from 0.0001 to 1000. By default 1.",
);

const DEFAULT_RATE: f64 = 1.0;
const RATE_RANGE: RangeInclusive<f64> = 0.0001..=1000.0;

/// A rate such as 0.0166667 is rounded from a period of whole seconds by at most this fraction.
const MAX_PERIOD_ERROR: f64 = 1e-5;

/// `rows_per_cycle` rows take exactly `cycle_len` microseconds. Row 0 is at time 0.
#[derive(Clone, Copy)]
pub struct Grid {
    cycle_len: i64,
    rows_per_cycle: i64,
}

impl Grid {
    pub fn new(options: &Options) -> Result<Self> {
        let rate = options.find(RATE_HZ)?.unwrap_or(DEFAULT_RATE);
        if !RATE_RANGE.contains(&rate) {
            return Err(Error::Options(format!(
                "Option rateHz is '{rate}'. It takes a number from {} to {}.",
                RATE_RANGE.start(),
                RATE_RANGE.end()
            )));
        }
        let seconds = rate.recip().round();
        if (seconds * rate - 1.0).abs() <= MAX_PERIOD_ERROR {
            return Ok(Grid { cycle_len: seconds as i64 * 1_000_000, rows_per_cycle: 1 });
        }
        let (cycle_len, rows_per_cycle) = (1_000_000_000_000, (rate * 1e6).round() as i64);
        let divisor = compute_gcd(cycle_len, rows_per_cycle);
        Ok(Grid { cycle_len: cycle_len / divisor, rows_per_cycle: rows_per_cycle / divisor })
    }

    /// Returns the time of the row `index`.
    pub fn get_time(self, index: i64) -> i64 {
        (i128::from(index) * i128::from(self.cycle_len)).div_euclid(self.rows_per_cycle.into())
            as i64
    }

    /// Returns the index of the first row at or after `time`.
    pub fn find_row(self, time: i64) -> i64 {
        -(i128::from(-time) * i128::from(self.rows_per_cycle)).div_euclid(self.cycle_len.into())
            as i64
    }

    /// Returns the time that `row_count` rows take, rounded up.
    pub fn measure_duration(self, row_count: usize) -> i64 {
        -self.get_time(-(row_count as i64))
    }

    /// Returns the rows per second, rounded to seven decimals.
    pub fn get_rate(self) -> f64 {
        (self.rows_per_cycle as f64 * 1e13 / self.cycle_len as f64).round() / 1e7
    }
}

fn compute_gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { compute_gcd(b, a % b) }
}
