//! Decodes the columns `value`, `text`, `unit` and `status`.

use std::mem::take;
use std::sync::Arc;

use bowyer::arrow::array::{ArrayRef, Float64Array};
use bowyer::{Vocabulary, vectorised};

use super::catalog::Catalog;
use super::encodings::{
    decode_bcd, decode_bcd_date, decode_bcd_position, decode_bcd_time, decode_binary_time,
    decode_iso5,
};
use super::field_decoder::{STATUS_NAMES, Status, row_flag};
use crate::icd::Encoding;
use crate::table::bitmap::{collect_nulls, pack_bits};
use crate::word::{flag, ssm};

/// The number of entries in the text cache. Almost every text repeats a recent one.
const TEXT_CACHE_LEN: usize = 256;

/// [`ValueDecoder::decode_row`] clears the texts at this count, to bound memory.
const MAX_TEXT_COUNT: usize = 4096;

/// Holds the decoded rows of one batch.
#[derive(Default)]
pub struct ValueDecoder {
    /// `value` and `text` are null if the status is above this one.
    max_valid_status: u8,
    row_flags: Vec<u8>,
    statuses: Vec<u8>,
    values: Vec<f64>,
    /// The index into `texts` for each row, or 0 if the row has no text.
    text_keys: Vec<u32>,
    texts: Vocabulary,
    /// A direct-mapped cache, keyed by definition index and field.
    text_cache: Vec<Option<((u16, u32), DecodedText)>>,
}

#[derive(Clone, Copy)]
struct DecodedText {
    value: f64,
    text_key: u32,
}

pub struct DecodedRow<'a> {
    pub value: Option<f64>,
    pub text: Option<&'a str>,
    /// An index into [`STATUS_NAMES`].
    pub status: u8,
}

/// Returns a row's status before its field is decoded.
#[inline]
fn get_status(word_flags: u8, row_flags: u8) -> u8 {
    let format = u8::from(word_flags & flag::FORMAT_ERROR != 0) * Status::FormatError as u8;
    let parity = u8::from(word_flags & flag::PARITY_ERROR != 0) * Status::ParityError as u8;
    (row_flags & row_flag::STATUS_MASK).max(format).max(parity)
}

/// Updates a row whose field has an invalid digit.
#[inline]
fn mark_invalid(status: &mut u8, row_flags: &mut u8) {
    *status = (*status).max(Status::InvalidDigit as u8);
    *row_flags &= !row_flag::HAS_VALUE;
}

impl ValueDecoder {
    pub fn new(keep_invalid_values: bool) -> Self {
        let status = if keep_invalid_values { Status::ParityError } else { Status::Normal };
        ValueDecoder { max_valid_status: status as u8, ..ValueDecoder::default() }
    }

    /// The three slices have one element per row.
    pub fn decode_batch(
        &mut self,
        catalog: &Catalog,
        definition_indices: &[u16],
        words: &[u32],
        word_flags: &[u8],
    ) {
        let decoders = &catalog.decoders[..];
        self.row_flags.resize(words.len(), 0);
        let rows = definition_indices.iter().zip(words).zip(&mut self.row_flags);
        let values = rows.map(|((&index, &word), row_flags)| {
            let decoder = &decoders[usize::from(index)];
            *row_flags = decoder.row_flags_by_ssm[usize::from(ssm(word))];
            decoder.decode_fast_path(word)
        });
        self.values = values.collect();

        self.statuses.clear();
        let statuses = word_flags.iter().zip(&self.row_flags).map(|(&a, &b)| get_status(a, b));
        vectorised(statuses, |statuses| self.statuses.extend(statuses));

        self.text_keys = vec![0; words.len()];
        self.clear_texts();
        let slow_rows = self.row_flags.iter().map(|flags| flags & row_flag::NEEDS_SLOW_PATH != 0);
        for row in pack_bits(slow_rows).set_indices() {
            match self.decode_slow_path(catalog, definition_indices[row], words[row]) {
                Some(field) => {
                    (self.values[row], self.text_keys[row]) = (field.value, field.text_key)
                }
                None => mark_invalid(&mut self.statuses[row], &mut self.row_flags[row]),
            }
        }
    }

