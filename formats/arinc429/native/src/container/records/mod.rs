//! Files of fixed-size binary records.

mod layout;

pub use layout::{BYTE_ORDER, HEADER_BYTES, LAYOUT, RecordLayout};

use bowyer::stream::{FixedRecords, Item};
use bowyer::{Damage, Error, File, Report, Request, Result};

use super::flat::time::Epoch;
use super::flat::{Entries, EntryReader, SAMPLE_LEN, TimeUnwrapper, assign_range, is_valid_time};
use crate::counters;

const OUT_OF_RANGE_REASON: &str = "the channel or bus number is 2^31 or more (if many are, check \
    the options layout and byteOrder, or replace the field with pad:4)";

pub struct RecordReader {
    file: File,
    records: FixedRecords,
    range_end: u64,
    unwrapper: TimeUnwrapper,
    layout: RecordLayout,
    /// The unread records of a run that contains a bad record.
    pending: Vec<u8>,
    /// The file offset of `pending`.
    pending_offset: u64,
}

impl RecordReader {
    /// Returns the reader, and a sample from the start of the file, whatever the requested range.
    pub fn open(request: &Request, layout: &RecordLayout) -> Result<(Self, Entries)> {
        let (file, header_len) = (&request.file, layout.header_len);
        if header_len > 0 && file.read(header_len - 1, 1)?.is_empty() {
            let reason = format!("the file is shorter than its header (headerBytes={header_len})");
            return Err(Error::BadFile(reason));
        }
        let (mut sample, mut unwrapper) = (Entries::default(), layout.create_unwrapper());
        let head = file.read(header_len, SAMPLE_LEN)?;
        layout.decode_records(&head, header_len, &mut unwrapper, &mut sample);
        unwrapper.rewind();
        let range = assign_range(request.range.clone(), unwrapper.can_wrap());
        let reader = RecordReader {
            file: file.clone(),
            range_end: range.end,
            records: FixedRecords::new(file.clone(), range, header_len, layout.record_len),
            unwrapper,
            layout: *layout,
            pending: Vec::new(),
            pending_offset: 0,
        };
        Ok((reader, sample))
    }

    /// Appends the pending records up to the first bad record, and reports that one.
    fn read_pending(&mut self, entries: &mut Entries, max_len: usize, report: &mut Report) {
        let record_len = self.layout.record_len;
        let records = &self.pending[..self.pending.len().min(max_len * record_len)];
        let bad_index = self.layout.find_out_of_range(records);
        let mut consumed = bad_index.map_or(records.len(), |index| index * record_len);
        self.layout.decode_records(
            &records[..consumed],
            self.pending_offset,
            &mut self.unwrapper,
            entries,
        );
        if bad_index.is_some() {
            let offset = self.pending_offset + consumed as u64;
            report.damage(Damage::bad_record(offset, record_len as u64, OUT_OF_RANGE_REASON));
            consumed += record_len;
        }
        self.pending.drain(..consumed);
        self.pending_offset += consumed as u64;
    }
}

impl EntryReader for RecordReader {
    const FORMAT_OPTIONS: &str = "layout, headerBytes, wordOrder and parity";

    fn read_entries(
        &mut self,
        entries: &mut Entries,
        max_len: usize,
        report: &mut Report,
    ) -> Result<bool> {
        if !self.pending.is_empty() {
            self.read_pending(entries, max_len, report);
            return Ok(true);
        }
        match self.records.next_run(max_len)? {
            None => return Ok(false),
            Some(Item::Damage(corruption)) => {
                report.count(counters::TRUNCATED_FILES, self.records.is_truncated().into());
                report.damage(corruption);
            }
            Some(Item::Record(run)) if self.layout.find_out_of_range(run.bytes).is_some() => {
                (self.pending, self.pending_offset) = (run.bytes.to_vec(), run.offset);
            }
            Some(Item::Record(run)) => {
                self.layout.decode_records(run.bytes, run.offset, &mut self.unwrapper, entries)
            }
        }
        Ok(true)
    }

    fn read_time_after_range(&mut self) -> Result<Option<i64>> {
        if self.range_end == u64::MAX {
            return Ok(None);
        }
        let RecordLayout { header_len, record_len, .. } = self.layout;
        let range = self.range_end..u64::MAX;
        let mut records = FixedRecords::new(self.file.clone(), range, header_len, record_len);
        let mut entries = Entries::default();
        while let Some(Item::Record(run)) = records.next_run(1)? {
            if self.layout.find_out_of_range(run.bytes).is_none() {
                self.layout.decode_records(
                    run.bytes,
                    run.offset,
                    &mut self.unwrapper,
                    &mut entries,
                );
            }
            if let Some(&time) = entries.times.first().filter(|&&time| is_valid_time(time)) {
                return Ok(Some(time));
            }
            entries.clear();
        }
        Ok(None)
    }

    fn epoch(&self) -> Epoch {
        self.layout.epoch()
    }
}
