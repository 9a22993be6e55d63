//! Detects the header and the delimiter of a table, below any title lines.

use std::ops::{ControlFlow, Range};

use bowyer::{Error, Result};

use super::cells::{
    CellSplitter, QUOTED_LINE_BREAK_REASON, describe_invalid_bytes, has_unpaired_quote, is_comment,
    trim_single_cell,
};
use super::columns::{find_column, parse_column_number};
use super::lines::LineReader;
use super::numbers::parse_word;
use super::options::TextOptions;
use super::row_parser::RowParser;
use crate::container::flat::SAMPLE_LEN;

/// A line that contains the word column. A title can also contain its name, so a candidate is
/// replaced by one of higher [`Rank`] until a data row is found.
struct Candidate {
    rank: Rank,
    parser: Result<RowParser>,
    text: Vec<u8>,
    header: Range<u64>,
}

/// Compared field by field, in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    has_all_columns: bool,
    /// Whether the line has several cells and a delimiter other than spaces.
    is_delimited: bool,
    is_not_comment: bool,
    offset: u64,
}

/// Returns the table's parser and the range of its header, or `None` for a word list. The search
/// begins at offset `start`. A table without a header has an empty range there.
pub fn detect_table(
    lines: &mut LineReader,
    options: &TextOptions,
    start: u64,
) -> Result<Option<(RowParser, Range<u64>)>> {
    let (radix, word_column) = (options.radix, options.columns.word_column());
    let requires_table = options.columns.is_any_set();
    let has_header = parse_column_number(word_column).is_none();
    let is_header_first = has_header && options.skipped_line_count.is_some();
    let mut splitters: Vec<_> = options.delimiters.iter().copied().map(CellSplitter::new).collect();
    let mut problem = None;
    let (mut best, mut word_line_count) = (None::<Candidate>, 0);
    lines.set_range(start..start + SAMPLE_LEN as u64)?;
    lines.visit_lines(|line| {
        let (text, mut is_row) = (line.text.unwrap_or_default(), false);
        problem = problem.take().or_else(|| describe_unreadable_line(text));
        if let Some(Candidate { parser: Ok(parser), text: header, .. }) = &mut best {
            is_row = parser.is_valid_row(text, radix);
            // A line without digits can be the real header, with a hexadecimal name such as Dec.
            if header == text || (is_row && text.iter().any(u8::is_ascii_digit)) {
                return ControlFlow::Break(());
            }
        }
        // A word list needs two such lines, because one can be a title, such as a year.
        word_line_count += usize::from(parse_word(trim_single_cell(text), radix).is_some());
        if word_line_count > 1 && !requires_table && !is_row {
            best.take_if(|best| best.parser.as_ref().is_ok_and(RowParser::header_may_be_title));
            return ControlFlow::Break(());
        }
        for (splitter, &delimiter) in splitters.iter_mut().zip(&options.delimiters) {
            let is_space_delimited = splitter.is_space_delimited();
            let cells = splitter.split_line(text);
            let Some(index) = find_column(cells, word_column) else { continue };
            if !has_header && cells.get(index).and_then(|cell| parse_word(cell, radix)).is_none() {
                continue;
            }
            let parser = RowParser::new(options, delimiter, cells, has_header);
            let rank = Rank {
                has_all_columns: parser.is_ok(),
                is_delimited: cells.len() > 1 && !is_space_delimited,
                is_not_comment: !is_comment(text),
                offset: line.offset,
            };
            if best.as_ref().is_none_or(|best| rank > best.rank) {
                let header =
                    if has_header { line.offset..line.offset + line.len } else { start..start };
                best = Some(Candidate { rank, parser, text: text.to_vec(), header });
                is_row = !has_header && rank.has_all_columns && rank.is_delimited;
            }
        }
        if is_row || is_header_first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    match best {
        Some(Candidate { text, .. }) if has_header && has_unpaired_quote(&text) => {
            Err(Error::BadFile(format!("in the header, {QUOTED_LINE_BREAK_REASON}")))
        }
        Some(Candidate { parser, header, .. }) => Ok(Some((parser?, header))),
        None if requires_table => Err(Error::BadFile(format!(
            "no line {} has the column '{word_column}'. Set {} to the name or number of the \
             column{}",
            if is_header_first { "directly after skipRows" } else { "in the first 64 KiB" },
            options.columns.word_option(),
            problem.unwrap_or_default()
        ))),
        None => Ok(None),
    }
}

/// Returns a sentence about `text` if it can be a header whose names cannot be read.
fn describe_unreadable_line(text: &[u8]) -> Option<String> {
    let invalid_bytes = describe_invalid_bytes(text).map(|problem| format!(". The file {problem}"));
    invalid_bytes
        .or_else(|| has_unpaired_quote(text).then(|| format!(". Or {QUOTED_LINE_BREAK_REASON}")))
}
