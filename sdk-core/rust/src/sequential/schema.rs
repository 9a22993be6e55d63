//! Validates a declared schema, and converts it to the types of its columns and to Spark's DDL.

use std::collections::HashSet;

use arrow_schema::{DataType, Field, Fields, Schema, TimeUnit};

use super::protocol::raise_violation;
use crate::rows::{create_map_type, is_valid_decimal_type, mark_uint32};
use crate::{Timestamp, Value};

const MAX_DEPTH: usize = 32;

/// The maximum number of fields in a table, including nested ones.
const MAX_FIELD_COUNT: usize = 65_536;

/// Returns the schema of the rows of `listTables=true`.
pub(super) fn create_listing_schema() -> Schema {
    Schema::new(vec![
        String::field("path", "The file."),
        String::field("table", "The name of a table in the file."),
        String::field("schema", "The table's columns, in Spark's DDL."),
    ])
}

/// Returns `fields` as nullable fields of the types that a [`Value`] has. An error describes a
/// schema that a corrupt file can cause.
pub(super) fn normalize_fields(fields: &Fields) -> Result<Fields, String> {
    Normalizer { field_count: 0 }.normalize_fields(fields, 0)
}

struct Normalizer {
    field_count: usize,
}

impl Normalizer {
    fn normalize_fields(&mut self, fields: &Fields, depth: usize) -> Result<Fields, String> {
        let mut names = HashSet::new();
        if let Some(duplicate) = fields.iter().find(|field| !names.insert(field.name())) {
            return Err(format!("it has two fields named '{}'", duplicate.name()));
        }
        fields.iter().map(|field| self.normalize_field(field, depth)).collect()
    }

    fn normalize_field(&mut self, field: &Field, depth: usize) -> Result<Field, String> {
        let data_type = self.normalize_type(field, depth)?;
        let normalized = field.clone().with_data_type(data_type).with_nullable(true);
        Ok(if field.data_type() == &DataType::UInt32 {
            mark_uint32(normalized)
        } else {
            normalized
        })
    }

    fn normalize_type(&mut self, field: &Field, depth: usize) -> Result<DataType, String> {
        use DataType::*;
        self.field_count += 1;
        if self.field_count > MAX_FIELD_COUNT {
            return Err(format!("it has more than {MAX_FIELD_COUNT} fields"));
        }
        if depth > MAX_DEPTH {
            return Err(format!("it has more than {MAX_DEPTH} levels of nesting"));
        }
        // The C Data Interface passes names as C strings.
        if field.name().contains('\0') {
            return Err(format!("the field name {:?} has a NUL character", field.name()));
        }
        Ok(match field.data_type() {
            UInt8 => u8::data_type(),
            UInt16 => u16::data_type(),
            UInt32 => u32::data_type(),
            UInt64 => u64::data_type(),
            &Decimal128(precision, scale) if !is_valid_decimal_type(precision, scale as u8) => {
                let name = field.name();
                return Err(format!("field '{name}' has the type decimal({precision},{scale})"));
            }
            Timestamp(TimeUnit::Microsecond, Some(_)) => self::Timestamp::data_type(),
            List(item) | FixedSizeList(item, _) => {
                let item = self.normalize_field(item, depth + 1)?;
                List(item.with_name(Field::LIST_FIELD_DEFAULT_NAME).into())
            }
            Struct(fields) => Struct(self.normalize_fields(fields, depth + 1)?),
            Map(entries, _)
                if let Struct(fields) = entries.data_type()
                    && let [key, value] = &fields[..] =>
            {
                let key = self.normalize_type(key, depth + 1)?;
                create_map_type(key, self.normalize_type(value, depth + 1)?)
            }
            data_type @ (Boolean | Int8 | Int16 | Int32 | Int64 | Float32 | Float64 | Utf8
            | Binary | Date32 | Decimal128(..)) => data_type.clone(),
            data_type => raise_violation(format!(
                "field '{}' has the unsupported type {data_type}; use the data_type() of a Value",
                field.name()
            )),
        })
    }
}

/// Returns normalized `fields` as Spark's `StructType.toDDL` does, without comments.
pub(super) fn format_ddl(fields: &Fields) -> String {
    format_fields(fields, " ", ",")
}

fn format_fields(fields: &Fields, name_suffix: &str, separator: &str) -> String {
    let format_field = |field: &Field| {
        format!("{}{name_suffix}{}", quote_name(field.name()), format_type(field.data_type()))
    };
    fields.iter().map(|field| format_field(field)).collect::<Vec<_>>().join(separator)
}

/// Returns Spark's name for a normalized type.
pub(super) fn format_type(data_type: &DataType) -> String {
    use DataType::*;
    match data_type {
        Int8 => "TINYINT".into(),
        Int16 => "SMALLINT".into(),
        Int32 => "INT".into(),
        Int64 => "BIGINT".into(),
        Float32 => "FLOAT".into(),
        Float64 => "DOUBLE".into(),
        Utf8 => "STRING".into(),
        Date32 => "DATE".into(),
        Timestamp(..) => "TIMESTAMP".into(),
        Decimal128(precision, scale) => format!("DECIMAL({precision},{scale})"),
        List(item) => format!("ARRAY<{}>", format_type(item.data_type())),
        Struct(fields) => format!("STRUCT<{}>", format_fields(fields, ": ", ", ")),
        Map(entries, _) if let Struct(fields) = entries.data_type() => {
            let [key, value] = [0, 1].map(|index| format_type(fields[index].data_type()));
            format!("MAP<{key}, {value}>")
        }
        _ => data_type.to_string().to_uppercase(),
    }
}

fn quote_name(name: &str) -> String {
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_identifier { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}
