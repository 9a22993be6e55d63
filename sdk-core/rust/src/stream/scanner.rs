//! Defines how a scan from the start of a file divides it into records and corrupt ranges.

use super::item::FramingError;
use super::{Frame, Framing, Record, Window};
use crate::{File, Result};

/// The number of consecutive unverified records that confirm a boundary.
const MIN_CHAIN_LEN: usize = 4;

/// The state of a scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    /// A record is expected at this offset.
    Boundary(u64),
    /// The scan is in corrupt data, and has found no boundary before this offset.
    Searching(u64),
}

impl Position {
    #[inline]
    pub fn offset(self) -> u64 {
        let (Position::Boundary(offset) | Position::Searching(offset)) = self;
        offset
    }
}

/// The content at an offset where a record is expected.
pub(super) enum Step {
    Record(usize),
    Skip(usize),
    /// The file ends inside a skipped record.
    TruncatedSkip,
    /// Corrupt data starts here, and the scan continues from the position.
    Corrupt(FramingError, Position),
    End,
}

/// A [`Frame`], checked against the end of the file.
#[derive(Clone, Copy)]
enum Probe {
    Complete { len: usize, verified: bool, skip: bool },
    TruncatedSkip(usize),
    Truncated,
    Invalid(FramingError),
    End,
}

/// The conditions under which a scan may have accepted a false boundary.
#[derive(Clone, Copy, Default)]
pub(super) struct ScanFlags {
    pub saw_unverified: bool,
    pub saw_corruption: bool,
}

pub(super) struct RecordScanner<F> {
    pub flags: ScanFlags,
    pub window: Window,
    pub framing: F,
    /// The offset and probe of the next record, cached so that each record is framed once.
    lookahead: (u64, Probe),
}

impl<F: Framing> RecordScanner<F> {
    pub fn new(file: File, framing: F) -> Self {
        let window = Window::new(file, (MIN_CHAIN_LEN + 2) * framing.max_len());
        RecordScanner {
            flags: ScanFlags::default(),
            window,
            framing,
            lookahead: (u64::MAX, Probe::End),
        }
    }

    /// Returns the length of the record at `offset` if it and the next record are valid and
    /// buffered. This is the common case of [`step`](Self::step).
    #[inline(always)]
    pub fn step_fast_path(&mut self, offset: u64) -> Option<usize> {
        let (cached_offset, Probe::Complete { len, skip: false, .. }) = self.lookahead else {
            return None;
        };
        let remaining =
            self.window.get_buffered(offset).get(len..).filter(|_| cached_offset == offset)?;
        let (next, verified) = self.frame_buffered(remaining)?;
        self.lookahead =
            (offset + len as u64, Probe::Complete { len: next, verified, skip: false });
        Some(len)
    }

