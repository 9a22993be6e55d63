//! Text exports of bus analyzers: one word per line, or a delimited table.

mod cells;
mod columns;
mod header;
mod line_parser;
mod lines;
mod numbers;
mod options;
mod preamble;
mod row_parser;
mod time_parser;
mod time_pattern;
mod word_list;

pub use columns::{
    BUS_COLUMN, BUS_NAME_COLUMN, CHANNEL_COLUMN, DATA_COLUMN, DATE_COLUMN, LABEL_COLUMN,
    SDI_COLUMN, SSM_COLUMN, TIME_COLUMN, WORD_COLUMN,
};
pub use options::{CHARSET, DELIMITER, SKIP_ROWS, TextOptions, WORD_RADIX};
pub use time_parser::TIME_FORMAT;

use std::ops::ControlFlow;

use bowyer::{Damage, Error, File, Report, Request, Result};
use encoding_rs::UTF_8;

use super::flat::time::Epoch;
use super::flat::{Entries, EntryReader, SAMPLE_LEN, assign_range, is_valid_time};
use line_parser::LineParser;
use lines::{Line, LineReader};

/// The remedy for a file that contains no words.
pub const EXCLUDE_FILE_HINT: &str =
    "If the file is not a recording, exclude it with pathGlobFilter";

const SKIPPED_TITLES_WARNING: &str = "the file has lines above its first word that are skipped \
    as titles. Set the option skipRows to state how many lines to skip.";

/// Returns whether the start of `file` is text.
pub fn is_text(file: &File) -> Result<bool> {
    let bytes = file.read(0, SAMPLE_LEN)?;
    let is_control = |c: char| c.is_control() && !"\t\r\n\x0C\x1A\x1B".contains(c);
    if UTF_8.decode(&bytes[..bytes.len().min(64)]).0.contains(is_control) {
        return Ok(false);
    }
    let (text, encoding, _) = UTF_8.decode(&bytes);
    // An export can contain a few characters, such as °, in another encoding. Almost any bytes are
    // valid UTF-16, so only its ASCII characters are evidence.
    let is_invalid =
        |c: char| if encoding == UTF_8 { c == char::REPLACEMENT_CHARACTER } else { !c.is_ascii() };
    Ok(!text.contains(is_control) && text.matches(is_invalid).count() * 10 <= text.chars().count())
}

pub struct TextReader {
    lines: LineReader,
    parser: LineParser,
    has_field_columns: bool,
    /// A malformed line. It is reported after the words before it have been returned.
    pending_bad_record: Option<Damage>,
    pending_warning: Option<String>,
}

impl TextReader {
    /// Returns the reader, and a sample from the start of the file, whatever the requested range.
    pub fn open(request: &Request, options: &TextOptions) -> Result<(Self, Entries)> {
        let mut lines = LineReader::new(request.file.clone(), options.encoding)?;
        let mut parser = LineParser::detect(&mut lines, options)?;
        let sample = read_sample(&mut lines, &mut parser)?;
        let range = assign_range(request.range.clone(), parser.rewind_times());
        lines.set_range(range.start.max(parser.data_start())..range.end)?;
        let reader = TextReader {
            lines,
            has_field_columns: options.columns.has_field_columns(),
            pending_bad_record: None,
            pending_warning: parser
                .has_ambiguous_titles()
                .then(|| format!("{}: {SKIPPED_TITLES_WARNING}", request.file.path())),
            parser,
        };
        Ok((reader, sample))
    }
}

/// Parses the first lines of data. It is an error if they show that the file is not an export.
fn read_sample(lines: &mut LineReader, parser: &mut LineParser) -> Result<Entries> {
    let (mut sample, mut first_error, mut error_count) = (Entries::default(), None, 0);
    lines.set_range(parser.data_start()..parser.data_start() + SAMPLE_LEN as u64)?;
    lines.visit_lines(|line| {
        if let Err(reason) = parser.parse_line(line, &mut sample) {
            first_error.get_or_insert(format!(". At offset {}, {reason}", line.offset));
            error_count += 1;
        }
        ControlFlow::Continue(())
    })?;
    let word_count = sample.words.len();
    let summary = match parser.count_titles_if_headerless() {
        _ if word_count == 0 && error_count > 0 => "cannot parse any line".into(),
        Some(title_count) if title_count + error_count > word_count => {
            format!(
                "only {word_count} of {} lines are words",
                word_count + title_count + error_count
            )
        }
        _ => return Ok(sample),
    };
    let detail = first_error.unwrap_or_else(|| ". Set skipRows if the others are titles".into());
    Err(Error::BadFile(format!("{summary} in the first 64 KiB{detail}. {EXCLUDE_FILE_HINT}")))
}

impl EntryReader for TextReader {
    const FORMAT_OPTIONS: &str = "wordColumn, wordRadix, wordOrder and parity";

    fn read_entries(
        &mut self,
        entries: &mut Entries,
        max_len: usize,
        report: &mut Report,
    ) -> Result<bool> {
        if let Some(warning) = self.pending_warning.take() {
            report.warn(&warning);
        }
        if let Some(bad_record) = self.pending_bad_record.take() {
            report.damage(bad_record);
            return Ok(true);
        }
        self.lines.visit_lines(|line @ Line { offset, len, .. }| {
            match self.parser.parse_line(line, entries) {
                Ok(()) if entries.words.len() < max_len => return ControlFlow::Continue(()),
                Ok(()) => {}
                Err(reason) => {
                    self.pending_bad_record = Some(Damage::bad_record(offset, len, reason));
                }
            }
            ControlFlow::Break(())
        })
    }

    fn read_time_after_range(&mut self) -> Result<Option<i64>> {
        let (mut entries, mut time) = (Entries::default(), None);
        self.lines.visit_lines_after_range(|line| {
            entries.clear();
            let _reported_by_next_range = self.parser.parse_line(line, &mut entries);
            time = entries.times.first().copied().filter(|&time| is_valid_time(time));
            if time.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(time)
    }

    fn epoch(&self) -> Epoch {
        self.parser.epoch()
    }

    fn assembles_words(&self) -> bool {
        self.has_field_columns
    }
}
