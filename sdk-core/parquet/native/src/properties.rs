//! Chooses the encoding of each column.

use arrow_schema::Schema;
use parquet::arrow::ArrowSchemaConverter;
use parquet::basic::{Compression, Encoding, Type};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};

const MAX_ROW_GROUP_BYTES: usize = 64 << 20;

/// The number of values that an encoder receives in one call.
const WRITE_BATCH_SIZE: usize = 8192;

/// A numeric column whose dictionary exceeds this size continues in its fallback encoding.
const MAX_NUMERIC_DICTIONARY_BYTES: usize = 4 << 10;

/// Returns the properties of a file of `schema`, whose metadata is also stored in the footer.
pub fn create_properties(schema: &Schema, compression: Compression) -> Result<WriterProperties> {
    let footer =
        schema.metadata().iter().map(|(key, value)| KeyValue::new(key.clone(), value.clone()));
    let mut builder = WriterProperties::builder()
        .set_compression(compression)
        .set_max_row_group_bytes(Some(MAX_ROW_GROUP_BYTES))
        .set_write_batch_size(WRITE_BATCH_SIZE)
        .set_key_value_metadata(Some(footer.collect()));
    for column in ArrowSchemaConverter::new().convert(schema)?.columns() {
        let path = || column.path().clone();
        builder = match column.physical_type() {
            // Times, offsets and counters grow in small steps and rarely repeat.
            Type::INT64 => builder
                .set_column_dictionary_enabled(path(), false)
                .set_column_encoding(path(), Encoding::DELTA_BINARY_PACKED),
            Type::INT32 => builder
                .set_column_dictionary_page_size_limit(path(), MAX_NUMERIC_DICTIONARY_BYTES)
                .set_column_encoding(path(), Encoding::DELTA_BINARY_PACKED),
            // These statistics would omit NaN, which Spark orders above every number. A filter
            // such as `value > 0` would then skip row groups that have matching rows.
            Type::FLOAT | Type::DOUBLE => builder
                .set_column_dictionary_page_size_limit(path(), MAX_NUMERIC_DICTIONARY_BYTES)
                .set_column_statistics_enabled(path(), EnabledStatistics::None),
            _ => builder,
        };
    }
    Ok(builder.build())
}
