use std::marker::PhantomData;

use super::Row;
use super::batch::BatchBuilder;
use crate::{Counter, Frame, OptionSpec, Options, Record, Report, Result};

/// How a task finds the first record in its range of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Splitting {
    /// By calling [`RecordFormat::frame`] at each byte. The same search resynchronizes after corrupt
    /// data.
    Markers,
    /// From the offset: every record has this many bytes. A length that is not from 1 to the maximum
    /// record length makes a bad file. Of the results of [`RecordFormat::frame`], only `Invalid` and
    /// `Skip` have an effect.
    Fixed(usize),
    /// Files are not split. One task reads each file, and a corrupt range extends to its end.
    None,
}

/// A format whose files are a stream of records that decode independently.
///
/// The SDK provides splitting, resynchronization, batching, column pruning and filters. See the
/// [crate's documentation](crate) for an example.
pub trait RecordFormat: Clone + Send + Sync + 'static {
    /// The schema: a struct declared with [`row!`](crate::row), which may borrow from the record.
    type Row<'a>: Row;

    /// The maximum length of a record. A longer one is a bad record. A task buffers a small multiple
    /// of this length.
    const MAX_RECORD_LEN: usize;

    /// The format's own options.
    const OPTIONS: &'static [OptionSpec] = &[];

    /// The counters that [`decode`](Self::decode) increments.
    const COUNTERS: &'static [Counter] = &[];

    /// Validates the options and creates the format. It runs on the driver, and once in each task.
    fn new(options: &Options) -> Result<Self>;

    /// Parses the header of a file, and returns its length. An error makes the file a bad file.
    ///
    /// It is called on a clone for each file, so `self` can store the header's values. `head` is up
    /// to the first 64 KiB, and is never empty.
    fn read_header(&mut self, _head: &[u8]) -> Result<usize, String> {
        Ok(0)
    }

    /// Returns how files are split. It is called before any header is read and again after each
    /// header, so the result can depend on the file.
    fn splitting(&self) -> Splitting {
        Splitting::Markers
    }

    /// Frames the record at the start of `bytes`, which is never empty. It must be a pure function.
    /// It is called at every byte of corrupt data, so it should return [`Frame::Invalid`] early.
    fn frame(&self, bytes: &[u8]) -> Frame;

    /// Returns whether the payload of the [skipped](Frame::Skip) record at the start of `bytes` can
    /// contain records. See [`Framing::may_enclose`](crate::stream::Framing::may_enclose).
    fn may_enclose(&self, _bytes: &[u8]) -> bool {
        true
    }

    /// Decodes a record into any number of rows. An error makes it a bad record, and discards the
    /// rows that it pushed.
    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String>;
}

/// Receives the rows and counts of one record.
pub struct Output<'a, F> {
    batch: &'a mut BatchBuilder,
    report: &'a mut Report,
    format: PhantomData<F>,
}

impl<'a, F: RecordFormat> Output<'a, F> {
    #[inline]
    pub(super) fn new(batch: &'a mut BatchBuilder, report: &'a mut Report) -> Self {
        Output { batch, report, format: PhantomData }
    }

    /// Adds `row` if it matches the query's filters. Only the selected columns are stored.
    #[inline(always)]
    pub fn push(&mut self, row: F::Row<'_>) {
        self.batch.push(&row);
    }

    /// Adds `amount` to one of the format's [`COUNTERS`](RecordFormat::COUNTERS).
    #[inline]
    pub fn count(&mut self, counter: Counter, amount: u64) {
        self.report.count(counter, amount);
    }
}
