use std::ops::Range;

use super::item::FramingError;
use super::{Item, Record, Window};
use crate::{Damage, File, Result};

/// Iterates over the fixed-length records that start in a range of a file.
pub struct FixedRecords {
    window: Window,
    record_len: usize,
    offset: u64,
    end: u64,
    is_truncated: bool,
}

impl FixedRecords {
    /// Reads records of `record_len` bytes. The file's first record is at offset `header_len`.
    ///
    /// # Panics
    /// If `record_len` is 0.
    pub fn new(file: File, range: Range<u64>, header_len: u64, record_len: usize) -> Self {
        let offset =
            header_len + range.start.saturating_sub(header_len).next_multiple_of(record_len as u64);
        let window = Window::new(file, 0);
        FixedRecords { window, record_len, offset, end: range.end, is_truncated: false }
    }

    /// Returns from 1 to `max_count` consecutive records as one [`Record`]. A partial record at the
    /// end of the file is returned as [`Item::Damage`].
    #[inline]
    pub fn next_run(&mut self, max_count: usize) -> Result<Option<Item<'_>>> {
        let (offset, record_len) = (self.offset, self.record_len);
        if offset >= self.end {
            return Ok(None);
        }
        let bytes = self.window.get(offset, record_len)?;
        if bytes.len() < record_len {
            self.offset = self.end;
            self.is_truncated = !bytes.is_empty();
            let reason = FramingError::Truncated.reason();
            let damage = || Item::Damage(Damage::bad_record(offset, bytes.len() as u64, reason));
            return Ok(self.is_truncated.then(damage));
        }
        let count_in_range = (self.end - offset).div_ceil(record_len as u64);
        let count =
            (count_in_range.min(max_count.max(1) as u64) as usize).min(bytes.len() / record_len);
        self.offset += (count * record_len) as u64;
        Ok(Some(Item::Record(Record { offset, bytes: &bytes[..count * record_len] })))
    }

    /// Returns whether the last [`Item::Damage`] was a record that the end of the file truncates.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }
}
