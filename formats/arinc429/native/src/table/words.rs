//! The words table: one row per word.

use std::collections::HashMap;
use std::mem::take;
use std::sync::{Arc, LazyLock};

use bowyer::arrow::array::types::{
    DurationMicrosecondType, Int8Type, Int32Type, Int64Type, TimestampMicrosecondType,
};
use bowyer::arrow::array::{
    ArrayRef, ArrowPrimitiveType, BooleanArray, Int64Array, PrimitiveArray,
};
use bowyer::arrow::schema::{DataType, Field, Schema, TimeUnit};
use bowyer::{Request, Vocabulary, vectorised};

use super::bitmap::{find_nulls, pack_bits};
use super::row_buffer::{FieldBuffer, RowBuffer};
use crate::container::{NULL_32, NULL_64};
use crate::word::{data, flag, label, sdi, ssm};

/// The three octal digits of each label, indexed by label number.
pub static LABELS: LazyLock<Vocabulary> =
    LazyLock::new(|| (0..=255).map(|label| format!("{label:03o}")).collect());

/// The same strings, indexed by the low byte of a word.
static LABELS_BY_LOW_BYTE: LazyLock<Vocabulary> =
    LazyLock::new(|| (0..=255).map(|byte| LABELS.get(label(byte).into())).collect());

pub fn schema() -> Schema {
    use DataType::{Boolean, Duration, Int8, Int32, Int64, Timestamp};
    let micros = TimeUnit::Microsecond;
    let columns = [
        (
            "timestamp",
            Timestamp(micros, Some("UTC".into())),
            "Null if the time or year is unknown.",
        ),
        ("time_of_year", Duration(micros), "Since January 1 00:00, even if the year is unknown."),
        ("channel", Int32, "With bus, it identifies a bus."),
        ("bus", Int32, "The bus within its channel."),
        ("bus_name", Vocabulary::data_type(), "From TMATS or busNameColumn. Names are not unique."),
        ("label", Vocabulary::data_type(), "Three octal digits."),
        ("sdi", Int8, "Bits 10-9."),
        ("ssm", Int8, "Bits 31-30."),
        ("data", Int32, "Bits 29-11, unsigned."),
        ("word", Int64, "All 32 bits, in wire order."),
        ("parity_ok", Boolean, "Correct parity, and no parity flag from the recorder."),
        ("format_error", Boolean, "The recorder's flag."),
        ("high_speed", Boolean, "The recorder's flag."),
        ("rtc", Int64, "The recorder's 10 MHz counter at this word."),
        ("file_offset", Int64, "The word's byte offset in the file."),
    ];
    Schema::new(Vec::from(
        columns.map(|(name, data_type, comment)| create_field(name, data_type, comment)),
    ))
}

/// Creates a nullable field with a column comment.
pub fn create_field(name: &str, data_type: DataType, comment: &str) -> Field {
    let metadata = HashMap::from([("comment".to_owned(), comment.to_owned())]);
    Field::new(name, data_type, true).with_metadata(metadata)
}

/// A container reads the bus names only for a request that has their column.
pub fn add_bus_name_column(mut request: Request) -> Request {
    let mut columns = schema();
    let fields = columns.fields.iter().filter(|field| {
        field.name() == "bus_name" || request.columns.index_of(field.name()).is_ok()
    });
    columns.fields = fields.cloned().collect();
    request.columns = columns.into();
    request
}

/// Builds the column `name` of [`schema`]. It may move a buffer out of `rows`, so it must be called
/// at most once per column and batch.
pub fn build_column(name: &str, rows: &mut RowBuffer, bus_names: &Vocabulary) -> ArrayRef {
    let words = rows.word.values.iter().copied();
    let null_32 = rows.may_have_nulls.then_some(NULL_32);
    let null_64 = rows.may_have_nulls.then_some(NULL_64);
    match name {
        "timestamp" => {
            let times = take_array::<TimestampMicrosecondType>(&mut rows.timestamp, null_64);
            Arc::new(times.with_timezone("UTC"))
        }
        "time_of_year" => {
            Arc::new(take_array::<DurationMicrosecondType>(&mut rows.time_of_year, null_64))
        }
        "channel" => Arc::new(take_array::<Int32Type>(&mut rows.channel, null_32)),
        "bus" => Arc::new(take_array::<Int32Type>(&mut rows.bus, null_32)),
        "bus_name" => {
            let indices = &rows.bus_name.values;
            let nulls = find_nulls(indices, |index| index != 0);
            bus_names.column(indices.iter().map(|&i| i.into()), nulls)
        }
        "label" => LABELS_BY_LOW_BYTE.column(words.map(|word| word as usize & 255), None),
        "sdi" => collect_array::<Int8Type>(words.map(|word| sdi(word) as i8)),
        "ssm" => collect_array::<Int8Type>(words.map(|word| ssm(word) as i8)),
        "data" => collect_array::<Int32Type>(words.map(data)),
        "word" => collect_array::<Int64Type>(words.map(i64::from)),
        "parity_ok" => {
            let values = rows.flags.values.iter().map(|flags| flags & flag::PARITY_ERROR == 0);
            Arc::new(BooleanArray::new(pack_bits(values), None))
        }
        "format_error" => build_flag_column(&rows.flags.values, flag::FORMAT_ERROR),
        "high_speed" => build_flag_column(&rows.flags.values, flag::HIGH_SPEED),
        "rtc" => Arc::new(take_array::<Int64Type>(&mut rows.rtc, null_64)),
        "file_offset" => Arc::new(Int64Array::from(take(&mut rows.offset.values))),
        _ => panic!("the words table has no column {name}"),
    }
}

/// Builds a column of the bit `mask` in `flags`. It is null if the container does not record it.
fn build_flag_column(flags: &[u8], mask: u8) -> ArrayRef {
    let nulls = find_nulls(flags, |flags| flags & flag::RECORDED != 0);
    Arc::new(BooleanArray::new(pack_bits(flags.iter().map(|flags| flags & mask != 0)), nulls))
}

#[inline]
fn collect_array<T: ArrowPrimitiveType>(values: impl Iterator<Item = T::Native>) -> ArrayRef {
    Arc::new(PrimitiveArray::<T>::new(vectorised(values, Vec::from_iter).into(), None))
}

/// Moves `buffer` into an array. `sentinel` is the value for null, or `None` if there are no nulls.
fn take_array<T: ArrowPrimitiveType>(
    buffer: &mut FieldBuffer<T::Native>,
    sentinel: Option<T::Native>,
) -> PrimitiveArray<T> {
    let nulls = sentinel.and_then(|null| find_nulls(&buffer.values, |value| value != null));
    PrimitiveArray::new(take(&mut buffer.values).into(), nulls)
}
