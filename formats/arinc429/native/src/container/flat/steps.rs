//! Counts the backward steps in the times of a file.

use super::time::{AMBIGUOUS_TIME, Epoch, MICROS_PER_DAY};
use crate::container::run::NULL_64;
use crate::container::year::ROLLOVER_THRESHOLD_DAYS;

pub struct StepCounter {
    /// [`NULL_64`] before the first time.
    previous: i64,
    /// A longer backward step is the end of a year.
    max_step: u64,
}

impl StepCounter {
    pub fn new(epoch: Epoch) -> Self {
        let max_step = match epoch {
            Epoch::Year { .. } => ROLLOVER_THRESHOLD_DAYS as u64 * MICROS_PER_DAY as u64,
            _ => u64::MAX,
        };
        StepCounter { previous: NULL_64, max_step }
    }

    pub fn has_seen_time(&self) -> bool {
        self.previous != NULL_64
    }

    /// Returns the number of `times` that are earlier than the valid time before them.
    pub fn count_steps(&mut self, times: &[i64]) -> u64 {
        let mut step_count = 0;
        for &time in times.iter().filter(|&&time| is_valid_time(time)) {
            let previous = std::mem::replace(&mut self.previous, time);
            step_count += u64::from(time < previous && previous.abs_diff(time) <= self.max_step);
        }
        step_count
    }
}

/// Returns `false` for a time that is absent, ambiguous or too large to represent.
#[inline]
pub fn is_valid_time(time: i64) -> bool {
    (NULL_64 + 1..AMBIGUOUS_TIME).contains(&time)
}
