//! Counts the words that a reader scans for one batch, and their errors.

use std::mem::take;

use bowyer::{Report, vectorised};

use crate::container::Run;
use crate::counters;
use crate::word::flag;

/// A batch ends after this many words even if it has few rows, so that a `limit` can stop early.
pub const MAX_SCANNED_WORD_COUNT: u64 = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct WordCounts {
    word_count: u64,
    pub parity_error_count: u64,
    pub format_error_count: u64,
}

impl WordCounts {
    /// Adds the counts of `run`, and returns them.
    #[inline]
    pub fn add_run(&mut self, run: &impl Run) -> WordCounts {
        let (parity_errors, format_errors) = vectorised(run, |run| {
            (0..run.len()).fold((0u32, 0u32), |(parity, format), i| {
                (
                    parity + u32::from(!run.has_valid_parity(i)),
                    format + u32::from(run.flags(i) & flag::FORMAT_ERROR != 0),
                )
            })
        });
        let counts = WordCounts {
            word_count: run.len() as u64,
            parity_error_count: parity_errors.into(),
            format_error_count: format_errors.into(),
        };
        self.word_count += counts.word_count;
        self.parity_error_count += counts.parity_error_count;
        self.format_error_count += counts.format_error_count;
        counts
    }

    pub fn is_batch_complete(&self) -> bool {
        self.word_count >= MAX_SCANNED_WORD_COUNT
    }

    /// Reports and resets the counts.
    pub fn report_counters(&mut self, report: &mut Report) {
        let counts = take(self);
        report.count(counters::WORDS, counts.word_count);
        report.count(counters::PARITY_ERRORS, counts.parity_error_count);
        report.count(counters::FORMAT_ERRORS, counts.format_error_count);
    }
}
