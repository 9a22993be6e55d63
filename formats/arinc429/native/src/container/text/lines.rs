//! Reads the lines that start in a byte range of a file.

use std::ops::{ControlFlow, Range};

use bowyer::stream::Window;
use bowyer::{File, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::container::flat::SAMPLE_LEN;

/// In bytes. A longer line is skipped without being buffered.
pub const MAX_LINE_LEN: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub offset: u64,
    /// The number of bytes in the file, excluding the line terminator.
    pub len: u64,
    /// The content, converted to UTF-8. `None` if it exceeds [`MAX_LINE_LEN`].
    pub text: Option<&'a [u8]>,
    /// Whether the file ends without terminating this line, which may therefore be truncated.
    pub is_unterminated: bool,
}

/// CR and LF each terminate a line, and empty lines are skipped. This supports LF, CRLF and CR.
pub struct LineReader {
    window: Window,
    encoding: &'static Encoding,
    bom_len: u64,
    /// The length of a code unit, in bytes.
    unit_len: usize,
    offset: u64,
    end: u64,
}

impl LineReader {
    /// A byte-order mark overrides `encoding`.
    pub fn new(file: File, encoding: &'static Encoding) -> Result<Self> {
        let mut window = Window::new(file, 0);
        let (encoding, bom_len) = Encoding::for_bom(window.get(0, 3)?).unwrap_or((encoding, 0));
        let unit_len = if is_utf16(encoding) { 2 } else { 1 };
        Ok(LineReader { window, encoding, bom_len: bom_len as u64, unit_len, offset: 0, end: 0 })
    }

    /// Returns the offset after the first `count` lines, including empty ones.
    pub fn skip_lines(&mut self, count: u64) -> Result<u64> {
        let (mut offset, unit_len) = (self.bom_len, self.unit_len);
        for _ in 0..count {
            offset = self.find_line_end(offset, u64::MAX)?;
            let bytes = self.window.get(offset, 2 * unit_len)?;
            let units = &bytes[..bytes.len().min(2 * unit_len)];
            if units.is_empty() {
                break;
            }
            let is_crlf = self.encoding.decode_without_bom_handling(units).0 == "\r\n";
            offset += (unit_len << usize::from(is_crlf)) as u64;
        }
        Ok(offset)
    }

    /// Seeks to the first line that starts in `range`, and limits reading to lines that do.
    pub fn set_range(&mut self, range: Range<u64>) -> Result<()> {
        let unit_len = self.unit_len as u64;
        self.offset = range.start.max(self.bom_len).next_multiple_of(unit_len);
        self.end = range.end;
        if self.offset > self.bom_len {
            self.offset = self.find_line_end(self.offset - unit_len, self.end)? + unit_len;
        }
        Ok(())
    }

    /// Calls `visitor` with each line until it breaks. Returns `false` if the range ends first.
    #[inline]
    pub fn visit_lines(
        &mut self,
        mut visitor: impl FnMut(Line) -> ControlFlow<()>,
    ) -> Result<bool> {
        let (encoding, unit_len) = (self.encoding, self.unit_len);
        while self.offset < self.end {
            let bytes = self.window.get(self.offset, MAX_LINE_LEN + unit_len)?;
            if bytes.is_empty() {
                break;
            }
            let (offset, reaches_eof) = (self.offset, bytes.len() < MAX_LINE_LEN + unit_len);
            let bytes = &bytes[..bytes.len().min(MAX_LINE_LEN + unit_len)];
            let len = find_terminator(bytes, encoding).or(reaches_eof.then_some(bytes.len()));
            let Some(len) = len else {
                let end = self.find_line_end(offset, u64::MAX)?;
                self.offset = end + unit_len as u64;
                let line = Line { offset, len: end - offset, text: None, is_unterminated: false };
                if visitor(line).is_break() {
                    return Ok(true);
                }
                continue;
            };
            let is_crlf = bytes[len..].starts_with(b"\r\n") && unit_len == 1;
            self.offset += (len + unit_len + usize::from(is_crlf)) as u64;
            let decoded;
            let text = match encoding == UTF_8 {
                true => &bytes[..len],
                false => {
                    decoded = encoding.decode_without_bom_handling(&bytes[..len]).0;
                    decoded.as_bytes()
                }
            };
            // Concatenated files have a byte-order mark at the start of each part.
            let text = Some(text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text));
            let line = Line { offset, len: len as u64, text, is_unterminated: len == bytes.len() };
            if len > 0 && visitor(line).is_break() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Like [`visit_lines`](Self::visit_lines), for the lines after the range. It ends the range.
    pub fn visit_lines_after_range(
        &mut self,
        visitor: impl FnMut(Line) -> ControlFlow<()>,
    ) -> Result<()> {
        self.end = u64::MAX;
        self.visit_lines(visitor)?;
        self.end = 0;
        Ok(())
    }

    /// Like [`visit_range`](Self::visit_range), for the [`SAMPLE_LEN`] bytes from `start`.
    pub fn visit_sample(&mut self, start: u64, visitor: impl FnMut(Line, &[u8])) -> Result<()> {
        self.visit_range(start..start + SAMPLE_LEN as u64, visitor)
    }

    /// Calls `visitor` with each line that starts in `range`, and its text. Lines that exceed
    /// [`MAX_LINE_LEN`] are skipped.
    pub fn visit_range(
        &mut self,
        range: Range<u64>,
        mut visitor: impl FnMut(Line, &[u8]),
    ) -> Result<()> {
        self.set_range(range)?;
        self.visit_lines(|line| {
            line.text.inspect(|text| visitor(line, text));
            ControlFlow::Continue(())
        })?;
        Ok(())
    }

    /// Returns the end of the line that contains `offset`, or else an offset at or after `limit`.
    fn find_line_end(&mut self, mut offset: u64, limit: u64) -> Result<u64> {
        while offset < limit {
            let bytes = self.window.get(offset, self.unit_len)?;
            if bytes.len() < self.unit_len {
                return Ok(offset + bytes.len() as u64);
            }
            match find_terminator(bytes, self.encoding) {
                Some(len) => return Ok(offset + len as u64),
                None => offset += (bytes.len() - bytes.len() % self.unit_len) as u64,
            }
        }
        Ok(offset)
    }
}

#[inline]
fn is_utf16(encoding: &Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// Returns the byte index of the first CR or LF.
#[inline]
fn find_terminator(bytes: &[u8], encoding: &Encoding) -> Option<usize> {
    if !is_utf16(encoding) {
        return memchr::memchr2(b'\n', b'\r', bytes);
    }
    let decode = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
    Some(2 * bytes.as_chunks().0.iter().position(|&unit| matches!(decode(unit), 10 | 13))?)
}
