//! Separates the titles, header and units of a table from its rows.

use std::ops::Range;

use bowyer::Result;

use super::cells::{is_blank_or_comment, trim_single_cell};
use super::lines::LineReader;
use super::numbers::{Radix, WidthDetector, parse_word};
use super::row_parser::RowParser;
use super::word_list::resembles_word;

/// Unless words have a fixed width, a word above the header needs this many characters.
const MIN_UNPADDED_WORD_WIDTH: usize = 6;

/// From this many lines above the header that contain a word, they are rows and not titles.
const MIN_UNPARSED_ROW_COUNT: usize = 3;

/// The lines of a file that hold rows.
#[derive(Default)]
pub struct DataLayout {
    /// The offset of the first row.
    pub start: u64,
    /// The titles, header and units, if rows precede them.
    pub inner_header: Range<u64>,
    /// The width of all words in the sample, or 0 if their widths differ.
    pub word_width: usize,
    /// Whether a line that was taken for a title could also be data.
    pub has_ambiguous_titles: bool,
}

impl DataLayout {
    /// `header` is the range of the header line. It is empty if the table has none. `start` is the
    /// offset after the lines that the option `skipRows` skips.
    pub fn detect_table_layout(
        lines: &mut LineReader,
        parser: &mut RowParser,
        start: u64,
        header: Range<u64>,
        radix: Radix,
    ) -> Result<Self> {
        parser.detect_spacing(lines, header.end)?;
        let (mut header_end, mut expects_units) = (header.end, !header.is_empty());
        let (mut widths, mut all_start_with_digit) = (WidthDetector::default(), true);
        lines.visit_sample(header.end, |line, text| {
            if is_blank_or_comment(text) {
                return;
            }
            let width = parser.measure_word(text, radix);
            if std::mem::take(&mut expects_units) && width.is_none() && parser.is_units_row(text) {
                header_end = line.offset + line.len;
            } else if let Some(width) = width.filter(|_| !line.is_unterminated) {
                widths.add_width(width);
                all_start_with_digit &= starts_with_digit(text);
            }
        })?;

        // A title such as `Flight,12` parses as a row, but does not resemble the rows below.
        let word_width = widths.fixed_width();
        let min_width = match word_width {
            0 => widths.min_width().unwrap_or(usize::MAX).min(MIN_UNPADDED_WORD_WIDTH),
            width => width,
        };
        let needs_digit = all_start_with_digit && widths.word_count > 0 && !parser.is_word_first();
        let (mut rows_above, mut has_ambiguous_titles) = (None::<Range<u64>>, false);
        let mut possible_rows = Vec::new();
        let is_word = |cell: &[u8]| cell.len() >= min_width && parse_word(cell, radix).is_some();
        lines.visit_range(start..header.start, |line, text| {
            let range = line.offset..line.offset + line.len;
            if let Some(width) = parser.measure_word(text, radix) {
                if width >= min_width && (!needs_digit || starts_with_digit(text)) {
                    extend_range(&mut rows_above, range);
                } else {
                    has_ambiguous_titles = true;
                }
            } else if !is_blank_or_comment(text) {
                // A row of another layout or time format must become a bad record.
                let mut tokens = text.split(|byte| b"\t;|, \"".contains(byte));
                let starts_like_row =
                    starts_with_digit(text) || tokens.clone().take(1).any(is_word);
                let allows_text_start = !all_start_with_digit && !parser.is_word_first();
                if starts_like_row && has_word_cell(parser, text, word_width) {
                    extend_range(&mut rows_above, range);
                } else if (starts_like_row || allows_text_start) && tokens.any(is_word) {
                    possible_rows.push(range);
                } else {
                    has_ambiguous_titles |= starts_like_row && rows_above.is_some();
                }
            }
        })?;
        if possible_rows.len() >= MIN_UNPARSED_ROW_COUNT {
            possible_rows.into_iter().for_each(|range| extend_range(&mut rows_above, range));
        } else {
            has_ambiguous_titles |= !possible_rows.is_empty();
        }
        let (start, inner_header) =
            rows_above.map_or((header_end, 0..0), |rows| (rows.start, rows.end..header_end));
        Ok(DataLayout { start, inner_header, word_width, has_ambiguous_titles })
    }
}

fn extend_range(range: &mut Option<Range<u64>>, other: Range<u64>) {
    let range = range.get_or_insert(other.clone());
    *range = range.start.min(other.start)..range.end.max(other.end);
}

/// Returns whether `text` has several cells, of which one is a valid or malformed word.
/// `word_width` is 0 if words have no fixed width.
fn has_word_cell(parser: &mut RowParser, text: &[u8], word_width: usize) -> bool {
    let cells = parser.split_line(text);
    let is_word = |cell: &[u8]| {
        // A title can have a date such as 20240612, or a serial number within a phrase.
        let is_date = cell.starts_with(b"20") && cell.iter().all(u8::is_ascii_digit);
        (word_width == 0 || cell.len() == word_width)
            && !is_date
            && !cell.contains(&b' ')
            && resembles_word(cell)
    };
    cells.len() > 1 && cells.iter_from(0).any(is_word)
}

fn starts_with_digit(text: &[u8]) -> bool {
    matches!(trim_single_cell(text), [b'0'..=b'9' | b'-', ..])
}
