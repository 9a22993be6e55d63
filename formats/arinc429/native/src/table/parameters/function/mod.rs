//! The function that decodes stored words: `decode_arinc429` in Spark, `decode_words` in the wheel.

mod path_cache;
mod stored_word;

use std::sync::Arc;

use bowyer::{Binder, Error, Function, OptionSpec, Options, Report, Result, Scalar, ScalarType};

use super::catalog::Catalog;
use super::field_decoder::STATUS_NAMES;
use super::value_decoder::ValueDecoder;
use crate::icd::{self, Icd};
use crate::table::options::{INCLUDE_UNDEFINED, KEEP_INVALID_VALUES};
use path_cache::PathCache;
use stored_word::{StoredWord, WordFields};

/// Returns the rows that the parameters table has for one word.
pub struct DecodeWord {
    fields: WordFields,
    caches: PathCache,
    rows: RowDecoder,
}

impl Function for DecodeWord {
    const NAME: &str = "decode_words";
    const OPTIONS: &[OptionSpec] = &[
        icd::ICD.spec(),
        icd::ICD_SHEET.spec(),
        icd::ICD_CHARSET.spec(),
        icd::ICD_COLUMNS.spec(),
        icd::ICD_FIRST_BIT.spec(),
        KEEP_INVALID_VALUES.spec(),
        INCLUDE_UNDEFINED.spec(),
    ];
    const COLUMNS: &[(&str, ScalarType)] = &[
        ("parameter", ScalarType::Text),
        ("value", ScalarType::Float64),
        ("text", ScalarType::Text),
        ("unit", ScalarType::Text),
        ("status", ScalarType::Text),
    ];

    fn new(options: &Options, binder: &mut Binder) -> Result<Self> {
        let icd = Icd::load(options)?.ok_or_else(|| {
            Error::Options(
                "Cannot decode words without an ICD. Name one with the option icd.".into(),
            )
        })?;
        let catalog = Arc::new(Catalog::new(icd));
        let fields = WordFields::bind(&catalog, binder)?;
        let bus_names = fields.get_bus_names();
        let caches = PathCache::new(catalog.clone(), bus_names, options.get(INCLUDE_UNDEFINED)?);
        let rows = RowDecoder::new(catalog, options.get(KEEP_INVALID_VALUES)?, binder);
        Ok(DecodeWord { fields, caches, rows })
    }

    #[inline]
    fn call(
        &mut self,
        arguments: &[Scalar],
        report: &mut Report,
        mut push_row: impl FnMut(&[Scalar]),
    ) -> Result<()> {
        let StoredWord { word, flags, bus, path } = self.fields.read_word(arguments)?;
        let cache = self.caches.get_or_create(path)?;
        let mut push_rows = |indices: &[u16]| {
            indices.iter().for_each(|&index| push_row(&self.rows.decode_row(index, word, flags)));
        };
        match cache.get_cached::<true>(word, bus) {
            Some(entry) => push_rows(&entry.inline_indices[..entry.row_count.into()]),
            None => {
                push_rows(cache.get_or_compute(word, bus).0);
                cache.selector.report_warnings(report);
            }
        }
        Ok(())
    }
}

/// Converts the results of a [`ValueDecoder`] to the function's rows.
struct RowDecoder {
    catalog: Arc<Catalog>,
    decoder: ValueDecoder,
    /// The constants of `parameter` and `unit` for each definition, and then for an undefined word.
    names_and_units: Vec<[Scalar<'static>; 2]>,
    /// The constant of each status.
    statuses: Vec<Scalar<'static>>,
}

impl RowDecoder {
    fn new(catalog: Arc<Catalog>, keep_invalid_values: bool, binder: &mut Binder) -> Self {
        let mut add_constant = |text: &str| match text {
            "" => Scalar::Null,
            _ => Scalar::Constant(binder.add_constant(text)),
        };
        let definitions = catalog.definitions.iter().map(|each| [&*each.name, &*each.unit]);
        RowDecoder {
            decoder: ValueDecoder::new(keep_invalid_values),
            names_and_units: definitions
                .chain([[""; 2]])
                .map(|texts| texts.map(&mut add_constant))
                .collect(),
            statuses: (0..STATUS_NAMES.len()).map(|i| add_constant(STATUS_NAMES.get(i))).collect(),
            catalog,
        }
    }

    #[inline]
    fn decode_row(&mut self, definition_index: u16, word: u32, flags: u8) -> [Scalar<'_>; 5] {
        let row = self.decoder.decode_row(&self.catalog, definition_index, word, flags);
        let [name, unit] = self.names_and_units[usize::from(definition_index)];
        let value = row.value.map_or(Scalar::Null, Scalar::Float64);
        let text = row.text.map_or(Scalar::Null, Scalar::Text);
        [name, value, text, unit, self.statuses[usize::from(row.status)]]
    }
}
