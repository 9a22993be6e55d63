use std::ops::Range;

use super::item::FramingError;
use super::scanner::{Position, RecordScanner, ScanFlags, Step};
use super::{Framing, Item, Record};
use crate::{Damage, DamageKind, Error, File, Result};

/// The look-back distance, in maximum record lengths, that leaves any enclosing record.
const SHORT_LOOK_BACK: usize = 2;

/// The look-back distance near corrupt data, where unverified records may fail to form a chain.
const LONG_LOOK_BACK: usize = 16;

/// Iterates over the records and corrupt ranges that start in a range of a file.
///
/// For any division of a file into ranges, the ranges together return the same items as one scan
/// from the start of the file. A range finds its first record by scanning from before its start,
/// far enough to leave a record whose payload looks like records. At its end it checks that the
/// next range starts at the same position, and fails with [`Error::SplitMismatch`] otherwise.
pub struct Records<F> {
    scanner: RecordScanner<F>,
    header_len: u64,
    offset: u64,
    end: u64,
    /// The position at which the scan reached `end`.
    end_position: Option<Position>,
    /// Whether `end_position` has been compared with the start of the next range.
    is_end_checked: bool,
    has_markers: bool,
    returns_skipped_records: bool,
    is_truncated: bool,
}

impl<F: Framing> Records<F> {
    /// Reads a range of a file whose first record is at offset `header_len`.
    pub fn new(file: File, range: Range<u64>, header_len: u64, framing: F) -> Result<Self> {
        let mut records = Records {
            end: range.end,
            has_markers: true,
            ..Records::without_markers(file, header_len, framing)
        };
        let position = records.find_position(range.start)?;
        records.resume(position)?;
        Ok(records)
    }

    /// Reads a whole file that has no sync markers. A corrupt range extends to the end of the file.
    pub fn without_markers(file: File, header_len: u64, framing: F) -> Self {
        Records {
            scanner: RecordScanner::new(file, framing),
            header_len,
            offset: header_len,
            end: u64::MAX,
            end_position: None,
            is_end_checked: false,
            has_markers: false,
            returns_skipped_records: false,
            is_truncated: false,
        }
    }

    /// Returns [skipped](super::Frame::Skip) records too, each cut to the maximum record length.
    pub fn with_skipped_records(self) -> Self {
        Records { returns_skipped_records: true, ..self }
    }

    /// Moves the end of the range to the end of the file. Call it after the last item of the range,
    /// to read rows that belong to this range but start after it.
    pub fn extend_to_end_of_file(&mut self) -> Result<()> {
        self.end = u64::MAX;
        self.end_position.take().map_or(Ok(()), |position| self.resume(position))
    }

