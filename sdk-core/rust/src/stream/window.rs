use crate::{File, Result};

/// The first read is small, for a query with a limit or one that needs only a header.
const INITIAL_READ_LEN: usize = 64 << 10;

/// Later reads fit in the CPU cache. Longer ones gain nothing, because sequential reads share one
/// request. It must be at least the host's cache block size, so that reads bypass that cache.
const MAX_READ_LEN: usize = 128 << 10;

/// A sliding buffer over a file.
pub struct Window {
    file: File,
    buffer: Vec<u8>,
    /// The file offset of `buffer[0]`.
    start: u64,
    filled_len: usize,
    /// Whether the file ends at or before the end of the buffered bytes.
    at_end_of_file: bool,
    next_read_len: usize,
    mark: u64,
    max_retained_len: usize,
}

impl Window {
    /// Creates a window that retains at most `max_retained_len` bytes after its [mark](Self::mark).
    pub fn new(file: File, max_retained_len: usize) -> Self {
        Window {
            file,
            buffer: Vec::new(),
            start: 0,
            filled_len: 0,
            at_end_of_file: false,
            next_read_len: INITIAL_READ_LEN,
            mark: u64::MAX,
            max_retained_len,
        }
    }

    /// Hints that the bytes from `offset` may be needed again after later bytes. It avoids repeated
    /// reads and does not affect results.
    #[inline]
    pub fn mark(&mut self, offset: u64) {
        self.mark = offset;
    }

    /// Returns the bytes from `offset`: at least `len` of them, unless the file ends first.
    #[inline]
    pub fn get(&mut self, offset: u64, len: usize) -> Result<&[u8]> {
        let end = self.start + self.filled_len as u64;
        if offset < self.start || (offset.saturating_add(len as u64) > end && !self.at_end_of_file)
        {
            self.refill(offset, len)?;
        }
        let skip = (offset - self.start).min(self.filled_len as u64) as usize;
        Ok(&self.buffer[skip..self.filled_len])
    }

    /// Returns the buffered bytes from `offset`, without reading.
    #[inline]
    pub(super) fn get_buffered(&self, offset: u64) -> &[u8] {
        self.buffer[..self.filled_len]
            .get(offset.wrapping_sub(self.start) as usize..)
            .unwrap_or(&[])
    }

    /// Returns the length of a file that ends at or after `offset`. Unlike [`File::length`], it
    /// does not decompress the file a second time.
    pub fn end_after(&mut self, mut offset: u64) -> Result<u64> {
        loop {
            match self.get(offset, 1)?.len() {
                0 => return Ok(offset),
                len => offset += len as u64,
            }
        }
    }

    #[cold]
    fn refill(&mut self, offset: u64, len: usize) -> Result<()> {
        let near_mark = offset
            .checked_sub(self.mark)
            .is_some_and(|distance| distance <= self.max_retained_len as u64);
        let new_start = if near_mark && self.mark >= self.start { self.mark } else { offset };
        let retained = match new_start.checked_sub(self.start) {
            Some(skip) if skip < self.filled_len as u64 => skip as usize..self.filled_len,
            _ => 0..0,
        };
        self.buffer.copy_within(retained.clone(), 0);
        (self.start, self.filled_len, self.at_end_of_file) = (new_start, retained.len(), false);

        // Reading at least as much as was copied keeps the total copying linear in the file length.
        let read_len = self.next_read_len.max(self.filled_len);
        let target_len = ((offset - new_start) as usize + len).max(self.filled_len + read_len);
        if self.buffer.len() < target_len {
            self.buffer.resize(target_len, 0);
        }
        let position = new_start + self.filled_len as u64;
        self.filled_len +=
            self.file.read_at(position, &mut self.buffer[self.filled_len..target_len])?;
        self.at_end_of_file = self.filled_len < target_len;
        self.next_read_len = (self.next_read_len * 4).min(MAX_READ_LEN);
        Ok(())
    }
}
