//! The interface that the records and text containers implement.

use std::ops::Range;

use bowyer::{Report, Result};

use super::time::Epoch;
use crate::container::bus_name_table::BusNameTable;

/// The number of bytes at the start of a file that are sampled before any split is read.
pub const SAMPLE_LEN: usize = 64 << 10;

/// Consecutive words in columnar form. A field that the file does not have stays empty.
#[derive(Default)]
pub struct Entries {
    /// In the file's word order.
    pub words: Vec<u32>,
    pub offsets: Vec<u64>,
    /// Relative to [`EntryReader::epoch`], in its unit.
    pub times: Vec<i64>,
    pub channels: Vec<i32>,
    pub buses: Vec<i32>,
    /// Indices into `bus_name_table`.
    pub bus_names: Vec<u16>,
    /// It is not cleared with the other fields.
    pub bus_name_table: BusNameTable,
}

impl Entries {
    pub fn clear(&mut self) {
        self.words.clear();
        self.offsets.clear();
        self.times.clear();
        self.channels.clear();
        self.buses.clear();
        self.bus_names.clear();
    }
}

/// Returns the range to read for the `requested` one. If times can wrap, each depends on all before
/// it, so the first range reads the whole file.
pub fn assign_range(requested: Range<u64>, can_times_wrap: bool) -> Range<u64> {
    match (can_times_wrap, requested.start) {
        (false, _) => requested,
        (true, 0) => 0..u64::MAX,
        (true, _) => 0..0,
    }
}

/// Reads the records or lines in one byte range of a file.
pub trait EntryReader: Send {
    /// The options that an error tells the user to check if the sample fails the parity check.
    const FORMAT_OPTIONS: &str;

    /// Appends at most `max_len` entries, or reports the next corrupt range. Returns `false` at the
    /// end of the range.
    fn read_entries(
        &mut self,
        entries: &mut Entries,
        max_len: usize,
        report: &mut Report,
    ) -> Result<bool>;

    /// Returns the first [valid](super::is_valid_time) time after the range, which has been read.
    fn read_time_after_range(&mut self) -> Result<Option<i64>>;

    fn epoch(&self) -> Epoch;

    /// Returns whether words are built from separate fields, so that they are in wire order.
    fn assembles_words(&self) -> bool {
        false
    }
}
