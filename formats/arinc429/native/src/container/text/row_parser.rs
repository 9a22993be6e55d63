//! Parses the rows of a delimited table.

use bowyer::Result;

use super::cells::{
    CellSplitter, Cells, Delimiter, QUOTED_LINE_BREAK_REASON, describe_invalid_bytes, is_comment,
};
use super::columns::ColumnIndices;
use super::lines::LineReader;
use super::numbers::{
    Radix, assemble_word, describe_invalid_cell, describe_invalid_word, parse_channel_or_bus,
    parse_word,
};
use super::options::TextOptions;
use super::time_parser::TimeParser;
use crate::container::flat::Entries;
use crate::container::flat::time::Epoch;

pub struct RowParser {
    splitter: CellSplitter,
    indices: ColumnIndices,
    time_parser: TimeParser,
    has_header: bool,
    column_count: usize,
}

impl RowParser {
    /// `cells` is the header if `has_header` is set, and otherwise the first row.
    pub fn new(
        options: &TextOptions,
        delimiter: Delimiter,
        cells: Cells,
        has_header: bool,
    ) -> Result<Self> {
        Ok(RowParser {
            indices: options.columns.resolve_indices(cells)?,
            splitter: CellSplitter::new(delimiter),
            time_parser: options.time_parser.clone(),
            has_header,
            column_count: cells.len(),
        })
    }

    pub fn epoch(&self) -> Epoch {
        self.indices.time.map_or(Epoch::Unknown, |_| self.time_parser.epoch())
    }

    /// Returns to the file's first time, and returns whether its times can wrap.
    pub fn rewind_times(&mut self) -> bool {
        self.indices.time.is_some() && self.time_parser.rewind()
    }

    pub fn is_space_delimited(&self) -> bool {
        self.splitter.is_space_delimited()
    }

    pub fn is_word_first(&self) -> bool {
        self.indices.word == 0
    }

    /// Returns whether the header could also be the title of a word list.
    pub fn header_may_be_title(&self) -> bool {
        self.indices.word > 0 || self.splitter.is_space_delimited()
    }

    /// Returns the word cell of a possibly truncated line. It is an error if cells are missing.
    pub fn get_word_cell<'a>(&'a mut self, text: &'a [u8]) -> Result<&'a [u8], String> {
        let (cells, column_count) = (self.splitter.split_line(text), self.column_count);
        cells.get(self.indices.word).filter(|_| cells.len() >= column_count).ok_or_else(|| {
            format!(
                "the file ends after {} of the line's {column_count} cells, so it is probably \
                 truncated",
                cells.len()
            )
        })
    }

    /// Returns whether `text` parses as a row. In a space-delimited table, it tries both kinds of
    /// space delimiter.
    pub fn is_valid_row(&mut self, text: &[u8], radix: Radix) -> bool {
        let can_parse = |parser: &mut Self| parser.measure_word(text, radix).is_some();
        if !self.splitter.is_space_delimited() {
            return can_parse(self);
        }
        [Delimiter::MultipleSpaces, Delimiter::Spaces].into_iter().any(|delimiter| {
            self.splitter = CellSplitter::new(delimiter);
            can_parse(self)
        })
    }

    /// Selects the delimiter of a space-delimited table from the sample at offset `start`. It is
    /// [`Delimiter::Spaces`] only if that gives more rows the expected number of cells.
    pub fn detect_spacing(&mut self, lines: &mut LineReader, start: u64) -> Result<()> {
        if self.splitter.is_space_delimited() {
            let mut multiple = CellSplitter::new(Delimiter::MultipleSpaces);
            let mut single = CellSplitter::new(Delimiter::Spaces);
            let mut score_difference = 0;
            lines.visit_sample(start, |_, text| {
                let score = |splitter: &mut CellSplitter| {
                    let is_valid = splitter.split_line(text).len() == self.column_count;
                    i32::from(is_valid && !is_comment(text))
                };
                score_difference += score(&mut single) - score(&mut multiple);
            })?;
            self.splitter = if score_difference > 0 { single } else { multiple };
        }
        Ok(())
    }