    /// Decodes one row, as [`decode_batch`](Self::decode_batch) does. It invalidates the batch.
    #[inline]
    pub fn decode_row(
        &mut self,
        catalog: &Catalog,
        definition_index: u16,
        word: u32,
        word_flags: u8,
    ) -> DecodedRow<'_> {
        let decoder = &catalog.decoders[usize::from(definition_index)];
        let mut row_flags = decoder.row_flags_by_ssm[usize::from(ssm(word))];
        let mut status = get_status(word_flags, row_flags);
        let mut field = DecodedText { value: decoder.decode_fast_path(word), text_key: 0 };
        if row_flags & row_flag::NEEDS_SLOW_PATH != 0 {
            if !(1..MAX_TEXT_COUNT).contains(&self.texts.len()) {
                self.clear_texts();
            }
            match self.decode_slow_path(catalog, definition_index, word) {
                Some(decoded) => field = decoded,
                None => mark_invalid(&mut status, &mut row_flags),
            }
        }
        let is_valid = status <= self.max_valid_status;
        DecodedRow {
            value: (is_valid && row_flags & row_flag::HAS_VALUE != 0).then_some(field.value),
            text: (is_valid && field.text_key != 0)
                .then(|| self.texts.get(field.text_key as usize)),
            status,
        }
    }

    fn clear_texts(&mut self) {
        self.texts = Vocabulary::from_iter([""]);
        self.text_cache.clear();
        self.text_cache.resize(TEXT_CACHE_LEN, None);
    }

    /// Decodes a row that has a separate sign, a decimal resolution, BCD digits or text. Returns
    /// `None` if its field is invalid.
    #[inline(always)]
    fn decode_slow_path(
        &mut self,
        catalog: &Catalog,
        definition_index: u16,
        word: u32,
    ) -> Option<DecodedText> {
        let decoder = &catalog.decoders[usize::from(definition_index)];
        let field = decoder.extract_field(word);
        let value = match decoder.encoding {
            Encoding::Bnr => decoder.scale.apply(decoder.extract_integer(word)),
            Encoding::Unsigned | Encoding::SignMagnitude => {
                decoder.scale.apply(decoder.apply_sign(word, field))
            }
            Encoding::Bcd => decoder.scale.apply(decoder.apply_sign(word, decode_bcd(field)?)),
            Encoding::BcdPosition => {
                decoder.apply_sign(word, decode_bcd_position(field)?) as f64 / 600.0
            }
            _ => {
                let hash = (field ^ u32::from(definition_index) << 16).wrapping_mul(0x9E37_79B9);
                let bucket = (hash >> (u32::BITS - TEXT_CACHE_LEN.ilog2())) as usize;
                let decoded = match self.text_cache[bucket] {
                    Some((key, decoded)) if key == (definition_index, field) => decoded,
                    _ => {
                        let decoded = self.decode_text(catalog, definition_index.into(), word)?;
                        self.text_cache[bucket] = Some(((definition_index, field), decoded));
                        decoded
                    }
                };
                return Some(decoded);
            }
        };
        Some(DecodedText { value, text_key: 0 })
    }

    /// Decodes a time, a date, characters or a discrete, and adds its text to `texts`.
    fn decode_text(
        &mut self,
        catalog: &Catalog,
        definition_index: usize,
        word: u32,
    ) -> Option<DecodedText> {
        let decoder = &catalog.decoders[definition_index];
        let definition = &catalog.definitions[definition_index];
        let field = decoder.extract_field(word);
        let value = decoder.scale.apply(decoder.extract_integer(word));
        let mut add_text =
            |value, text: &str| DecodedText { value, text_key: self.texts.add(text) as u32 };
        let mut add_time = |(seconds, text): (u32, String)| add_text(seconds.into(), &text);
        Some(match decoder.encoding {
            Encoding::BcdTime => add_time(decode_bcd_time(field)?),
            Encoding::BinaryTime => add_time(decode_binary_time(field)?),
            Encoding::BcdDate => add_text(value, &decode_bcd_date(field)?),
            Encoding::Iso5 => add_text(value, &decode_iso5(field, definition.stride)),
            _ => match definition.states.get(&field) {
                Some(state) => add_text(value, state),
                None => DecodedText { value, text_key: 0 },
            },
        })
    }

    pub fn take_value_column(&mut self) -> ArrayRef {
        let (rows, max_status) = (self.statuses.iter().zip(&self.row_flags), self.max_valid_status);
        let nulls =
            collect_nulls(rows.map(|(&status, flags)| {
                (flags & row_flag::HAS_VALUE != 0) & (status <= max_status)
            }));
        Arc::new(Float64Array::new(take(&mut self.values).into(), nulls))
    }

    pub fn take_text_column(&mut self) -> ArrayRef {
        let (rows, max_status) = (self.statuses.iter().zip(&self.text_keys), self.max_valid_status);
        let nulls = collect_nulls(rows.map(|(&status, &key)| (key != 0) & (status <= max_status)));
        self.texts.column(take(&mut self.text_keys).into_iter().map(|key| key as usize), nulls)
    }

    pub fn build_unit_column(&self, catalog: &Catalog, definition_indices: &[u16]) -> ArrayRef {
        let validity = self.row_flags.iter().map(|flags| flags & row_flag::HAS_UNIT != 0);
        let nulls = collect_nulls(validity);
        catalog.units.column(definition_indices.iter().map(|&index| index.into()), nulls)
    }

    pub fn build_status_column(&self) -> ArrayRef {
        STATUS_NAMES.column(self.statuses.iter().map(|&status| status.into()), None)
    }
}
