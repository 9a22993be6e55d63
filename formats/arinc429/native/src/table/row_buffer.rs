//! Buffers the rows of one batch in columnar form.

use bowyer::vectorised;

use crate::container::{NULL_32, NULL_64, RowSink, Run};
use crate::word::flag;

/// The values of one field. It stays empty unless the query requires the field.
pub struct FieldBuffer<T> {
    is_required: bool,
    pub values: Vec<T>,
}

impl<T: Copy> FieldBuffer<T> {
    fn new(is_required: bool) -> Self {
        FieldBuffer { is_required, values: Vec::new() }
    }

    fn reset(&mut self, capacity: usize) {
        self.values.clear();
        if self.is_required {
            self.values.reserve(capacity);
        }
    }

    #[inline]
    fn extend<R>(
        &mut self,
        run: &R,
        indices: impl Iterator<Item = usize>,
        get_value: impl Fn(&R, usize) -> T,
    ) {
        if self.is_required {
            vectorised(run, |run| self.values.extend(indices.map(|i| get_value(run, i))));
        }
    }
}

/// The fields that the columns of a batch are built from.
pub struct RowBuffer {
    pub len: usize,
    /// Whether a channel, bus or time may be a null sentinel.
    pub may_have_nulls: bool,
    /// Whether the current run has a parity error. If not, parity is not recomputed for each row.
    pub run_has_parity_errors: bool,
    pub word: FieldBuffer<u32>,
    /// The recorder's flags. [`flag::PARITY_ERROR`] is also set if the word has the wrong parity.
    pub flags: FieldBuffer<u8>,
    pub channel: FieldBuffer<i32>,
    pub bus: FieldBuffer<i32>,
    pub bus_name: FieldBuffer<u16>,
    pub offset: FieldBuffer<i64>,
    pub rtc: FieldBuffer<i64>,
    pub timestamp: FieldBuffer<i64>,
    pub time_of_year: FieldBuffer<i64>,
}

impl RowBuffer {
    /// `is_projected` returns whether the query reads a column of the words table.
    pub fn new(is_projected: impl Fn(&str) -> bool) -> Self {
        let any_projected = |columns: &[&str]| columns.iter().any(|column| is_projected(column));
        RowBuffer {
            len: 0,
            may_have_nulls: false,
            run_has_parity_errors: false,
            word: FieldBuffer::new(any_projected(&["label", "sdi", "ssm", "data", "word"])),
            flags: FieldBuffer::new(any_projected(&["parity_ok", "format_error", "high_speed"])),
            channel: FieldBuffer::new(is_projected("channel")),
            bus: FieldBuffer::new(is_projected("bus")),
            bus_name: FieldBuffer::new(is_projected("bus_name")),
            offset: FieldBuffer::new(is_projected("file_offset")),
            rtc: FieldBuffer::new(is_projected("rtc")),
            timestamp: FieldBuffer::new(is_projected("timestamp")),
            time_of_year: FieldBuffer::new(is_projected("time_of_year")),
        }
    }

    /// Fills `word` and `flags` even if no projected column of the words table uses them.
    pub fn require_words_and_flags(&mut self) {
        (self.word.is_required, self.flags.is_required) = (true, true);
    }

    pub fn needs_times(&self) -> bool {
        self.rtc.is_required || self.timestamp.is_required || self.time_of_year.is_required
    }

    /// Removes all rows, and reserves memory for `capacity` rows.
    pub fn reset(&mut self, capacity: usize) {
        (self.len, self.may_have_nulls) = (0, false);
        self.word.reset(capacity);
        self.flags.reset(capacity);
        self.channel.reset(capacity);
        self.bus.reset(capacity);
        self.bus_name.reset(capacity);
        self.offset.reset(capacity);
        self.rtc.reset(capacity);
        self.timestamp.reset(capacity);
        self.time_of_year.reset(capacity);
    }
}

impl RowSink for RowBuffer {
    /// The loops vectorize if `indices` is a range.
    #[inline]
    fn append_rows(
        &mut self,
        run: &impl Run,
        indices: impl ExactSizeIterator<Item = usize> + Clone,
    ) {
        let iter = || indices.clone();
        self.len += indices.len();
        self.may_have_nulls |= run.may_have_nulls();
        self.word.extend(run, iter(), |run, i| run.word(i));
        if self.run_has_parity_errors {
            self.flags.extend(run, iter(), |run, i| {
                run.flags(i) | (u8::from(!run.has_valid_parity(i)) * flag::PARITY_ERROR)
            });
        } else {
            self.flags.extend(run, iter(), |run, i| run.flags(i));
        }
        self.channel.extend(run, iter(), |run, i| run.channel(i).unwrap_or(NULL_32));
        self.bus.extend(run, iter(), |run, i| run.bus(i).unwrap_or(NULL_32));
        self.bus_name.extend(run, iter(), |run, i| run.bus_name(i));
        self.offset.extend(run, iter(), |run, i| run.offset(i) as i64);
        self.rtc.extend(run, iter(), |run, i| run.rtc(i).unwrap_or(NULL_64));
        self.timestamp.extend(run, iter(), |run, i| run.timestamp(i).unwrap_or(NULL_64));
        self.time_of_year.extend(run, iter(), |run, i| run.time_of_year(i).unwrap_or(NULL_64));
    }
}
