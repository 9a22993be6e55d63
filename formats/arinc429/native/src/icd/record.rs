//! A row of a CSV file or a worksheet.

use csv::StringRecord;

/// The type of a workbook's cell. Every cell of a CSV file is text.
#[derive(Clone, Copy, PartialEq)]
pub enum CellType {
    Text,
    /// The text has a decimal point and no thousands separator.
    Number,
    /// The value is not what the author typed. The reason is the rest of a sentence whose subject
    /// is the cell.
    Invalid(&'static str),
}

#[derive(Clone)]
pub struct Record {
    /// The 1-based number of the line on which the record starts, or of the worksheet's row.
    pub line_number: usize,
    pub cells: StringRecord,
    /// Empty for a CSV file.
    pub cell_types: Vec<CellType>,
}

impl Record {
    /// Returns the trimmed cell at `index`, or an empty string if the record is shorter.
    pub fn get_text(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| cell.trim_start_matches('\u{FEFF}').trim())
    }

    pub fn iter_texts(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|index| self.get_text(index))
    }

    pub fn get_type(&self, index: usize) -> CellType {
        match self.cell_types.get(index) {
            Some(&cell_type) => cell_type,
            None if self.get_text(index).contains(char::REPLACEMENT_CHARACTER) => {
                CellType::Invalid(INVALID_BYTES_REASON)
            }
            None => CellType::Text,
        }
    }
}

pub const INVALID_BYTES_REASON: &str = "has bytes that are invalid in the character encoding. Set \
    icdCharset, such as icdCharset=windows-1252, or save the file as CSV UTF-8";
