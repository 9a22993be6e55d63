//! The definition rows of a CSV file or a worksheet.

use super::column::{Column, names_other_radix, normalize_header};
use super::header::{Header, quote_text};
use super::number::{DecimalSeparator, parse_integer};
use super::options::IcdOptions;
use super::other_table::{find_label_header, find_label_table};
use super::record::{CellType, Record};

/// Keeps a definition's index in 16 bits, and the rows of one word in one batch.
const MAX_DEFINITION_COUNT: usize = 65_000;

const NUMERIC_COLUMNS: [Column; 4] =
    [Column::Range, Column::Resolution, Column::Scale, Column::Offset];

/// The error values of spreadsheet formulas. They start with `#`, but are not comments.
const FORMULA_ERRORS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];

/// The texts that stand for an empty cell. Only the first applies to a unit, which can be `nA`.
const PLACEHOLDERS: [&str; 6] = ["n/a", "na", "-", "--", "–", "—"];

/// A message with the line number, the column and the reason.
pub struct RowError(pub String);

pub struct Sheet {
    /// The name of a worksheet.
    name: Option<String>,
    /// The delimiter of a CSV file.
    delimiter: Option<u8>,
    header: Header,
    /// Whether a row has exactly as many cells as the header, so rows are not padded beyond it.
    is_unpadded: bool,
    records: Vec<Record>,
    /// The lines that were skipped because they have only a name.
    heading_lines: Vec<usize>,
    decimal_separator: DecimalSeparator,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    record: &'a Record,
}

impl Sheet {
    /// Keeps the definitions among `records`. An error is the reason why the file is invalid.
    pub fn new(
        header: Header,
        records: impl Iterator<Item = Record>,
        delimiter: Option<u8>,
        options: &IcdOptions,
    ) -> Result<Self, String> {
        let (header_line, cell_count) = (header.line_number, header.names.len());
        let mut sheet = Sheet {
            name: None,
            delimiter,
            header,
            is_unpadded: false,
            records: Vec::new(),
            heading_lines: Vec::new(),
            decimal_separator: DecimalSeparator::default(),
        };
        let mut records = records.peekable();
        let titles = std::iter::from_fn(|| records.next_if(|r| r.line_number < header_line));
        if let Some(line) = find_label_table(&Vec::from_iter(titles), &options.mapping) {
            return Err(format!(
                "it has a label table on line {line}, above the first header with the columns \
                 name, label and encoding, on line {header_line}. Put all definitions under one \
                 header, or start titles with #."
            ));
        }
        let mut follows_header = true;
        for record in records.filter(|record| record.line_number > header_line) {
            let row = Row { sheet: &sheet, record: &record };
            let is_header = row.is_header(options);
            let may_be_units = std::mem::replace(&mut follows_header, is_header);
            if is_header && !sheet.header.is_repeated_by(&record, &options.mapping) {
                return Err(format!(
                    "its header on line {} has other columns than the one on line {header_line}. \
                     Put all definitions under one header that has every column.",
                    record.line_number
                ));
            } else if is_header || !row.is_definition() || (may_be_units && row.is_units_row()) {
                continue;
            } else if row.is_single_cell_heading() {
                sheet.heading_lines.push(record.line_number);
            } else {
                sheet.records.push(record);
            }
            if sheet.records.len() > MAX_DEFINITION_COUNT {
                return Err(format!(
                    "it has more than {MAX_DEFINITION_COUNT} definitions. Split it."
                ));
            }
        }
        sheet.is_unpadded = sheet.records.iter().any(|record| record.cells.len() == cell_count);
        let cells = sheet.rows().flat_map(|row| NUMERIC_COLUMNS.map(|column| (row, column)));
        let texts = cells.filter(|&(row, column)| row.get_type(column) == CellType::Text);
        sheet.decimal_separator =
            DecimalSeparator::detect(texts.map(|(row, column)| row.get(column)), delimiter);
        Ok(sheet)
    }

    pub fn with_name(self, name: &str) -> Self {
        Sheet { name: Some(name.to_owned()), ..self }
    }

    /// Returns ` in the sheet 'NAME'` for a worksheet, and an empty string for a CSV file.
    pub fn describe_location(&self) -> String {
        self.name.iter().map(|name| format!(" in the sheet {}", quote_text(name))).collect()
    }

