//! Unwraps times that restart after 2^32 ticks or at midnight.

use std::ops::Range;

const NANOS_PER_SECOND: i64 = 1_000_000_000;
const NANOS_PER_DAY: i64 = 86_400 * NANOS_PER_SECOND;

/// A word at most this much older than the previous one can precede the last wrap.
const MAX_DELAY_NANOS: i64 = 60 * NANOS_PER_SECOND;

/// Adds one period to all times after each step from the last sixteenth of a period into the first.
#[derive(Clone, Default)]
pub struct TimeUnwrapper {
    /// The values of each period at which the stored time can wrap.
    periods: Vec<Range<i64>>,
    max_delay: i64,
    previous: Option<i64>,
    /// The sum of the elapsed periods.
    offset: i64,
}

impl TimeUnwrapper {
    /// `counter_min` is the minimum value if the time can be a 32-bit counter.
    pub fn new(nanos_per_tick: i64, counter_min: Option<i64>, can_be_time_of_day: bool) -> Self {
        // A counter of whole seconds lasts for 136 years.
        let counter = counter_min.filter(|_| nanos_per_tick < NANOS_PER_SECOND);
        let has_day = can_be_time_of_day && NANOS_PER_DAY % nanos_per_tick == 0;
        let day = has_day.then(|| 0..NANOS_PER_DAY / nanos_per_tick);
        TimeUnwrapper {
            periods: counter.map(|min| min..min + (1 << 32)).into_iter().chain(day).collect(),
            max_delay: MAX_DELAY_NANOS / nanos_per_tick,
            ..TimeUnwrapper::default()
        }
    }

    /// Returns whether a time depends on the times before it. A period that does not contain the
    /// file's first time is ruled out.
    pub fn can_wrap(&self) -> bool {
        !self.periods.is_empty()
    }

    /// Returns to the start of the file.
    pub fn rewind(&mut self) {
        (self.previous, self.offset) = (None, 0);
    }

    #[inline]
    pub fn unwrap_time(&mut self, ticks: i64) -> i64 {
        if !self.can_wrap() {
            return ticks;
        }
        match self.previous.replace(ticks) {
            None => self.periods.retain(|period| period.contains(&ticks)),
            // The shortest period is one day in seconds.
            Some(previous) if previous.abs_diff(ticks) < 86_400 / 2 => {}
            Some(previous) => self.detect_wrap(previous, ticks),
        }
        ticks.saturating_add(self.offset)
    }

    fn detect_wrap(&mut self, previous: i64, ticks: i64) {
        for &Range { start, end } in &self.periods {
            let len = end - start;
            let (first, last) = (start..start + len / 16, end - len / 16..end);
            if last.contains(&previous) && first.contains(&ticks) {
                self.offset = self.offset.saturating_add(len);
            } else if first.contains(&previous)
                && last.contains(&ticks)
                && self.offset >= len
                && previous + len - ticks <= self.max_delay
            {
                self.offset -= len;
            }
        }
    }
}
