//! Converts the typed cells of a worksheet to records.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Style, Xlsx};

use super::record::{CellType, Record};

const MAX_CELL_COUNT: usize = 2_000_000;
/// A shared string or a merged cell is stored once, but copied to each cell that it fills.
const MAX_TEXT_MIB: usize = 64;

const DATE_REASON: &str = "is stored as a date or time, which a spreadsheet makes of entries such \
    as 1/16 or 11-12. Format the cell as text, and type it again";
const ERROR_REASON: &str = "is a formula error. Correct the formula";
const UNCALCULATED_REASON: &str = "is a formula with no stored value. Open the workbook in a \
    spreadsheet program, and save it";
const PERCENT_REASON: &str = "is formatted as a percentage, so it displays 100 times this value. \
    Format the cell as a number, and type it again";

pub type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A 0-based row and column.
type Position = (u32, u32);

/// Bounds the time and memory for all sheets of a workbook.
#[derive(Default)]
pub struct CellBudget {
    cell_count: usize,
    text_len: usize,
}

impl CellBudget {
    fn consume(&mut self, cell_count: usize, text_len: usize) -> Result<()> {
        self.cell_count += cell_count;
        self.text_len += text_len;
        if self.cell_count > MAX_CELL_COUNT || self.text_len > MAX_TEXT_MIB << 20 {
            return Err(format!(
                "the workbook has more than {MAX_CELL_COUNT} cells or {MAX_TEXT_MIB} MiB of text. \
                 Select a sheet with icdSheet, or delete unused cells"
            )
            .into());
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Cell {
    text: String,
    cell_type: CellType,
}

/// The rows that have a value. Calamine's own range is dense, so one distant cell would exhaust
/// the memory.
struct Grid<'a> {
    rows: BTreeMap<u32, Vec<Cell>>,
    budget: &'a mut CellBudget,
}

/// Returns the rows of the sheet `name` that have a value.
pub fn read_records(
    workbook: &mut Workbook,
    name: &str,
    budget: &mut CellBudget,
) -> Result<Vec<Record>> {
    let mut grid = Grid { rows: BTreeMap::new(), budget };
    let has_percent_style = grid.read_values(workbook, name)?;
    if has_percent_style {
        grid.mark_percentages(workbook, name)?;
    }
    for region in workbook.merge_cells_by_sheet_name(name)? {
        grid.fill_merged_region(region)?;
    }
    let records = grid.rows.into_iter().map(|(row, cells)| Record {
        line_number: row as usize + 1,
        cells: cells.iter().map(|cell| &cell.text).collect(),
        cell_types: cells.iter().map(|cell| cell.cell_type).collect(),
    });
    Ok(records.collect())
}

impl Grid<'_> {
    /// Returns whether the workbook has a percentage format.
    fn read_values(&mut self, workbook: &mut Workbook, name: &str) -> Result<bool> {
        let mut reader = workbook.worksheet_cells_reader(name)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            if let Some(value) = convert_value(cell.value, cell.formula.is_some()) {
                self.set_cell(cell.pos, value)?;
            }
        }
        Ok(reader.styles().iter().any(is_percent_style))
    }

    /// A resolution typed as `0.1%` is stored as 0.001, although its unit is usually percent.
    fn mark_percentages(&mut self, workbook: &mut Workbook, name: &str) -> Result<()> {
        let mut reader = workbook.worksheet_cells_reader(name)?;
        let is_percent: Vec<_> = reader.styles().iter().map(is_percent_style).collect();
        while let Some((row, column, style_index)) = reader.next_style_id()? {
            if let Some(cell) = self.get_cell((row, column))
                && cell.cell_type == CellType::Number
                && is_percent[style_index]
            {
                cell.cell_type = CellType::Invalid(PERCENT_REASON);
            }
        }
        Ok(())
    }

    /// Copies the value of a merged region, which is stored in its first cell, to its other cells.
    fn fill_merged_region(&mut self, Dimensions { start, end }: Dimensions) -> Result<()> {
        let Some(cell) = self.get_cell(start).filter(|cell| !cell.text.is_empty()).cloned() else {
            return Ok(());
        };
        for row in start.0..=end.0.max(start.0) {
            for column in start.1..=end.1.max(start.1) {
                self.set_cell((row, column), cell.clone())?;
            }
        }
        Ok(())
    }

    fn get_cell(&mut self, (row, column): Position) -> Option<&mut Cell> {
        self.rows.get_mut(&row)?.get_mut(column as usize)
    }

    fn set_cell(&mut self, (row, column): Position, cell: Cell) -> Result<()> {
        let (cells, index) = (self.rows.entry(row).or_default(), column as usize);
        self.budget.consume(index.saturating_sub(cells.len()) + 1, cell.text.len())?;
        if index >= cells.len() {
            cells.resize(index + 1, Cell { text: String::new(), cell_type: CellType::Text });
        }
        cells[index] = cell;
        Ok(())
    }
}

/// Returns `None` for an empty cell.
fn convert_value(value: DataRef, has_formula: bool) -> Option<Cell> {
    use CellType::{Invalid, Number, Text};
    let (text, cell_type) = match value {
        DataRef::Empty if has_formula => ("=".to_owned(), Invalid(UNCALCULATED_REASON)),
        DataRef::Empty => return None,
        DataRef::String(text) => (text, Text),
        DataRef::SharedString(text) => (text.to_owned(), Text),
        DataRef::Bool(value) => (value.to_string().to_uppercase(), Text),
        DataRef::Int(number) => (number.to_string(), Number),
        DataRef::Float(number) => (number.to_string(), Number),
        DataRef::DateTime(date) => (date.as_f64().to_string(), Invalid(DATE_REASON)),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (text, Invalid(DATE_REASON)),
        DataRef::Error(error) => (error.to_string(), Invalid(ERROR_REASON)),
    };
    (!text.is_empty()).then_some(Cell { text, cell_type })
}

/// Returns whether the number format has a `%` that is neither quoted nor escaped.
fn is_percent_style(style: &Style) -> bool {
    style.number_format.as_ref().is_some_and(|format| {
        format.format_code.replace("\\%", "").split('"').step_by(2).any(|part| part.contains('%'))
    })
}
