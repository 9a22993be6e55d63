//! The resampled table: one row for each instant of a regular grid, and one column per parameter.
//!
//! `layout` derives the columns from the ICD. While a file is read, `collector` places each word on
//! the `timeline` and appends it to a `series`. `reader` takes the rows that no later word can
//! change, and `cells` decodes only the samples that those rows use.

mod cells;
mod collector;
mod column_names;
mod grid;
mod layout;
mod reader;
mod selection;
mod series;
mod source;
mod time_columns;
mod timeline;

pub use grid::RATE_HZ;

use bowyer::arrow::schema::Schema;
use bowyer::{Opt, Options, Reader, Request, Result};

use super::parameters::ParameterTable;
use crate::container::ContainerOptions;
use crate::icd::{Icd, MAX_TIMEOUT_MS};
use grid::Grid;
use layout::Layout;
use reader::ResampledReader;
use selection::Selection;

pub const TIMEOUT_MS: Opt<i64> = Opt::integer(
    "timeoutMs",
    "The maximum age of a sample in table=resampled, unless the ICD sets it. By default 3000.",
    1,
    MAX_TIMEOUT_MS as i64,
);

const DEFAULT_TIMEOUT_MS: i64 = 3000;

pub struct ResampledTable {
    parameters: ParameterTable,
    layout: Layout,
    grid: Grid,
    default_timeout_ms: i64,
}

impl ResampledTable {
    pub fn new(icd: Icd, options: &Options) -> Result<Self> {
        Ok(ResampledTable {
            grid: Grid::new(options)?,
            default_timeout_ms: options.find(TIMEOUT_MS)?.unwrap_or(DEFAULT_TIMEOUT_MS),
            layout: Layout::new(&icd.definitions)?,
            parameters: ParameterTable::new(icd, false, false),
        })
    }

    pub fn schema(&self) -> Schema {
        let parameters = self.layout.columns.iter().map(|column| column.field.clone());
        Schema::new(time_columns::create_fields().into_iter().chain(parameters).collect::<Vec<_>>())
    }

    /// Returns the stored size of a row if each column has one word of `word_size` bytes a second.
    /// Most labels are more frequent, so Spark rather overestimates the table.
    pub fn estimate_row_size(&self, word_size: f64) -> f64 {
        word_size * self.layout.columns.len() as f64 * self.grid.measure_duration(1) as f64 / 1e6
    }

    pub fn open(&self, request: Request, containers: &ContainerOptions) -> Result<Box<dyn Reader>> {
        let definitions = self.parameters.definitions();
        let selection =
            Selection::new(&self.layout, definitions, &request, self.default_timeout_ms)?;
        let reader =
            ResampledReader::open(request, containers, &self.parameters, selection, self.grid)?;
        Ok(Box::new(reader))
    }
}
