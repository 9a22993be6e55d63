//! Detects the header row, below any title rows, and its columns.

use super::column::{
    COLUMN_COUNT, Column, MatchRank, find_possible_columns, is_sign_bit_header, names_other_radix,
    normalize_header, split_qualifier,
};
use super::column_mapping::ColumnMapping;
use super::options::IcdOptions;
use super::record::{INVALID_BYTES_REASON, Record};

const MAX_TITLE_ROW_COUNT: usize = 100;
const MAX_LOGGED_HEADER_COUNT: usize = 100;
const MAX_QUOTED_CHAR_COUNT: usize = 60;

const REQUIRED_COLUMNS: [Column; 3] = [Column::Name, Column::Label, Column::Encoding];

/// The documented name of a column for notes. It is ignored without a warning.
const NOTE_HEADER: &str = "note";

/// The header row of a file, before its columns are resolved.
pub struct HeaderRow {
    /// The number of its last line.
    line_number: usize,
    names: Vec<String>,
    /// Its upper and lower row, which are the same unless it has two.
    rows: [Record; 2],
}

/// Searches for the header, and remembers the first row that has the most required columns.
pub struct HeaderFinder<'a> {
    mapping: &'a ColumnMapping,
    closest: Option<(usize, Vec<&'static str>)>,
}

impl<'a> HeaderFinder<'a> {
    pub fn new(mapping: &'a ColumnMapping) -> Self {
        HeaderFinder { mapping, closest: None }
    }

    /// Returns the first row of `records` that has all required columns.
    pub fn find_row(&mut self, records: impl Iterator<Item = Record>) -> Option<HeaderRow> {
        let mut records = records.take(MAX_TITLE_ROW_COUNT + 2);
        let upper = records.by_ref().take(MAX_TITLE_ROW_COUNT + 1).find(|r| self.is_header(r))?;
        // The header of a worksheet has two rows if its required cells are merged downward.
        let lower = records.next().filter(|row| !row.cell_types.is_empty() && self.is_header(row));
        let lower = lower.as_ref().unwrap_or(&upper);
        let indices = 0..upper.cells.len().max(lower.cells.len());
        let names = indices.map(|i| self.join_names(upper.get_text(i), lower.get_text(i)));
        let rows = [upper.clone(), lower.clone()];
        Some(HeaderRow { line_number: lower.line_number, names: names.collect(), rows })
    }

    /// Returns the reason why no row was found.
    pub fn describe_failure(&self) -> String {
        let problem = match &self.closest {
            None => "it has no header with the columns name, label and encoding".to_owned(),
            Some((line, missing)) => {
                format!("it has no column {} in its header on line {line}", missing.join(" or "))
            }
        };
        format!("{problem}. Map other headers with icdColumns, as in icdColumns=name=Signal.")
    }

    fn is_header(&mut self, record: &Record) -> bool {
        let mut missing = Vec::from(REQUIRED_COLUMNS.map(Column::name));
        let texts = record.iter_texts().filter(|text| !text.is_empty());
        for (column, _) in texts.filter_map(|text| self.mapping.match_header(text)) {
            missing.retain(|&name| name != column.name());
        }
        let is_header = missing.is_empty();
        let min_count = self.closest.as_ref().map_or(REQUIRED_COLUMNS.len(), |(_, m)| m.len());
        if !is_header && missing.len() < min_count {
            self.closest = Some((record.line_number, missing));
        }
        is_header
    }

    /// Returns `MSB` for `Bits` above `MSB`, and `Range (Min)` for `Range` above `Min`.
    fn join_names(&self, upper: &str, lower: &str) -> String {
        if lower.is_empty() || lower == upper {
            upper.to_owned()
        } else if upper.is_empty() || self.mapping.match_header(lower).is_some() {
            lower.to_owned()
        } else {
            format!("{upper} ({lower})")
        }
    }
}

pub struct Header {
    pub line_number: usize,
    pub names: Vec<String>,
    rows: [Record; 2],
    /// The cell index of each [`Column`].
    pub column_indices: [Option<usize>; COLUMN_COUNT],
    /// The indices of extra columns that may contain the signedness or the bit number of the sign.
    pub sign_indices: Vec<usize>,
    /// The indices of type columns beside the encoding. They can say that `bnr` is unsigned.
    pub type_indices: Vec<usize>,
    /// The names to log, in quotes.
    pub ignored_names: Vec<String>,
}

impl Header {
    /// An error is the reason why the file is invalid.
    pub fn resolve(row: HeaderRow, options: &IcdOptions) -> Result<Self, String> {
        let mut header = Header {
            line_number: row.line_number,
            names: row.names,
            rows: row.rows,
            column_indices: [None; COLUMN_COUNT],
            sign_indices: Vec::new(),
            type_indices: Vec::new(),
            ignored_names: Vec::new(),
        };
        header.validate_mapping(&options.mapping)?;
        header.assign_columns(&options.mapping)?;
        header.validate_columns(options)?;
        header.classify_unassigned_columns(&options.mapping)?;
        Ok(header)
    }

    pub fn get_index(&self, column: Column) -> Option<usize> {
        self.column_indices[column as usize]
    }

