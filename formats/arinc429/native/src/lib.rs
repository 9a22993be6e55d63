//! The `arinc429` source.
//!
//! The modules are layered, and each imports only from the layers above it in this list:
//!
//! 1. `word` defines the fields of an ARINC 429 word, and `counters` the reported counters.
//! 2. `container` extracts words from a file, and `icd` parses label definitions.
//! 3. `table` filters and decodes the words, and builds the Arrow columns.

mod container;
mod counters;
mod icd;
mod table;
mod word;

use bowyer::arrow::schema::Schema;
use bowyer::{Counter, Format, FunctionSpec, OptionSpec, Options, Reader, Request, Result};

use container::ContainerOptions;
pub use table::DecodeWord;
use table::Table;

/// Reads ARINC 429 words from any supported container.
pub struct Arinc429 {
    containers: ContainerOptions,
    table: Table,
    schema: Schema,
}

bowyer::export!(Arinc429);

impl Format for Arinc429 {
    const OPTIONS: &'static [OptionSpec] = &[
        table::TABLE.spec(),
        icd::ICD.spec(),
        icd::ICD_SHEET.spec(),
        icd::ICD_CHARSET.spec(),
        icd::ICD_COLUMNS.spec(),
        icd::ICD_FIRST_BIT.spec(),
        table::KEEP_INVALID_VALUES.spec(),
        table::INCLUDE_UNDEFINED.spec(),
        table::LIST_DEFINITIONS.spec(),
        table::RATE_HZ.spec(),
        table::TIMEOUT_MS.spec(),
        container::CONTAINER.spec(),
        container::YEAR.spec(),
        container::YEAR_FROM_PATH.spec(),
        container::RECORDED_TIME_ZONE.spec(),
        container::TIME_CHANNEL.spec(),
        container::TIME_SCALE.spec(),
        container::WORD_ORDER.spec(),
        container::PARITY.spec(),
        container::CHECK_PARITY.spec(),
        container::LAYOUT.spec(),
        container::HEADER_BYTES.spec(),
        container::BYTE_ORDER.spec(),
        container::WORD_COLUMN.spec(),
        container::LABEL_COLUMN.spec(),
        container::SDI_COLUMN.spec(),
        container::DATA_COLUMN.spec(),
        container::SSM_COLUMN.spec(),
        container::TIME_COLUMN.spec(),
        container::DATE_COLUMN.spec(),
        container::CHANNEL_COLUMN.spec(),
        container::BUS_COLUMN.spec(),
        container::BUS_NAME_COLUMN.spec(),
        container::WORD_RADIX.spec(),
        container::TIME_FORMAT.spec(),
        container::DELIMITER.spec(),
        container::SKIP_ROWS.spec(),
        container::CHARSET.spec(),
    ];
    const COUNTERS: &'static [Counter] = counters::ALL;
    const FUNCTION: Option<FunctionSpec> = Some(FunctionSpec::of::<DecodeWord>());

    fn new(options: &Options) -> Result<Self> {
        let (containers, table) = (ContainerOptions::new(options)?, Table::new(options)?);
        Ok(Arinc429 { containers, schema: table.schema(), table })
    }

    fn recognises(name: &str, head: &[u8]) -> bool {
        container::is_recognized(name, head)
    }

    fn schema(&self) -> Option<Schema> {
        Some(self.schema.clone())
    }

    fn filters(&self, column: &str) -> bool {
        self.table.supports_filter(column)
    }

    fn splittable(&self) -> bool {
        self.table.is_splittable()
    }

    fn bytes_per_row(&self) -> Option<f64> {
        Some(self.table.estimate_row_size())
    }

    fn open(&self, request: Request) -> Result<Box<dyn Reader>> {
        self.table.open(request, &self.containers)
    }
}