    /// Returns the width of the word if `text` is a valid row. It does not affect later times.
    pub fn measure_word(&mut self, text: &[u8], radix: Radix) -> Option<usize> {
        let unwrapper = self.time_parser.unwrapper().map(std::mem::take);
        let word = self.parse_row(text, radix, &mut Entries::default());
        if let (Some(slot), Some(unwrapper)) = (self.time_parser.unwrapper(), unwrapper) {
            *slot = unwrapper;
        }
        word.ok().and(self.splitter.split_line(text).get(self.indices.word).map(<[u8]>::len))
    }

    pub fn split_line<'a>(&'a mut self, text: &'a [u8]) -> Cells<'a> {
        self.splitter.split_line(text)
    }

    /// Returns whether each cell of `text` is in brackets or has no digit.
    pub fn is_units_row(&mut self, text: &[u8]) -> bool {
        self.splitter
            .split_line(text)
            .iter_from(0)
            .all(|cell| matches!(cell, [b'(' | b'[', ..]) || !cell.iter().any(u8::is_ascii_digit))
    }

    /// Returns the word in `text`, and appends its other values to `entries`. On error,
    /// `entries` is unchanged.
    #[inline]
    pub fn parse_row(
        &mut self,
        text: &[u8],
        radix: Radix,
        entries: &mut Entries,
    ) -> Result<u32, String> {
        let is_space_delimited = self.splitter.is_space_delimited();
        let cells = self.splitter.split_line(text);
        if is_space_delimited && cells.len() != self.column_count {
            return Err(format!(
                "the space-delimited line does not have exactly {} cells, so the word column is \
                 ambiguous. Export with commas or tabs",
                self.column_count
            ));
        }
        if is_comment(text) {
            return Err("the line is a comment".into());
        }
        if cells.has_open_quote {
            return Err(QUOTED_LINE_BREAK_REASON.into());
        }
        if self.has_header && cells.iter_from(self.column_count).any(|cell| !cell.is_empty()) {
            return Err(format!("the line has more cells than the header's {}", self.column_count));
        }
        let get_cell = |index: usize| {
            cells.get(index).ok_or_else(|| format!("the line has no cell {}", index + 1))
        };
        let word = get_cell(self.indices.word)?;
        let word = parse_word(word, radix).ok_or_else(|| describe_invalid_word(word, radix))?;
        let word = match self.indices.fields {
            None => word,
            Some([label, sdi, ssm]) => {
                assemble_word(word, [get_cell(label)?, get_cell(sdi)?, get_cell(ssm)?])?
            }
        };
        let parse_number = |index, expected| {
            let cell = get_cell(index)?;
            parse_channel_or_bus(cell).ok_or_else(|| describe_invalid_cell(cell, expected))
        };
        let channel = self.indices.channel.map(|i| parse_number(i, "a channel or bus number"));
        let bus = self.indices.bus.map(|index| {
            parse_number(index, "a channel or bus number. For names, use busNameColumn")
        });
        let (channel, bus) = (channel.transpose()?, bus.transpose()?);
        let bus_name = self.indices.bus_name.map(|index| parse_bus_name(get_cell(index)?));
        let bus_name = bus_name.transpose()?;
        // The time comes last, so that a malformed row cannot cause a wrap.
        if let Some(index) = self.indices.time {
            let date = self.indices.date.map(get_cell).transpose()?;
            entries.times.push(self.time_parser.parse_cells(date, get_cell(index)?)?);
        }
        entries.channels.extend(channel);
        entries.buses.extend(bus);
        entries.bus_names.extend(bus_name.map(|name| entries.bus_name_table.intern_name(name)));
        Ok(word)
    }
}

fn parse_bus_name(cell: &[u8]) -> Result<&str, String> {
    let name = str::from_utf8(cell).ok().filter(|_| describe_invalid_bytes(cell).is_none());
    name.ok_or_else(|| describe_invalid_cell(cell, "a bus name"))
}