    /// Returns the name of `column` as the file writes it, or its standard name if it is absent.
    pub fn get_name(&self, column: Column) -> &str {
        self.get_index(column).map_or(column.name(), |index| &self.names[index])
    }

    /// Returns whether `record` has the columns of a row of this header, at the same indices.
    pub fn is_repeated_by(&self, record: &Record, mapping: &ColumnMapping) -> bool {
        let match_column = |name| mapping.match_header(name).map(|(column, _)| column);
        self.rows.iter().any(|row| {
            (0..row.cells.len().max(record.cells.len())).all(|index| {
                let (name, other) = (row.get_text(index), record.get_text(index));
                normalize_header(name) == normalize_header(other)
                    || match_column(name).is_some_and(|column| match_column(other) == Some(column))
            })
        })
    }

    fn validate_mapping(&self, mapping: &ColumnMapping) -> Result<(), String> {
        let mut entries = mapping.entries.iter();
        let Some(entry) = entries.find(|e| !self.names.iter().any(|name| e.matches_header(name)))
        else {
            return Ok(());
        };
        let remedy = match self.names.iter().find(|name| has_invalid_bytes(name)) {
            Some(name) => format!("The header {} {INVALID_BYTES_REASON}", quote_text(name)),
            None => "Correct the option".to_owned(),
        };
        let (name, line) = (&entry.header, self.line_number);
        Err(format!("its header on line {line} lacks '{name}', which icdColumns names. {remedy}."))
    }

    fn assign_columns(&mut self, mapping: &ColumnMapping) -> Result<(), String> {
        let mut candidates: [Vec<(MatchRank, usize)>; COLUMN_COUNT] = Default::default();
        for (index, name) in self.names.iter().enumerate() {
            if let Some((column, rank)) = mapping.match_header(name) {
                candidates[column as usize].push((rank, index));
            }
        }
        for (column, mut candidates) in Column::iter_all().zip(candidates) {
            candidates.sort_unstable();
            // A poor choice of one of these columns cannot change a value without an error.
            let is_ranked = REQUIRED_COLUMNS.contains(&column) || column == Column::Unit;
            if let [(rank, first), (next_rank, second), ..] = candidates[..]
                && (rank == next_rank || (rank > MatchRank::Exact && !is_ranked))
            {
                let [first, second] = [first, second].map(|index| quote_text(&self.names[index]));
                return Err(format!(
                    "it has two columns {} on line {}, {first} and {second}. Rename one, or \
                     select one with icdColumns.",
                    column.name(),
                    self.line_number
                ));
            }
            self.column_indices[column as usize] = candidates.first().map(|&(_, index)| index);
        }
        Ok(())
    }

    fn validate_columns(&self, options: &IcdOptions) -> Result<(), String> {
        for column in Column::iter_all().filter(|&column| self.get_index(column).is_some()) {
            let name = self.get_name(column);
            let needs_first_bit = matches!(column, Column::StartBit | Column::EndBit)
                || split_qualifier(name).0 == "startbit";
            let reason = if has_invalid_bytes(name) {
                INVALID_BYTES_REASON
            } else if column == Column::Label && names_other_radix(name) {
                "is not octal. Map a column of octal labels"
            } else if needs_first_bit && options.first_bit.is_none() {
                "can count from 0 or from 1. Set icdFirstBit=0 if the SDI is in bits 8 and 9, or \
                 icdFirstBit=1 if it is in bits 9 and 10"
            } else {
                continue;
            };
            return Err(self.describe_header(name, reason));
        }
        Ok(())
    }

    fn classify_unassigned_columns(&mut self, mapping: &ColumnMapping) -> Result<(), String> {
        for (index, name) in self.names.iter().enumerate() {
            if name.is_empty()
                || self.column_indices.contains(&Some(index))
                || mapping.find_entry(name).is_some()
            {
                continue;
            }
            if let Some((Column::Encoding, _)) = Column::match_header(name) {
                self.type_indices.push(index);
            }
            if is_sign_bit_header(name) {
                self.sign_indices.push(index);
            } else if let Some(columns) =
                find_possible_columns(name, |c| self.get_index(c).is_some())
            {
                let keys: Vec<_> = columns.iter().map(|column| column.name()).collect();
                let reason = format!(
                    "may change values, and its meaning is ambiguous. Add {}={name} to \
                     icdColumns, or ignore={name} if it is a note",
                    keys.join(&format!("={name} or "))
                );
                return Err(self.describe_header(name, &reason));
            } else if !name.eq_ignore_ascii_case(NOTE_HEADER)
                && self.ignored_names.len() < MAX_LOGGED_HEADER_COUNT
            {
                self.ignored_names.push(quote_text(name));
            }
        }
        Ok(())
    }

    fn describe_header(&self, name: &str, reason: &str) -> String {
        format!("the column {} on line {} {reason}.", quote_text(name), self.line_number)
    }
}

pub fn quote_text(text: &str) -> String {
    format!("'{}'", format!("{text:.MAX_QUOTED_CHAR_COUNT$}").replace(['\r', '\n'], " "))
}

fn has_invalid_bytes(name: &str) -> bool {
    name.contains(char::REPLACEMENT_CHARACTER)
}
