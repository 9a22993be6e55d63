//! The interface between containers and tables.
//!
//! The sinks are type parameters and not trait objects, so that a table's loops are compiled for
//! each type of [`Run`] and can be vectorized.

use bowyer::{Report, Result, Vocabulary};

use crate::word::has_valid_parity;

/// The maximum number of words in a run. It keeps a run's buffers in the L1 cache.
pub const MAX_RUN_LEN: usize = 2048;

/// Sentinel values for null, which keep loops free of branches.
pub const NULL_32: i32 = i32::MIN;
pub const NULL_64: i64 = i64::MIN;

/// Reads the words in one byte range of one file.
pub trait Container<S: RunSink>: Send {
    /// Appends the next run of at most `max_len` words to `sink`, or reports the next corrupt
    /// range. Returns `false` at the end of the range, and on every later call.
    fn read_run(&mut self, sink: &mut S, max_len: usize, report: &mut Report) -> Result<bool>;

    /// Returns the names that [`Run::bus_name`] indexes. Names are only ever appended.
    fn bus_names(&self) -> &Vocabulary;
}

/// Consumes the runs of a container.
pub trait RunSink {
    fn append_run(&mut self, run: &mut impl Run);

    /// Is called with [`Container::bus_names`] before the first run that uses a new name.
    fn update_bus_names(&mut self, names: &Vocabulary);

    /// Is called between two runs if the clock steps while [`Run::rtc`] is continuous.
    fn mark_clock_step(&mut self) {}
}

/// Stores selected words as rows.
pub trait RowSink {
    /// Appends a row for each word of `run` at `indices`.
    fn append_rows(
        &mut self,
        run: &impl Run,
        indices: impl ExactSizeIterator<Item = usize> + Clone,
    );
}

/// A sequence of consecutive words.
///
/// A table calls each accessor in a separate loop, and only for the columns and words that the
/// query requires, so implementations should be `#[inline]`.
pub trait Run: Sized {
    fn len(&self) -> usize;

    /// Returns the word in wire order.
    fn word(&self, i: usize) -> u32;

    /// Returns the word's offset in the file.
    fn offset(&self, i: usize) -> u64;

    /// Returns the word's [flags](crate::word::flag).
    fn flags(&self, _i: usize) -> u8 {
        0
    }

    /// Returns whether the word has no parity error.
    #[inline]
    fn has_valid_parity(&self, i: usize) -> bool {
        has_valid_parity(self.word(i), self.flags(i))
    }

    fn channel(&self, _i: usize) -> Option<i32> {
        None
    }

    fn bus(&self, _i: usize) -> Option<i32> {
        None
    }

    /// Returns an index into [`Container::bus_names`], or 0 if the bus has no name.
    fn bus_name(&self, _i: usize) -> u16 {
        0
    }

    /// Must be called before `rtc`, `timestamp` or `time_of_year`.
    fn prepare_times(&mut self) {}

    /// Returns the relative time counter, in ticks of 100 ns.
    fn rtc(&self, _i: usize) -> Option<i64> {
        None
    }

    /// Returns the microseconds since 1970.
    fn timestamp(&self, _i: usize) -> Option<i64> {
        None
    }

    /// Returns the microseconds since January 1.
    fn time_of_year(&self, _i: usize) -> Option<i64> {
        None
    }

    /// Returns `true` only if each word is 0 to 1 s after the one before it, and all words have the
    /// same kinds of time. `time_of_year` and `rtc` may still wrap.
    fn is_contiguous(&self) -> bool {
        false
    }

    /// Returns `false` only if every word has a channel, a bus and all three times.
    fn may_have_nulls(&self) -> bool {
        true
    }

    /// Appends a row to `rows` for each word at `indices`, which may contain duplicates.
    fn gather_rows(&mut self, indices: &[u32], rows: &mut impl RowSink) {
        rows.append_rows(self, indices.iter().map(|&i| i as usize));
    }
}
