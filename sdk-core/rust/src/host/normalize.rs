//! Rewrites the arrays that Arrow Java would misread.
//!
//! Offsets, keys and lengths need no check here: Arrow's safe constructors validate them.

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, ArrayRef, Int32Array, StringArray};
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field, Schema};

use super::dictionary;
use crate::Vocabulary;

/// Returns the schema that Java receives. Only columns of a [`Vocabulary`]'s type stay
/// dictionary-encoded.
pub(super) fn normalize_schema(schema: &Schema) -> Schema {
    let normalize_field = |field: &Field| match field.data_type() {
        data_type if *data_type == Vocabulary::data_type() => field.clone(),
        data_type => field.clone().with_data_type(dictionary::decode_type(data_type).clone()),
    };
    Schema::new(schema.fields().iter().map(|field| normalize_field(field)).collect::<Vec<_>>())
}

/// Returns the data of `array` with the type that [`normalize_schema`] gives it. For a column that
/// stays dictionary-encoded, it returns the keys and the dictionary separately.
pub(super) fn normalize_array(array: &ArrayRef) -> (ArrayData, Option<&ArrayRef>) {
    let encoded = array.as_dictionary_opt::<Int32Type>();
    match encoded.filter(|encoded| *encoded.values().data_type() == DataType::Utf8) {
        None => (remove_offsets(dictionary::decode(array).to_data()), None),
        // Java reads nulls only from the keys.
        Some(encoded) => {
            let keys = Int32Array::new(encoded.keys().values().clone(), array.logical_nulls());
            (keys.into(), Some(encoded.values()))
        }
    }
}

/// Returns the strings of `dictionary` without its nulls, which [`normalize_array`] moves to the
/// keys.
pub(super) fn normalize_dictionary(dictionary: &ArrayRef) -> ArrayData {
    let (offsets, bytes, _) = dictionary.as_string::<i32>().clone().into_parts();
    remove_offsets(StringArray::new(offsets, bytes, None).into())
}

/// Removes slice offsets at any depth: Arrow Java ignores them and would return other rows. Most
/// arrays have none, and are not copied.
fn remove_offsets(data: ArrayData) -> ArrayData {
    match is_sliced(&data) {
        true => dictionary::take_ranges(&data, [Some(0..data.len())].into_iter()),
        false => data,
    }
}

fn is_sliced(data: &ArrayData) -> bool {
    let has_value_offset = match data.data_type() {
        _ if data.is_empty() => false,
        DataType::Utf8 | DataType::Binary | DataType::List(_) | DataType::Map(..) => {
            data.buffer::<i32>(0)[0] != 0
        }
        DataType::LargeUtf8 | DataType::LargeBinary | DataType::LargeList(_) => {
            data.buffer::<i64>(0)[0] != 0
        }
        _ => false,
    };
    has_value_offset || data.offset() != 0 || data.child_data().iter().any(is_sliced)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::types::Int8Type;
    use arrow_array::{BooleanArray, DictionaryArray, StructArray, make_array};

    use super::*;

    #[test]
    fn a_slice_starts_at_zero_in_every_child() {
        let flags: ArrayRef = Arc::new(BooleanArray::from(vec![true, false, true]));
        let names: ArrayRef = Arc::new(StringArray::from(vec![Some("a"), None, Some("ccc")]));
        let structs = StructArray::try_from(vec![("flag", flags), ("name", names)]).unwrap();
        let slice: ArrayRef = Arc::new(structs.slice(1, 2));
        assert!(is_sliced(&slice.to_data()));

        let (data, _) = normalize_array(&slice);
        assert_eq!(data.child_data()[0].offset(), 0);
        assert_eq!(data.child_data()[1].buffer::<i32>(0), [0, 0, 3]);
        assert_eq!(&make_array(data), &slice);
    }

    #[test]
    fn a_null_in_a_dictionary_moves_to_the_keys() {
        let values =
            Arc::new(StringArray::from(vec![Some("unused"), None, Some("up")]).slice(1, 2));
        let keys: ArrayRef = Arc::new(DictionaryArray::<Int32Type>::new(vec![1, 0].into(), values));
        let (data, dictionary) = normalize_array(&keys);
        let strings = normalize_dictionary(dictionary.unwrap());
        assert_eq!([data.is_null(0), data.is_null(1)], [false, true]);
        assert_eq!((strings.buffer::<i32>(0), strings.null_count()), (&[0, 0, 2][..], 0));
    }

    #[test]
    fn a_dictionary_of_a_dictionary_becomes_plain_in_schema_and_array() {
        let inner = Vocabulary::from_iter(["up", "down"]).column([1, 0].into_iter(), None);
        let outer: ArrayRef =
            Arc::new(DictionaryArray::<Int8Type>::new(vec![0, 0, 1].into(), inner));
        let schema = Schema::new(vec![Field::new("gear", outer.data_type().clone(), true)]);

        let (data, dictionary) = normalize_array(&outer);

        assert_eq!(normalize_schema(&schema).field(0).data_type(), &DataType::Utf8);
        assert_eq!(data, StringArray::from(vec!["down", "down", "up"]).into_data());
        assert!(dictionary.is_none());
    }
}
