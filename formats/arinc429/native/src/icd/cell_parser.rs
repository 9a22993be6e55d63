//! Parses the cells of a row as text, numbers and choices, and collects the errors.

use std::ops::RangeInclusive;

use super::column::Column;
use super::number::{Number, RangeCell, parse_integer};
use super::sheet::{Row, RowError};

/// In bytes. Each output row repeats its name, unit and state, so this bounds the size of a batch.
const MAX_TEXT_LEN: usize = 256;

/// A method returns `None` after it has added an error, and `Some(None)` for an empty cell.
pub struct CellParser<'a> {
    pub row: Row<'a>,
    /// The number that the ICD gives to ARINC bit 1.
    pub first_bit: u32,
    errors: &'a mut Vec<RowError>,
}

impl<'a> CellParser<'a> {
    /// Returns `None`, after it has added errors, if `row` has cells with no usable value.
    pub fn new(row: Row<'a>, first_bit: u32, errors: &'a mut Vec<RowError>) -> Option<Self> {
        errors.extend(row.check_cell_count());
        let error_count = errors.len();
        errors.extend(row.check_cell_types());
        (errors.len() == error_count).then_some(CellParser { row, first_bit, errors })
    }

    pub fn parse_text(&mut self, column: Column) -> Option<&'a str> {
        self.validate_text(column, self.row.get(column))
    }

    /// Validates `text`, which is all or part of the cell in `column`.
    pub fn validate_text(&mut self, column: Column, text: &'a str) -> Option<&'a str> {
        if text.len() > MAX_TEXT_LEN {
            let len = text.len();
            let reason = format!("has a text of {len} bytes. Shorten it to {MAX_TEXT_LEN}");
            self.add_error(column, &reason)
        } else {
            Some(text)
        }
    }

    pub fn parse_choice<T: Copy>(&mut self, column: Column, choices: &[(&str, T)]) -> Option<T> {
        let text = self.row.get(column).replace([' ', '-'], "_");
        let entry = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text));
        entry.map(|&(_, choice)| choice).or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.add_error(column, &format!("is not one of {}", names.join(", ")))
        })
    }

    pub fn parse_integer(
        &mut self,
        column: Column,
        range: RangeInclusive<u32>,
    ) -> Option<Option<u32>> {
        let (min, max) = (range.start(), range.end());
        self.parse_optional(column, |text| {
            let number = parse_integer(text, 10).filter(|number| range.contains(number));
            number.ok_or_else(|| format!("is not an integer from {min} to {max}"))
        })
    }

    pub fn parse_number(&mut self, column: Column) -> Option<Option<Number>> {
        let (row, separator) = (self.row, self.row.get_decimal_separator(column));
        self.parse_optional(column, |text| separator.parse_expression(&row.strip_unit(text)))
    }

    pub fn parse_range(&mut self) -> Option<Option<RangeCell>> {
        let (row, separator) = (self.row, self.row.get_decimal_separator(Column::Range));
        self.parse_optional(Column::Range, |text| separator.parse_range(&row.strip_unit(text)))
    }

    /// Returns the ARINC bit numbers in columns with names such as `sign bit`.
    pub fn iter_sign_bits(&self) -> impl Iterator<Item = u32> + use<'a> {
        let shift = 1 - self.first_bit;
        self.row.iter_sign_cells().filter_map(move |text| {
            parse_integer(text.to_lowercase().trim_start_matches("bit").trim(), 10)?
                .checked_add(shift)
        })
    }

    pub fn parse_optional<T>(
        &mut self,
        column: Column,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<Option<T>> {
        let text = Some(self.parse_text(column)?).filter(|text| !text.is_empty());
        text.map(parse).transpose().map_or_else(|reason| self.add_error(column, &reason), Some)
    }

    /// Adds the error that the cells in `column` and `other` disagree, and returns `None`.
    pub fn add_contradiction<T>(&mut self, column: Column, other: Column) -> Option<T> {
        let reason = format!(
            "contradicts '{}' in the column {}. Correct one of them, or map or ignore a column \
             with icdColumns",
            self.row.get(other),
            self.row.get_column_name(other)
        );
        self.add_error(column, &reason)
    }

    /// Adds an error and returns `None`. See [`Row::create_error`] for the form of `reason`.
    pub fn add_error<T>(&mut self, column: Column, reason: &str) -> Option<T> {
        self.errors.push(self.row.create_error(column, reason));
        None
    }
}