    /// Returns the next record, for a search in bytes that another range reports on. Unlike
    /// [`next_item`](Self::next_item), it does not follow corrupt data past the end of the range,
    /// and does not check that end.
    pub fn next_record(&mut self) -> Result<Option<Record<'_>>> {
        while self.offset < self.end {
            match self.step()? {
                Step::Skip(len) if !self.returns_skipped_records => self.skip_record(len)?,
                Step::Record(len) | Step::Skip(len) => return self.take_record(len).map(Some),
                Step::Corrupt(_, next) => self.resume(next)?,
                Step::TruncatedSkip | Step::End => break,
            }
        }
        Ok(None)
    }

    /// Returns the next record or corrupt range.
    #[inline(always)]
    pub fn next_item(&mut self) -> Result<Option<Item<'_>>> {
        let offset = self.offset;
        if self.has_markers
            && offset < self.end
            && let Some(len) = self.scanner.step_fast_path(offset)
        {
            self.set_position(Position::Boundary(offset + len as u64));
            let bytes = &self.scanner.window.get_buffered(offset)[..len];
            return Ok(Some(Item::Record(Record { offset, bytes })));
        }
        self.next_slow_path()
    }

    /// Passes the next records to `visit`, until it returns `false` or the next item needs
    /// [`next_item`](Self::next_item). It may pass none.
    #[inline(always)]
    pub(crate) fn visit_buffered(&mut self, visit: impl FnMut(Record<'_>) -> bool) {
        if self.has_markers && self.offset < self.end {
            let offset = self.scanner.visit_buffered(self.offset, self.end, visit);
            self.set_position(Position::Boundary(offset));
        }
    }

    /// Returns whether the last [`Item::Damage`] was a record that the end of the file truncates.
    /// That includes a [skipped](super::Frame::Skip) record.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    #[inline(never)]
    fn next_slow_path(&mut self) -> Result<Option<Item<'_>>> {
        while self.offset < self.end {
            match self.step()? {
                Step::Skip(len) if !self.returns_skipped_records => self.skip_record(len)?,
                Step::Record(len) | Step::Skip(len) => {
                    return Ok(Some(Item::Record(self.take_record(len)?)));
                }
                Step::End => break,
                Step::TruncatedSkip => return Ok(Some(Item::Damage(self.skip_to_end_of_file()?))),
                Step::Corrupt(error, next) => {
                    return Ok(Some(Item::Damage(self.skip_corrupt_range(error, next)?)));
                }
            }
        }
        self.check_end_position()?;
        Ok(None)
    }

    #[inline]
    fn step(&mut self) -> Result<Step> {
        match self.has_markers {
            true => self.scanner.step(self.offset),
            false => self.scanner.step_without_resync(self.offset),
        }
    }

    #[inline]
    fn skip_record(&mut self, len: usize) -> Result<()> {
        self.resume(Position::Boundary(self.offset + len as u64))
    }

    #[inline]
    fn take_record(&mut self, len: usize) -> Result<Record<'_>> {
        let (offset, returned_len) = (self.offset, len.min(self.scanner.framing.max_len()));
        self.skip_record(len)?;
        Ok(Record {
            offset,
            bytes: &self.scanner.window.get(offset, returned_len)?[..returned_len],
        })
    }

    /// Moves to the next boundary, or to the end of the range if there is none before it.
    #[inline]
    fn resume(&mut self, mut position: Position) -> Result<()> {
        if let Position::Searching(start) = position {
            position = self.scanner.resync(start, self.end)?;
        }
        self.set_position(position);
        Ok(())
    }

    #[inline]
    fn set_position(&mut self, position: Position) {
        self.offset = position.offset();
        if self.offset >= self.end {
            self.end_position = Some(position);
        }
    }

    #[cold]
    fn skip_to_end_of_file(&mut self) -> Result<Damage> {
        let offset = self.offset;
        let end = self.scanner.window.end_after(offset)?;
        self.resume(Position::Boundary(end))?;
        self.is_truncated = true;
        let reason = "the file ends inside a record that holds no rows".into();
        Ok(Damage { kind: DamageKind::Harmless, offset, length: end - offset, reason })
    }

    #[cold]
    fn skip_corrupt_range(&mut self, mut error: FramingError, next: Position) -> Result<Damage> {
        let offset = self.offset;
        self.resume(next)?;
        let end = match self.end_position {
            Some(Position::Searching(start)) => self.scanner.resync(start, u64::MAX)?.offset(),
            _ => self.offset,
        };
        let reaches_end_of_file = self.scanner.is_end_of_file(end)?;
        if error == FramingError::Truncated && !reaches_end_of_file {
            error = FramingError::LengthExceedsFile;
        }
        self.is_truncated = error == FramingError::Truncated;
        Ok(if offset == 0 && reaches_end_of_file && !self.is_truncated {
            let reason = format!("the file holds no record of this format ({})", error.reason());
            Damage { kind: DamageKind::BadFile, offset, length: end, reason }
        } else {
            Damage::bad_record(offset, end - offset, error.reason())
        })
    }

    /// Returns the position of a scan from the start of the file when it reaches `offset`.
    fn find_position(&mut self, offset: u64) -> Result<Position> {
        self.scanner.flags = ScanFlags::default();
        let position = self.scan_up_to(offset, SHORT_LOOK_BACK)?;
        let ScanFlags { saw_unverified, saw_corruption } = self.scanner.flags;
        if saw_unverified && saw_corruption {
            return self.scan_up_to(offset, LONG_LOOK_BACK);
        }
        Ok(position)
    }

    fn scan_up_to(&mut self, offset: u64, look_back: usize) -> Result<Position> {
        let start = offset.saturating_sub((look_back * self.scanner.framing.max_len()) as u64);
        let position = match start > self.header_len {
            true => Position::Searching(start),
            false => Position::Boundary(self.header_len),
        };
        self.scanner.advance(position, offset)
    }

    fn check_end_position(&mut self) -> Result<()> {
        let Some(end_position) = self.end_position else { return Ok(()) };
        if std::mem::replace(&mut self.is_end_checked, true)
            || self.scanner.is_end_of_file(self.end)?
        {
            return Ok(());
        }
        let is_consistent = match (end_position, self.find_position(self.end)?) {
            (end_position, next_start) if end_position == next_start => true,
            // Inside a skipped record that is longer than the look-back, one scan finds no boundary.
            (Position::Boundary(offset), Position::Searching(start))
            | (Position::Searching(start), Position::Boundary(offset)) => {
                self.scanner.resync(start, offset + 1)? == Position::Boundary(offset)
            }
            _ => false,
        };
        if is_consistent { Ok(()) } else { Err(Error::SplitMismatch { offset: self.end }) }
    }
}
