//! Counts and filters the words of any container, and collects the rows of a batch.

use bowyer::{Report, Vocabulary};

use super::filter::WordFilter;
use super::parameters::Matcher;
use super::row_buffer::RowBuffer;
use super::word_counts::WordCounts;
use crate::container::{MAX_RUN_LEN, RowSink, Run, RunSink};

pub struct BatchBuilder {
    filter: WordFilter,
    /// The indices of the words in the current run that pass `filter`.
    selection: Vec<u32>,
    /// Set for the parameters table, in which a word has any number of rows.
    matcher: Option<Matcher>,
    batch_size: usize,
    max_run_len: usize,
    counts: WordCounts,
    rows: RowBuffer,
}

impl BatchBuilder {
    pub fn new(
        rows: RowBuffer,
        filter: WordFilter,
        matcher: Option<Matcher>,
        batch_size: usize,
    ) -> Self {
        // One run adds at most about `batch_size` rows, however many definitions match.
        let max_rows_per_word = matcher.as_ref().map_or(1, Matcher::max_rows_per_word);
        BatchBuilder {
            filter,
            selection: Vec::new(),
            matcher,
            batch_size,
            max_run_len: (batch_size / max_rows_per_word).clamp(1, MAX_RUN_LEN),
            counts: WordCounts::default(),
            rows,
        }
    }

    pub fn start_batch(&mut self) {
        self.rows.reset(self.batch_size + self.overshoot());
        self.matcher.iter_mut().for_each(Matcher::start_batch);
    }

    /// Returns the maximum length of the next run, or `None` if the batch is complete.
    pub fn next_run_limit(&self, report: &Report) -> Option<usize> {
        let remaining = self.batch_size.saturating_sub(self.rows.len);
        (remaining > 0 && !self.counts.is_batch_complete() && !report.wants_batch())
            .then(|| remaining.max(self.overshoot()).min(self.max_run_len))
    }

    /// Returns the number of words by which a batch may exceed `batch_size`. It avoids splitting
    /// most packets.
    fn overshoot(&self) -> usize {
        self.batch_size / 8
    }

    /// Reports and resets the counters of the batch.
    pub fn report_counters(&mut self, report: &mut Report) {
        self.counts.report_counters(report);
        self.matcher.iter_mut().for_each(|matcher| matcher.report_counters(report));
    }

    pub fn matcher(&self) -> Option<&Matcher> {
        self.matcher.as_ref()
    }

    /// Returns the rows and, for the parameters table, the definition index of each.
    pub fn rows(&mut self) -> (&mut RowBuffer, &[u16]) {
        (&mut self.rows, self.matcher.as_ref().map_or(&[], Matcher::definition_indices))
    }
}

impl RunSink for BatchBuilder {
    fn update_bus_names(&mut self, names: &Vocabulary) {
        self.filter.update_bus_names(names);
        self.matcher.iter_mut().for_each(|matcher| matcher.update_bus_names(names));
    }

    /// Counts the words of `run`, and appends the rows of those that pass the filter.
    fn append_run(&mut self, run: &mut impl Run) {
        self.rows.run_has_parity_errors = self.counts.add_run(run).parity_error_count > 0;
        let (all, needs_times, rows) = (0..run.len(), self.rows.needs_times(), &mut self.rows);
        if self.filter.accepts_all() {
            if needs_times {
                run.prepare_times();
            }
            match &mut self.matcher {
                Some(matcher) => matcher.append_rows(run, all, rows),
                None => rows.append_rows(run, all),
            }
        } else {
            let count = self.filter.select_words(run, needs_times, &mut self.selection);
            let indices = &self.selection[..count];
            match &mut self.matcher {
                Some(matcher) => {
                    matcher.append_rows(run, indices.iter().map(|&i| i as usize), rows)
                }
                None => run.gather_rows(indices, rows),
            }
        }
    }
}
