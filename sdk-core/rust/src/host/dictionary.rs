//! Decodes dictionary columns, for a host that does not support their encoding.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, ArrayRef, StringArray, make_array};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_data::ArrayData;
use arrow_data::transform::MutableArrayData;
use arrow_schema::DataType;

/// Strings up to this length are copied as one block of a fixed size, which needs no branch.
const MAX_BLOCK_LEN: usize = 128;

/// Returns the type of the array that [`decode`] returns for an array of `data_type`.
pub(super) fn decode_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, value_type) => decode_type(value_type),
        _ => data_type,
    }
}

/// Replaces each key of a dictionary array with its value. Other arrays are returned unchanged.
pub(super) fn decode(array: &ArrayRef) -> ArrayRef {
    let Some(dictionary) = array.as_any_dictionary_opt() else { return array.clone() };
    // The values may be a dictionary array themselves.
    let values = decode(dictionary.values());
    if let (Some(encoded), Some(strings)) =
        (array.as_dictionary_opt::<Int32Type>(), values.as_string_opt::<i32>())
    {
        let (keys, nulls) = (encoded.keys().values(), array.logical_nulls());
        match strings.offsets().lengths().max() {
            Some(0..=16) => return decode_strings::<16>(strings, keys, nulls),
            Some(17..=32) => return decode_strings::<32>(strings, keys, nulls),
            Some(33..=MAX_BLOCK_LEN) => {
                return decode_strings::<MAX_BLOCK_LEN>(strings, keys, nulls);
            }
            _ => {}
        }
    }
    let keys = if values.is_empty() { vec![0; array.len()] } else { dictionary.normalized_keys() };
    let rows = keys.into_iter().enumerate();
    make_array(take_ranges(
        &values.to_data(),
        rows.map(|(row, key)| array.is_valid(row).then_some(key..key + 1)),
    ))
}

/// Concatenates row ranges of `data`, with one null row for each `None`.
pub(super) fn take_ranges(
    data: &ArrayData,
    ranges: impl Iterator<Item = Option<Range<usize>>>,
) -> ArrayData {
    let mut target = MutableArrayData::new(vec![data], true, 0);
    for range in ranges {
        match range {
            Some(rows) => target.try_extend(0, rows.start, rows.end),
            None => target.try_extend_nulls(1),
        }
        .expect("a column of one batch exceeds 2 GiB");
    }
    target.freeze()
}

/// Copies `BLOCK_LEN` bytes for each string. The next string overwrites the padding.
fn decode_strings<const BLOCK_LEN: usize>(
    strings: &StringArray,
    keys: &[i32],
    nulls: Option<NullBuffer>,
) -> ArrayRef {
    let (row_count, max_row_count) = (keys.len(), i32::MAX as usize / BLOCK_LEN);
    assert!(row_count <= max_row_count, "a batch has {row_count} rows, more than {max_row_count}");
    let pad_string = |index| {
        let (text, mut block) = (strings.value(index).as_bytes(), [0; BLOCK_LEN]);
        block[..text.len()].copy_from_slice(text);
        (block, text.len())
    };
    let blocks: Vec<_> = (0..strings.len()).map(pad_string).collect();
    let mut values = Vec::<u8>::with_capacity(keys.len() * BLOCK_LEN);
    let mut offsets = Vec::with_capacity(keys.len() + 1);
    offsets.push(0);
    let (target, mut end) = (values.as_mut_ptr(), 0);
    offsets.extend(keys.iter().map(|&key| {
        // The key of a null row may be anything.
        let (block, len) = &blocks[(key as usize).min(blocks.len() - 1)];
        // SAFETY: each earlier row used at most one block, and the capacity is one block per row.
        unsafe { target.add(end).cast::<[u8; BLOCK_LEN]>().write(*block) };
        end += len;
        end as i32
    }));
    // SAFETY: the first `end` bytes were written above and are consecutive valid strings, whose
    // ascending boundaries are `offsets`. `nulls` has one bit for each key.
    unsafe {
        values.set_len(end);
        let offsets = OffsetBuffer::new_unchecked(offsets.into());
        Arc::new(StringArray::new_unchecked(offsets, Buffer::from_vec(values), nulls))
    }
}

#[cfg(test)]
mod tests {
    use arrow_array::DictionaryArray;
    use arrow_array::types::Int8Type;

    use super::*;
    use crate::Vocabulary;

    #[test]
    fn decodes_strings_of_every_length() {
        for len in 0..=2 * MAX_BLOCK_LEN {
            let texts = ["é".to_owned(), "x".repeat(len), String::new()];
            let indices = [1, 0, 2, 1, 1, 2, 0, 1];
            let column = decode(&Vocabulary::from_iter(&texts).column(indices.into_iter(), None));
            column.to_data().validate_full().unwrap();
            let expected = StringArray::from_iter_values(indices.map(|i| &texts[i]));
            assert_eq!(column.as_string::<i32>(), &expected);
        }
    }

    #[test]
    fn decodes_keys_of_any_width() {
        let values = [Some("up"), None, Some("down"), Some("up")];
        let int8_keys: ArrayRef = Arc::new(DictionaryArray::<Int8Type>::from_iter(values));
        let int32_keys: ArrayRef = Arc::new(DictionaryArray::<Int32Type>::from_iter(values));
        for keys in [int8_keys, int32_keys] {
            assert_eq!(decode(&keys).as_string::<i32>(), &StringArray::from(values.to_vec()));
        }
    }
}