    pub fn ignored_names(&self) -> &[String] {
        &self.header.ignored_names
    }

    pub fn heading_lines(&self) -> &[usize] {
        &self.heading_lines
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row { sheet: self, record })
    }
}

impl<'a> Row<'a> {
    pub fn line_number(self) -> usize {
        self.record.line_number
    }

    pub fn get_decimal_separator(self, column: Column) -> DecimalSeparator {
        match self.get_type(column) {
            CellType::Number => DecimalSeparator::Detected('.'),
            _ => self.sheet.decimal_separator,
        }
    }

    /// Returns the trimmed cell in `column`. It is empty for a placeholder such as `N/A`, and if
    /// the file has no such column.
    pub fn get(self, column: Column) -> &'a str {
        let Some(index) = self.sheet.header.get_index(column) else { return "" };
        let text = self.record.get_text(index);
        let placeholders = match column {
            Column::Name => &[],
            Column::Unit => &PLACEHOLDERS[..1],
            _ => &PLACEHOLDERS[..],
        };
        if placeholders.iter().any(|other| other.eq_ignore_ascii_case(text)) { "" } else { text }
    }

    pub fn get_column_name(self, column: Column) -> String {
        match self.sheet.header.get_name(column) {
            name if name.eq_ignore_ascii_case(column.name()) => column.name().to_owned(),
            name => quote_text(name),
        }
    }

    /// Returns `alternative` if the file has it but not `column`, and otherwise `column`.
    pub fn select_column(self, column: Column, alternative: Column) -> Column {
        let has_column = |column| self.sheet.header.get_index(column).is_some();
        if !has_column(column) && has_column(alternative) { alternative } else { column }
    }

    /// Removes the row's unit from the end of `text`, as in `180 deg`. A degree sign is
    /// removed unless the row has another unit.
    pub fn strip_unit(self, text: &str) -> String {
        let unit = self.get(Column::Unit);
        let is_distinct = !unit.starts_with(|c: char| c.is_ascii_digit() || ".,/^".contains(c));
        let text = text.strip_suffix(unit).filter(|_| is_distinct).unwrap_or(text);
        if unit.is_empty() || unit.starts_with('°') || unit.to_lowercase().starts_with("deg") {
            text.trim_end_matches('°').replace("° to", " to")
        } else {
            text.to_owned()
        }
    }

    /// `reason` is the rest of a sentence whose subject is the cell in `column`.
    pub fn create_error(self, column: Column, reason: &str) -> RowError {
        let cell = match self.get(column) {
            "" => "the cell".to_owned(),
            text => quote_text(text),
        };
        let (line_number, name) = (self.line_number(), self.get_column_name(column));
        let note = match self.sheet.header.get_index(column) {
            Some(_) => "",
            None => " The header has no such column.",
        };
        RowError(format!("line {line_number}, column {name}: {cell} {reason}.{note}"))
    }

    /// Returns the cells in columns with names such as `sign bit`.
    pub fn iter_sign_cells(self) -> impl Iterator<Item = &'a str> {
        self.sheet.header.sign_indices.iter().map(move |&index| self.record.get_text(index))
    }

    /// Returns the cells in columns such as `Data Type`, if another column gives the encoding.
    pub fn iter_type_cells(self) -> impl Iterator<Item = &'a str> {
        self.sheet.header.type_indices.iter().map(move |&index| self.record.get_text(index))
    }

    /// Returns an error for each cell in a known column that has no usable value.
    pub fn check_cell_types(self) -> impl Iterator<Item = RowError> {
        Column::iter_all().filter_map(move |column| match self.get_type(column) {
            CellType::Invalid(reason) => Some(self.create_error(column, reason)),
            _ => None,
        })
    }

    /// Returns an error if an unquoted delimiter inside a cell has shifted the following cells.
    pub fn check_cell_count(self) -> Option<RowError> {
        // The cells of a worksheet cannot shift.
        self.sheet.delimiter?;
        let (line_number, cell_count) = (self.line_number(), self.sheet.header.names.len());
        let has_extra_cells = self.record.cells.len() > cell_count;
        let has_extra_text = self.record.iter_texts().skip(cell_count).any(|c| !c.is_empty());
        let reason = if has_extra_text || (has_extra_cells && self.sheet.is_unpadded) {
            format!("it has more cells than the header's {cell_count}")
        } else {
            let index = self.find_split_number(has_extra_cells)?;
            let (left, right) = (self.record.get_text(index), self.record.get_text(index + 1));
            format!("{left},{right} is read as two cells")
        };
        Some(RowError(format!(
            "line {line_number}: {reason}. Put quotes around a cell that contains the delimiter."
        )))
    }

    /// Returns the index of an unquoted number such as `131,072` whose second part has added a cell
    /// to the row or has become its unit.
    fn find_split_number(self, has_extra_cells: bool) -> Option<usize> {
        let Sheet { header, delimiter: Some(b','), .. } = self.sheet else { return None };
        NUMERIC_COLUMNS.iter().filter_map(|&column| header.get_index(column)).find(|&index| {
            let (left, right) = (self.record.get_text(index), self.record.get_text(index + 1));
            let is_number = left.parse::<i32>().is_ok()
                && right.len() >= 3
                && right.bytes().all(|byte| byte.is_ascii_digit());
            is_number && (has_extra_cells || header.get_index(Column::Unit) == Some(index + 1))
        })
    }

    fn get_type(self, column: Column) -> CellType {
        let index = self.sheet.header.get_index(column);
        index.map_or(CellType::Text, |index| self.record.get_type(index))
    }

    /// Returns whether the row starts with a name such as `#1 engine`, which could be a comment.
    pub fn has_numbered_name(self) -> bool {
        self.sheet.header.get_index(Column::Name) == Some(0)
            && matches!(self.get(Column::Name).as_bytes(), [b'#', b'0'..=b'9', ..])
            && parse_integer(self.get(Column::Label), 8).is_some()
    }

    fn is_comment(self) -> bool {
        let first = self.record.get_text(0);
        first.starts_with('#') && !FORMULA_ERRORS.contains(&first) && !self.has_numbered_name()
    }

    fn has_numeric_label(self) -> bool {
        self.get(Column::Label).starts_with(|c: char| c.is_ascii_digit())
    }

    /// Returns whether the row is a header, with the same columns as the first one or others.
    fn is_header(self, options: &IcdOptions) -> bool {
        // `#` alone is the header of a column of row numbers.
        !self.has_numeric_label()
            && (!self.is_comment() || self.record.get_text(0) == "#")
            && find_label_header(self.record, &options.mapping).is_some()
    }

    /// Returns whether each known column has no text, or a unit that does not change its meaning.
    fn is_units_row(self) -> bool {
        Column::iter_all().all(|column| match self.get(column) {
            "" => true,
            text => {
                let may_be_data = matches!(column, Column::Name | Column::Encoding)
                    || text.contains(|c: char| c.is_ascii_digit());
                (text.starts_with(['(', '[']) || !may_be_data)
                    && self.get_type(column) == CellType::Text
                    && column.accepts_qualifier(&normalize_header(text))
            }
        })
    }

    /// Returns whether the row has only a text such as `AIR DATA`, in the name or label column.
    fn is_single_cell_heading(self) -> bool {
        let mut texts = self.record.iter_texts().filter(|text| !text.is_empty());
        let (Some(text), None) = (texts.next(), texts.next()) else { return false };
        let has_text = |column| self.get(column) == text && self.get_type(column) == CellType::Text;
        // A whole definition is one cell if it is quoted or has another delimiter.
        text.matches([',', ';', '\t']).count() < 2
            && !text.starts_with(['#', '(', '['])
            && !names_other_radix(text)
            && !self.has_numeric_label()
            && (has_text(Column::Name) || has_text(Column::Label))
    }

    /// Returns `false` for a comment, a section heading that is merged across the columns, or a
    /// row whose known columns are all empty.
    fn is_definition(self) -> bool {
        let label = self.get(Column::Label);
        let is_heading = self.sheet.delimiter.is_none()
            && self.get_type(Column::Label) == CellType::Text
            && !label.is_empty()
            && [Column::Name, Column::Encoding].iter().all(|&column| self.get(column) == label);
        let has_text = Column::iter_all().any(|column| !self.get(column).is_empty());
        has_text && !self.is_comment() && !is_heading
    }
}
