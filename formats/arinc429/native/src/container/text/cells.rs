//! Splits a line into cells.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

const MAX_QUOTED_LEN: usize = 60;

pub const QUOTED_LINE_BREAK_REASON: &str = "a quoted cell contains a line break, which is not \
    supported. Export the file without line breaks in cells";

#[derive(Clone, Copy, PartialEq)]
pub enum Delimiter {
    Byte(u8),
    /// Two or more spaces. A cell can contain single spaces.
    MultipleSpaces,
    /// One or more spaces.
    Spaces,
}

impl Delimiter {
    /// In order of priority. The later ones are more likely to occur inside a cell.
    pub const ALL: [Delimiter; 6] = [
        Delimiter::Byte(b'\t'),
        Delimiter::Byte(b';'),
        Delimiter::Byte(b'|'),
        Delimiter::Byte(b','),
        Delimiter::MultipleSpaces,
        Delimiter::Spaces,
    ];
}

pub struct CellSplitter {
    delimiter: u8,
    allows_single_spaces: bool,
    /// Created for the first line with a quote, because that is slower than reading a small file.
    csv_reader: Option<Box<Reader>>,
    unquoted_line: Vec<u8>,
    ranges: Vec<Range<usize>>,
}

/// The cells of one line.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    text: &'a [u8],
    ranges: &'a [Range<usize>],
    /// Whether the line ends inside a quoted cell.
    pub has_open_quote: bool,
}

impl CellSplitter {
    pub fn new(delimiter: Delimiter) -> Self {
        CellSplitter {
            delimiter: if let Delimiter::Byte(byte) = delimiter { byte } else { b' ' },
            allows_single_spaces: delimiter == Delimiter::MultipleSpaces,
            csv_reader: None,
            unquoted_line: Vec::new(),
            ranges: Vec::new(),
        }
    }

    /// A space-delimited line cannot represent an empty cell.
    pub fn is_space_delimited(&self) -> bool {
        self.delimiter == b' '
    }

    #[inline]
    pub fn split_line<'a>(&'a mut self, line: &'a [u8]) -> Cells<'a> {
        self.ranges.clear();
        let (mut start, mut has_quotes) = (0, false);
        for index in memchr::memchr2_iter(self.delimiter, b'"', line) {
            has_quotes |= line[index] == b'"';
            self.ranges.push(start..index);
            start = index + 1;
        }
        self.ranges.push(start..line.len());
        let has_open_quote = has_quotes && !self.split_quoted_line(line);
        if self.allows_single_spaces {
            self.ranges.dedup_by(|next, cell| {
                let is_same_cell = next.start < next.end && cell.start < cell.end;
                cell.end = if is_same_cell { next.end } else { cell.end };
                is_same_cell
            });
        }
        if self.is_space_delimited() {
            self.ranges.retain(|range| !range.is_empty());
        }
        let text = if has_quotes { &self.unquoted_line } else { line };
        Cells { text, ranges: &self.ranges, has_open_quote }
    }

    /// Returns whether every quoted cell is closed.
    fn split_quoted_line(&mut self, mut line: &[u8]) -> bool {
        let build = || Box::new(ReaderBuilder::new().delimiter(self.delimiter).build());
        let reader = self.csv_reader.get_or_insert_with(build);
        reader.reset();
        self.ranges.clear();
        self.unquoted_line.resize(line.len() + 3, 0);
        let (mut start, mut end, mut terminator) = (0, 0, &b"\n"[..]);
        loop {
            if line.is_empty() {
                line = std::mem::take(&mut terminator);
            }
            // A line terminator ends the record unless it is quoted.
            let is_terminator_quoted = line.is_empty();
            let (result, read, written) = reader.read_field(line, &mut self.unquoted_line[end..]);
            (line, end) = (&line[read..], end + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { record_end } => {
                    self.ranges.push(start..end);
                    self.unquoted_line[end] = self.delimiter;
                    end += 1;
                    start = end;
                    if record_end {
                        return !is_terminator_quoted;
                    }
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => return false,
            }
        }
    }
}

impl<'a> Cells<'a> {
    /// Returns the trimmed cell at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<&'a [u8]> {
        Some(self.text[self.ranges.get(index)?.clone()].trim_ascii())
    }

    pub fn len(self) -> usize {
        self.ranges.len()
    }

    #[inline]
    pub fn iter_from(self, start: usize) -> impl Iterator<Item = &'a [u8]> {
        (start..self.ranges.len()).filter_map(move |index| self.get(index))
    }
}

/// Removes the whitespace, quotes and trailing delimiters around the only cell of a row.
pub fn trim_single_cell(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'"', rest @ ..]
    | [rest @ .., b' ' | b'\t' | b'"' | b',' | b';' | b'|' | 0x1A] = text
    {
        text = rest;
    }
    text
}

pub fn is_blank_or_comment(text: &[u8]) -> bool {
    trim_single_cell(text).is_empty() || is_comment(trim_single_cell(text))
}

/// A `#` must be followed by a space, which distinguishes a comment from `#N/A` or a line number.
#[inline]
pub fn is_comment(text: &[u8]) -> bool {
    matches!(text, [b'#'] | [b'#', b' ', ..] | [b'/', b'/', ..])
}

/// Returns whether `text` has an odd number of quotes, as each end of a quoted line break has.
pub fn has_unpaired_quote(text: &[u8]) -> bool {
    memchr::memchr_iter(b'"', text).count() % 2 == 1
}

/// Returns the predicate and remedy of an error message if `text` is invalid in the file's encoding.
pub fn describe_invalid_bytes(text: &[u8]) -> Option<&'static str> {
    String::from_utf8_lossy(text).contains(char::REPLACEMENT_CHARACTER).then_some(
        "has bytes that are invalid in its encoding. Set the option charset, such as \
         charset=windows-1252",
    )
}

/// Formats the first [`MAX_QUOTED_LEN`] bytes of `cell` for an error message.
pub fn quote_cell(cell: &[u8]) -> String {
    let prefix = &cell[..cell.len().min(MAX_QUOTED_LEN)];
    format!("'{}'", String::from_utf8_lossy(prefix).escape_debug())
}
