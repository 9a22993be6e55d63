//! Parses the lines of a table or a word list, and skips those that contain no data.

use std::collections::HashSet;

use bowyer::Result;

use super::cells::{
    QUOTED_LINE_BREAK_REASON, has_unpaired_quote, is_blank_or_comment, quote_cell, trim_single_cell,
};
use super::header::detect_table;
use super::lines::{Line, LineReader, MAX_LINE_LEN};
use super::numbers::{Radix, describe_invalid_word, parse_word};
use super::options::TextOptions;
use super::preamble::DataLayout;
use super::row_parser::RowParser;
use super::word_list::WordListLayout;
use crate::container::flat::time::Epoch;
use crate::container::flat::{Entries, SAMPLE_LEN};

pub struct LineParser {
    radix: Radix,
    /// `None` for a word list.
    row_parser: Option<RowParser>,
    /// The header and title lines, which recur in concatenated files.
    preamble: HashSet<Vec<u8>>,
    layout: DataLayout,
    /// The offset of the first word, if it is shorter than the others.
    truncated_word_offset: Option<u64>,
    /// The number of lines that were taken for titles, unless the file certainly has a header.
    headerless_title_count: Option<usize>,
}

impl LineParser {
    pub fn detect(lines: &mut LineReader, options: &TextOptions) -> Result<Self> {
        let radix = options.radix;
        let fixed_start = options.skipped_line_count.map(|n| lines.skip_lines(n)).transpose()?;
        let start = fixed_start.unwrap_or(0);
        let (mut truncated_word_offset, mut titles) = (None, None);
        let (row_parser, layout) = match detect_table(lines, options, start)? {
            Some((mut parser, header)) => {
                // Any sentence that contains "word" is a header that is delimited by spaces.
                let may_be_prose = parser.is_space_delimited() && !options.columns.is_any_set();
                titles = (header.is_empty() || may_be_prose).then_some(start..header.start);
                let layout =
                    DataLayout::detect_table_layout(lines, &mut parser, start, header, radix)?;
                (Some(parser), layout)
            }
            None => {
                let WordListLayout { data_start, word_width, is_first_word_truncated } =
                    WordListLayout::detect(lines, radix, fixed_start)?;
                truncated_word_offset = is_first_word_truncated.then_some(data_start);
                titles.replace(start..data_start);
                (None, DataLayout { start: data_start, word_width, ..DataLayout::default() })
            }
        };
        let (mut preamble, mut title_count) = (HashSet::new(), 0);
        let skipped_lines = 0..start.min(SAMPLE_LEN as u64);
        for range in [skipped_lines, start..layout.start, layout.inner_header.clone()] {
            lines.visit_range(range, |line, text| {
                if !is_blank_or_comment(text) {
                    preamble.insert(text.to_vec());
                    let is_title = titles.as_ref().is_some_and(|t| t.contains(&line.offset));
                    title_count += usize::from(is_title);
                }
            })?;
        }
        let headerless_title_count = titles.map(|_| title_count);
        Ok(LineParser {
            radix,
            row_parser,
            preamble,
            layout,
            truncated_word_offset,
            headerless_title_count,
        })
    }

    /// Returns the offset of the first line of data.
    pub fn data_start(&self) -> u64 {
        self.layout.start
    }

    pub fn count_titles_if_headerless(&self) -> Option<usize> {
        self.headerless_title_count
    }

    /// Returns whether a line that is skipped as a title could be data.
    pub fn has_ambiguous_titles(&self) -> bool {
        self.layout.has_ambiguous_titles
            || (self.row_parser.is_none() && self.headerless_title_count > Some(0))
    }

    /// Returns to the file's first time, and returns whether its times can wrap.
    pub fn rewind_times(&mut self) -> bool {
        self.row_parser.as_mut().is_some_and(RowParser::rewind_times)
    }

    pub fn epoch(&self) -> Epoch {
        self.row_parser.as_ref().map_or(Epoch::Unknown, RowParser::epoch)
    }

    /// Appends the word in `line` to `entries`, unless the line is blank, a comment, or a repeated
    /// header or title. An error is the reason why the line is malformed.
    #[inline]
    pub fn parse_line(&mut self, line: Line, entries: &mut Entries) -> Result<(), String> {
        let Some(text) = line.text else {
            return Err(format!("the line is longer than {MAX_LINE_LEN} bytes"));
        };
        if self.layout.inner_header.contains(&line.offset) {
            return Ok(());
        }
        let may_be_truncated =
            line.is_unterminated || self.truncated_word_offset == Some(line.offset);
        let truncation = may_be_truncated.then(|| self.detect_truncation(text)).flatten();
        let word = match (truncation, &mut self.row_parser) {
            (Some(reason), _) => Err(reason),
            (None, Some(row_parser)) => row_parser.parse_row(text, self.radix, entries),
            (None, None) if text.len() < self.layout.word_width && self.preamble.contains(text) => {
                return Ok(());
            }
            (None, None) => parse_word(text, self.radix)
                .or_else(|| parse_word(trim_single_cell(text), self.radix))
                .ok_or_else(|| describe_invalid_word(text, self.radix)),
        };
        match word {
            Ok(word) => {
                entries.words.push(word);
                entries.offsets.push(line.offset);
                Ok(())
            }
            Err(reason) => self.classify_error(text, reason),
        }
    }

    /// Returns `Ok` if `text`, which cannot be parsed for `reason`, is not meant to be data.
    #[cold]
    fn classify_error(&self, text: &[u8], reason: String) -> Result<(), String> {
        let is_list_header =
            self.row_parser.is_none() && trim_single_cell(text).eq_ignore_ascii_case(b"word");
        if is_list_header || is_blank_or_comment(text) || self.preamble.contains(text) {
            Ok(())
        } else if has_unpaired_quote(text) && reason != QUOTED_LINE_BREAK_REASON {
            Err(format!("{reason}. Or {QUOTED_LINE_BREAK_REASON}"))
        } else {
            Err(reason)
        }
    }

    /// Returns the reason if `text`, which is the first or last line of the file, is truncated.
    #[cold]
    fn detect_truncation(&mut self, text: &[u8]) -> Option<String> {
        let word = match &mut self.row_parser {
            None => trim_single_cell(text),
            Some(row_parser) => match row_parser.get_word_cell(text) {
                Ok(word) => word,
                Err(reason) => return Some(reason),
            },
        };
        (word.len() < self.layout.word_width).then(|| {
            format!(
                "{} is shorter than the {} characters of the other words, so it is probably \
                 truncated",
                quote_cell(word),
                self.layout.word_width
            )
        })
    }
}
