//! The parameters table: one row for each definition that matches a word.

mod catalog;
mod definition_cache;
mod definition_selector;
mod encodings;
mod field_decoder;
mod function;
mod matcher;
mod value_decoder;

pub use function::DecodeWord;
pub use matcher::Matcher;

use std::sync::Arc;

use bowyer::arrow::array::ArrayRef;
use bowyer::arrow::schema::{DataType, Schema};
use bowyer::{Filter, Result, Vocabulary};

use super::filter::WordFilter;
use super::row_buffer::RowBuffer;
use super::words::{self, create_field};
use crate::icd::{Definition, Icd};
use catalog::Catalog;
use definition_selector::DefinitionSelector;
use value_decoder::ValueDecoder;

/// The columns that [`ValueDecoder`] builds.
const DECODED_COLUMNS: [&str; 4] = ["value", "text", "unit", "status"];

pub fn schema() -> Schema {
    let words = words::schema();
    let copy_field = |name| words.field_with_name(name).expect("the words table has it").clone();
    let string = Vocabulary::data_type;
    let leading = ["timestamp", "time_of_year", "channel", "bus", "bus_name", "label", "sdi"];
    let decoded = [
        create_field("parameter", string(), "The definition's name."),
        create_field(
            "value",
            DataType::Float64,
            "In engineering units. Null unless status is normal.",
        ),
        create_field("text", string(), "A state's name, characters, or an ISO time or date."),
        create_field("unit", string(), "The definition's unit."),
        create_field("status", string(), "normal, or the reason why the word has no value."),
    ];
    let trailing = ["word", "rtc", "file_offset"];
    Schema::new([&leading.map(copy_field)[..], &decoded, &trailing.map(copy_field)].concat())
}

/// An ICD and the options for decoding with it.
pub struct ParameterTable {
    catalog: Arc<Catalog>,
    keep_invalid_values: bool,
    include_undefined: bool,
}

impl ParameterTable {
    pub fn new(icd: Icd, keep_invalid_values: bool, include_undefined: bool) -> Self {
        let catalog = Arc::new(Catalog::new(icd));
        ParameterTable { catalog, keep_invalid_values, include_undefined }
    }

    /// Returns the ICD's definitions, by definition index.
    pub fn definitions(&self) -> &[Definition] {
        &self.catalog.definitions
    }

    /// Returns whether words can be matched only if the container reads the bus names.
    pub fn needs_bus_names(&self) -> bool {
        self.catalog.has_bus_names
    }

    /// Creates a matcher for the file at `path` and the parameters that pass `name_filter`, and
    /// restricts `word_filter` to their labels and SDIs.
    pub fn create_matcher(
        &self,
        path: &str,
        name_filter: Option<&Filter>,
        word_filter: &mut WordFilter,
    ) -> Result<Matcher> {
        if let Some(name_filter) = name_filter {
            word_filter.restrict_low_bits(self.catalog.build_low_bits_mask(name_filter));
        }
        let catalog = self.catalog.clone();
        Ok(Matcher::new(DefinitionSelector::new(
            catalog,
            path,
            name_filter,
            self.include_undefined,
        )?))
    }

    pub fn create_columns(&self, is_projected: impl Fn(&str) -> bool) -> ParameterColumns {
        let needs_decoder = DECODED_COLUMNS.into_iter().any(is_projected);
        ParameterColumns {
            catalog: self.catalog.clone(),
            decoder: needs_decoder.then(|| ValueDecoder::new(self.keep_invalid_values)),
        }
    }
}

/// Builds the columns that the words table does not have.
pub struct ParameterColumns {
    catalog: Arc<Catalog>,
    decoder: Option<ValueDecoder>,
}

impl ParameterColumns {
    /// Returns whether [`decode_batch`](Self::decode_batch) requires each row's word and flags.
    pub fn decodes_words(&self) -> bool {
        self.decoder.is_some()
    }

    /// Must be called for each batch before [`build_column`](Self::build_column).
    pub fn decode_batch(&mut self, rows: &RowBuffer, definition_indices: &[u16]) {
        if let Some(decoder) = &mut self.decoder {
            let (words, flags) = (&rows.word.values, &rows.flags.values);
            decoder.decode_batch(&self.catalog, definition_indices, words, flags);
        }
    }

    /// Returns `None` if `name` is a column of the words table.
    pub fn build_column(&mut self, name: &str, definition_indices: &[u16]) -> Option<ArrayRef> {
        Some(match name {
            "parameter" => self.catalog.build_name_column(definition_indices),
            "unit" => self.decoder.as_ref()?.build_unit_column(&self.catalog, definition_indices),
            "value" => self.decoder.as_mut()?.take_value_column(),
            "text" => self.decoder.as_mut()?.take_text_column(),
            "status" => self.decoder.as_ref()?.build_status_column(),
            _ => return None,
        })
    }
}
