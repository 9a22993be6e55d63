//! Separates the titles of a word list, a file with one word per line, from its first word.
//!
//! A malformed first word must be reported as a bad record, and not skipped as a title.

use bowyer::Result;

use super::cells::{is_blank_or_comment, trim_single_cell};
use super::lines::LineReader;
use super::numbers::{Radix, WidthDetector, parse_word};

/// The width of a hexadecimal word with leading zeros.
const FULL_WORD_WIDTH: usize = 8;

#[derive(Default)]
pub struct WordListLayout {
    /// The offset of the first line after the titles.
    pub data_start: u64,
    /// The width of all words, or 0 if their widths differ.
    pub word_width: usize,
    /// Whether the first word is shorter than `word_width`.
    pub is_first_word_truncated: bool,
}

impl WordListLayout {
    /// `start` is the offset after the lines that the option `skipRows` skips, if it is set.
    pub fn detect(lines: &mut LineReader, radix: Radix, start: Option<u64>) -> Result<Self> {
        // The first line that can be a title or a word, and the first that cannot be a title.
        let (mut first_ambiguous, mut first_word) = (None, None);
        let (mut widths, mut has_valid_word) = (WidthDetector::default(), false);
        lines.visit_sample(start.unwrap_or(0), |line, text| {
            let text = trim_single_cell(text);
            let is_word = parse_word(text, radix).is_some();
            has_valid_word |= is_word;
            if first_word.is_some() {
                let is_repeated_title = first_ambiguous.is_some() && is_hex_title(text);
                let is_complete = !line.is_unterminated || text.len() >= FULL_WORD_WIDTH;
                if is_word && !is_repeated_title && is_complete {
                    widths.add_width(text.len());
                }
            } else if start.is_some() {
                first_word = Some((line.offset, is_word.then_some(text.len())));
            } else if is_word && is_hex_title(text) {
                first_ambiguous.get_or_insert(line.offset);
            } else if is_word || (!is_blank_or_comment(text) && resembles_word(text)) {
                first_word = Some((line.offset, is_word.then_some(text.len())));
            }
        })?;
        let Some((offset, width)) = first_word.filter(|_| has_valid_word) else {
            let data_start = first_ambiguous.or(start).unwrap_or(0);
            return Ok(WordListLayout { data_start, ..WordListLayout::default() });
        };
        let is_short =
            widths.word_count > 1 && width.is_some_and(|width| width < widths.fixed_width());
        if let Some(width) = width.filter(|_| !is_short) {
            widths.add_width(width);
        }
        let word_width = widths.fixed_width();
        let data_start = first_ambiguous.filter(|_| word_width < FULL_WORD_WIDTH).unwrap_or(offset);
        let is_first_word_truncated = is_short && data_start == offset;
        Ok(WordListLayout { data_start, word_width, is_first_word_truncated })
    }
}

/// Returns whether `text` is a common title that is also valid hexadecimal: `A429` or a year.
fn is_hex_title(text: &[u8]) -> bool {
    matches!(
        text,
        b"429"
            | b"A429"
            | b"a429"
            | [b'1', b'9', b'0'..=b'9', b'0'..=b'9']
            | [b'2', b'0', b'0'..=b'9', b'0'..=b'9']
    )
}

/// Returns whether `text` is a word with a few invalid characters or with other text around it. A
/// date does not match.
pub fn resembles_word(text: &[u8]) -> bool {
    let text = text.strip_prefix(b"0x").unwrap_or(text);
    let digit_count = text.iter().filter(|byte| byte.is_ascii_hexdigit()).count();
    let is_date = text.iter().filter(|byte| b"-/.:".contains(byte)).count() > 1;
    let contains_word = text.split(|byte| !byte.is_ascii_hexdigit()).any(|digits| {
        let is_compact_date = digits.starts_with(b"20") && digits.iter().all(u8::is_ascii_digit);
        digits.len() >= FULL_WORD_WIDTH && !is_compact_date
    });
    contains_word || (digit_count >= 6 && text.len() - digit_count <= 2 && !is_date)
}
