//! The tables that the source returns.

mod batch_builder;
mod bitmap;
mod channels;
mod definitions;
mod filter;
mod options;
mod parameters;
mod reader;
mod resampled;
mod row_buffer;
mod word_counts;
mod words;

pub use options::{INCLUDE_UNDEFINED, KEEP_INVALID_VALUES, LIST_DEFINITIONS, TABLE};
pub use parameters::DecodeWord;
pub use resampled::{RATE_HZ, TIMEOUT_MS};

use std::sync::Arc;

use bowyer::arrow::schema::Schema;
use bowyer::{Error, Options, Reader, Request, Result};

use crate::container::ContainerOptions;
use crate::icd::Icd;
use channels::ChannelReader;
use definitions::DefinitionReader;
use filter::WordFilter;
use parameters::ParameterTable;
use reader::WordReader;
use resampled::ResampledTable;

/// The bytes of a word and its header in a Chapter 10 packet.
const STORED_WORD_SIZE: f64 = 8.0;

/// The table that the options select.
pub enum Table {
    Words,
    Channels,
    Parameters(ParameterTable),
    Resampled(ResampledTable),
    Definitions(Arc<Icd>),
}

impl Table {
    pub fn new(options: &Options) -> Result<Self> {
        let name = options::resolve_table_name(options)?;
        let load_icd = |setting: &str| {
            let load = if name == "resampled" { Icd::load_with_resampling } else { Icd::load };
            load(options)?.ok_or_else(|| {
                Error::Options(format!(
                    "Cannot use {setting} without an ICD. Name one with the option icd."
                ))
            })
        };
        if options.get(LIST_DEFINITIONS)? {
            return Ok(Table::Definitions(load_icd("listDefinitions=true")?.into()));
        }
        let keep_invalid_values = options.get(KEEP_INVALID_VALUES)?;
        let include_undefined = options.get(INCLUDE_UNDEFINED)?;
        Ok(match name {
            "words" => Table::Words,
            "channels" => channels::validate_options(options).map(|()| Table::Channels)?,
            "parameters" => Table::Parameters(ParameterTable::new(
                load_icd("table=parameters")?,
                keep_invalid_values,
                include_undefined,
            )),
            "resampled" => {
                Table::Resampled(ResampledTable::new(load_icd("table=resampled")?, options)?)
            }
            _ => unreachable!("{name} is not a choice of option table"),
        })
    }

    /// Returns whether several tasks can share a file.
    pub fn is_splittable(&self) -> bool {
        matches!(self, Table::Words | Table::Parameters(_) | Table::Definitions(_))
    }

    /// Returns the approximate number of bytes in a file for each row.
    pub fn estimate_row_size(&self) -> f64 {
        match self {
            Table::Resampled(table) => table.estimate_row_size(STORED_WORD_SIZE),
            _ => STORED_WORD_SIZE,
        }
    }

    pub fn schema(&self) -> Schema {
        match self {
            Table::Words => words::schema(),
            Table::Channels => channels::schema(),
            Table::Parameters(_) => parameters::schema(),
            Table::Resampled(table) => table.schema(),
            Table::Definitions(_) => definitions::schema(),
        }
    }

    /// Returns whether the reader applies pushed filters on `column`.
    pub fn supports_filter(&self, column: &str) -> bool {
        match self {
            Table::Words => WordFilter::COLUMNS.contains(&column),
            Table::Parameters(_) => WordFilter::COLUMNS.contains(&column) || column == "parameter",
            Table::Resampled(_) | Table::Channels | Table::Definitions(_) => false,
        }
    }

    pub fn open(&self, request: Request, containers: &ContainerOptions) -> Result<Box<dyn Reader>> {
        Ok(match self {
            Table::Channels => Box::new(ChannelReader::open(request, containers)?),
            Table::Words => Box::new(WordReader::open(request, containers, None)?),
            Table::Parameters(table) => {
                Box::new(WordReader::open(request, containers, Some(table))?)
            }
            Table::Resampled(table) => table.open(request, containers)?,
            Table::Definitions(icd) => Box::new(DefinitionReader::new(request, icd.clone())),
        })
    }
}