    /// Repeats [`step_fast_path`](Self::step_fast_path) from `start`, and passes each record that
    /// starts before `limit` to `visit` until it returns `false`. Returns the next record's offset.
    ///
    /// The position stays in registers, which matters if records are short.
    #[inline(always)]
    pub fn visit_buffered(
        &mut self,
        start: u64,
        limit: u64,
        mut visit: impl FnMut(Record<'_>) -> bool,
    ) -> u64 {
        let (mut len, mut verified) = match self.lookahead {
            (offset, Probe::Complete { len, verified, skip: false }) if offset == start => {
                (len, verified)
            }
            _ => return start,
        };
        let (mut offset, mut buffered) = (start, self.window.get_buffered(start));
        while offset < limit
            && let Some((bytes, remaining)) = buffered.split_at_checked(len)
            && let Some(next) = self.frame_buffered(remaining)
        {
            let record = Record { offset, bytes };
            (offset, buffered, (len, verified)) = (offset + len as u64, remaining, next);
            if !visit(record) {
                break;
            }
        }
        self.lookahead = (offset, Probe::Complete { len, verified, skip: false });
        offset
    }

    /// Returns the length of the record at the start of `bytes` and whether it is verified, if it
    /// is complete and is not skipped.
    #[inline(always)]
    fn frame_buffered(&self, bytes: &[u8]) -> Option<(usize, bool)> {
        let bytes = &bytes[..bytes.len().min(self.framing.max_len())];
        if bytes.is_empty() {
            return None;
        }
        let (len, verified) = match self.framing.frame(bytes) {
            Frame::Record(len) => (len, false),
            Frame::Verified(len) => (len, true),
            _ => return None,
        };
        (1..=bytes.len()).contains(&len).then_some((len, verified))
    }

    pub fn step(&mut self, offset: u64) -> Result<Step> {
        self.window.mark(offset);
        let probe = if self.lookahead.0 == offset { self.lookahead.1 } else { self.probe(offset)? };
        Ok(match probe {
            Probe::Complete { len, skip, .. } => match self.find_overlap(offset, len)? {
                Some(next) => Step::Corrupt(FramingError::Overlap, Position::Boundary(next)),
                None if skip => Step::Skip(len),
                None => Step::Record(len),
            },
            // A split's look-back cannot cover a record this long, so boundaries inside it count.
            Probe::TruncatedSkip(len) if len > self.framing.max_len() => {
                match self.resync(offset + 1, u64::MAX)? {
                    Position::Boundary(next) if !self.is_end_of_file(next)? => {
                        Step::Corrupt(FramingError::Overlap, Position::Boundary(next))
                    }
                    _ => Step::TruncatedSkip,
                }
            }
            Probe::TruncatedSkip(_) if self.may_enclose(offset)? => Step::TruncatedSkip,
            Probe::TruncatedSkip(_) => {
                let last_byte = self.window.end_after(offset)? - 1;
                match self.find_chain_across(offset + 1, last_byte)? {
                    Some(next) => Step::Corrupt(FramingError::Overlap, Position::Boundary(next)),
                    None => Step::TruncatedSkip,
                }
            }
            Probe::Truncated => {
                Step::Corrupt(FramingError::Truncated, Position::Searching(offset + 1))
            }
            Probe::Invalid(error) => Step::Corrupt(error, Position::Searching(offset + 1)),
            Probe::End => Step::End,
        })
    }

    /// Like [`step`](Self::step), for a format without sync markers.
    pub fn step_without_resync(&mut self, offset: u64) -> Result<Step> {
        self.window.mark(offset);
        let error = match self.probe(offset)? {
            Probe::Complete { len, skip: true, .. } => return Ok(Step::Skip(len)),
            Probe::Complete { len, .. } => return Ok(Step::Record(len)),
            Probe::TruncatedSkip(_) => return Ok(Step::TruncatedSkip),
            Probe::End => return Ok(Step::End),
            Probe::Truncated => FramingError::Truncated,
            Probe::Invalid(error) => error,
        };
        Ok(Step::Corrupt(error, Position::Boundary(self.window.end_after(offset)?)))
    }

    /// Scans until the position is at or after `limit`, or at the end of the file.
    pub fn advance(&mut self, mut position: Position, limit: u64) -> Result<Position> {
        loop {
            position = match position {
                _ if position.offset() >= limit => return Ok(position),
                Position::Searching(start) => self.resync(start, limit)?,
                Position::Boundary(offset) => match self.step(offset)? {
                    Step::Record(len) | Step::Skip(len) => Position::Boundary(offset + len as u64),
                    Step::Corrupt(_, next) => {
                        self.flags.saw_corruption = true;
                        next
                    }
                    Step::TruncatedSkip => Position::Boundary(self.window.end_after(offset)?),
                    Step::End => return Ok(position),
                },
            };
        }
    }

    /// Searches `start..limit` for a boundary. The end of the file is one.
    pub fn resync(&mut self, mut start: u64, limit: u64) -> Result<Position> {
        while start < limit {
            self.window.mark(start);
            let Some(offset) = self.find_candidate(start, limit)? else {
                return Ok(Position::Searching(limit));
            };
            self.window.mark(offset);
            start = match self.probe(offset)? {
                Probe::End => return Ok(Position::Boundary(offset)),
                Probe::TruncatedSkip(len) if len <= self.framing.max_len() => {
                    return Ok(Position::Boundary(offset));
                }
                Probe::Complete { len, verified, .. }
                    if verified || self.starts_chain(offset)? =>
                {
                    match self.find_overlap(offset, len)? {
                        None => return Ok(Position::Boundary(offset)),
                        Some(next) => next,
                    }
                }
                _ => offset + 1,
            };
        }
        Ok(Position::Searching(start))
    }

    pub fn is_end_of_file(&mut self, offset: u64) -> Result<bool> {
        Ok(self.window.get(offset, 1)?.is_empty())
    }

    fn may_enclose(&mut self, offset: u64) -> Result<bool> {
        let max_len = self.framing.max_len();
        Ok(self.framing.may_enclose(self.window.get(offset, max_len)?))
    }

    fn is_truncated_at(&mut self, offset: u64) -> Result<bool> {
        Ok(matches!(self.probe(offset)?, Probe::Truncated))
    }

    #[inline]
    fn probe(&mut self, offset: u64) -> Result<Probe> {
        let max_len = self.framing.max_len();
        let mut min_len = 1;
        loop {
            let bytes = self.window.get(offset, min_len)?;
            let available = bytes.len().min(max_len);
            if available < min_len {
                return Ok(if available == 0 { Probe::End } else { Probe::Truncated });
            }
            let (len, verified, skip) = match self.framing.frame(&bytes[..available]) {
                Frame::Invalid(reason) => return Ok(Probe::Invalid(FramingError::Invalid(reason))),
                Frame::NeedMore if available == max_len => {
                    return Ok(Probe::Invalid(FramingError::TooLong));
                }
                Frame::NeedMore => {
                    min_len = available + 1;
                    continue;
                }
                Frame::Record(len) => (len, false, false),
                Frame::Verified(len) => (len, true, false),
                Frame::Skip(len) => (len, true, true),
            };
            return Ok(if len == 0 {
                Probe::Invalid(FramingError::ZeroLength)
            } else if len > max_len && !skip {
                Probe::Invalid(FramingError::TooLong)
            } else if len <= available
                || !self.is_end_of_file(offset.saturating_add(len as u64 - 1))?
            {
                Probe::Complete { len, verified, skip }
            } else if skip {
                Probe::TruncatedSkip(len)
            } else {
                Probe::Truncated
            });
        }
    }

    /// Returns the first offset in `start..limit` at which the frame is not invalid.
    fn find_candidate(&mut self, mut start: u64, limit: u64) -> Result<Option<u64>> {
        let max_len = self.framing.max_len();
        while start < limit {
            let bytes = self.window.get(start, 1)?;
            if bytes.is_empty() {
                return Ok(Some(start));
            }
            let count = (limit - start).min(bytes.len() as u64) as usize;
            let found = (0..count).find(|&i| {
                let frame = self.framing.frame(&bytes[i..bytes.len().min(i + max_len)]);
                !matches!(frame, Frame::Invalid(_))
            });
            if let Some(i) = found {
                return Ok(Some(start + i as u64));
            }
            start += count as u64;
        }
        Ok(None)
    }

    /// Returns whether enough consecutive records start at `offset` to confirm a boundary there.
    fn starts_chain(&mut self, mut offset: u64) -> Result<bool> {
        for _ in 0..MIN_CHAIN_LEN {
            match self.probe(offset)? {
                Probe::Complete { len, verified: false, .. } => {
                    self.flags.saw_unverified = true;
                    offset += len as u64;
                }
                Probe::Invalid(_) => {
                    self.flags.saw_corruption = true;
                    return Ok(false);
                }
                _ => break,
            }
        }
        Ok(true)
    }

    /// Returns the offset of the next record if the record at `offset` is incomplete.
    ///
    /// The length of an incomplete record covers the records that follow it. Unlike records in its
    /// payload, they extend past its declared end.
    #[inline]
    fn find_overlap(&mut self, offset: u64, len: usize) -> Result<Option<u64>> {
        let end = offset + len as u64;
        self.lookahead = (end, self.probe(end)?);
        match self.lookahead.1 {
            Probe::Invalid(_) | Probe::Truncated => self.find_chain_across(offset + 1, end),
            _ => Ok(None),
        }
    }

    /// Returns the first offset in `start..end` from which consecutive records extend past `end`.
    #[cold]
    fn find_chain_across(&mut self, mut start: u64, end: u64) -> Result<Option<u64>> {
        while let Some(first) = self.find_candidate(start, end)? {
            let mut next = first;
            start = first + 1;
            while next < end {
                let Probe::Complete { len, .. } = self.probe(next)? else { break };
                start = next + 1;
                next += len as u64;
            }
            if next > end && self.starts_chain(next)? && !self.is_truncated_at(next)? {
                return Ok(Some(first));
            }
        }
        Ok(None)
    }
}
