use std::collections::HashMap;

use arrow_schema::{DataType, Field, TimeUnit};

use super::Column;
use crate::Filter;

/// A type that a field of a [`row!`](crate::row) or of a [`RowWriter`](crate::RowWriter) can have.
///
/// | Rust | Spark |
/// |---|---|
/// | `bool`, `i8`, `i16`, `i32`, `i64`, `f32`, `f64` | the same |
/// | `u8`, `u16`, `u32`, `u64` | `smallint`, `int`, `bigint`, `decimal(20,0)` |
/// | `&str`, `String`, `Cow<str>` | `string` |
/// | `&[u8]`, `Vec<u8>` | `binary` |
/// | [`Timestamp`], [`Date`] | `timestamp`, `date` |
/// | [`Decimal<P, S>`](crate::Decimal) | `decimal(P,S)` |
/// | a [`row_enum!`](crate::row_enum) | `string` |
/// | `[T; N]`, [`List`](crate::List) | `array` |
/// | another row, [`Map`](crate::Map) | `struct`, `map` |
/// | `Option` of these | the same, with nulls |
///
/// To store a type of your own, implement this by delegating to one of those types.
pub trait Value {
    #[doc(hidden)]
    const IS_UINT32: bool = false;

    /// Returns the column's Arrow type.
    fn data_type() -> DataType;

    /// Appends this value to its column.
    fn append(&self, column: &mut Column);

    /// Returns whether this value can match a filter on its column.
    #[inline]
    fn passes(&self, _filter: &Filter) -> bool {
        true
    }

    /// Returns a field of this type. `comment` may be empty.
    fn field(name: &str, comment: &str) -> Field {
        let field = Field::new(name.trim_start_matches("r#"), Self::data_type(), true);
        let field = match comment.trim() {
            "" => field,
            text => field.with_metadata(HashMap::from([("comment".to_owned(), text.to_owned())])),
        };
        if Self::IS_UINT32 { mark_uint32(field) } else { field }
    }
}

/// Tells the hosts that an `Int64` field holds `u32` values, which also fit a `double`.
pub(crate) fn mark_uint32(mut field: Field) -> Field {
    field.metadata_mut().insert("bowyer.uint32".to_owned(), "true".to_owned());
    field
}

/// A struct whose fields are columns. [`row!`](crate::row) implements it.
pub trait Row {
    #[doc(hidden)]
    fn fields() -> Vec<Field>;
    #[doc(hidden)]
    fn passes(&self, filters: &[Option<Filter>]) -> bool;
    #[doc(hidden)]
    fn append_fields(&self, columns: &mut [Column]);
}

/// An instant, in microseconds since 1970-01-01T00:00:00Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timestamp(pub i64);

/// A day, counted from 1970-01-01.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date(pub i32);

macro_rules! values {
    ($($type:ty => $data_type:expr, |$this:ident| $push:ident($stored:expr)
        $(, $allows:ident($compared:expr))?;)+) => {$(
        impl Value for $type {
            const IS_UINT32: bool = matches!(stringify!($type).as_bytes(), b"u32");

            fn data_type() -> DataType {
                $data_type
            }

            #[inline(always)]
            fn append(&self, column: &mut Column) {
                let $this = self;
                column.$push($stored);
            }

            $(#[inline]
            fn passes(&self, filter: &Filter) -> bool {
                let $this = self;
                filter.$allows($compared)
            })?
        }
    )+};
}

values! {
    bool => DataType::Boolean, |v| push_fixed(u8::from(*v));
    i8 => DataType::Int8, |v| push_fixed(*v), allows_int(i64::from(*v));
    i16 => DataType::Int16, |v| push_fixed(*v), allows_int(i64::from(*v));
    i32 => DataType::Int32, |v| push_fixed(*v), allows_int(i64::from(*v));
    i64 => DataType::Int64, |v| push_fixed(*v), allows_int(*v);
    u8 => DataType::Int16, |v| push_fixed(i16::from(*v)), allows_int(i64::from(*v));
    u16 => DataType::Int32, |v| push_fixed(i32::from(*v)), allows_int(i64::from(*v));
    u32 => DataType::Int64, |v| push_fixed(i64::from(*v)), allows_int(i64::from(*v));
    u64 => DataType::Decimal128(20, 0), |v| push_fixed(i128::from(*v));
    f32 => DataType::Float32, |v| push_fixed(*v);
    f64 => DataType::Float64, |v| push_fixed(*v);
    Date => DataType::Date32, |v| push_fixed(v.0), allows_int(i64::from(v.0));
    Timestamp => DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into())),
        |v| push_fixed(v.0), allows_int(v.0);
    &str => DataType::Utf8, |v| push_text(v), allows_str(v);
    String => DataType::Utf8, |v| push_text(v), allows_str(v);
    std::borrow::Cow<'_, str> => DataType::Utf8, |v| push_text(v), allows_str(v);
    &[u8] => DataType::Binary, |v| push_bytes(v);
    Vec<u8> => DataType::Binary, |v| push_bytes(v);
}

impl<T: Value> Value for Option<T> {
    const IS_UINT32: bool = T::IS_UINT32;

    fn data_type() -> DataType {
        T::data_type()
    }

    #[inline(always)]
    fn append(&self, column: &mut Column) {
        match self {
            Some(value) => value.append(column),
            None => column.push_null(),
        }
    }

    #[inline]
    fn passes(&self, filter: &Filter) -> bool {
        self.as_ref().is_some_and(|value| value.passes(filter))
    }
}

impl<R: Row> Value for R {
    fn data_type() -> DataType {
        DataType::Struct(R::fields().into())
    }

    #[inline]
    fn append(&self, column: &mut Column) {
        self.append_fields(&mut column.children);
        column.push_struct();
    }
}

/// Declares a struct that is both a row and the schema. Doc comments become column comments.
///
/// A field's type is any [`Value`], including another struct declared this way.
///
/// ```
/// bowyer::row! {
///     pub struct Reading<'a> {
///         /// The time of the measurement.
///         time: bowyer::Timestamp,
///         sensor: &'a str,
///         value: Option<f64>,
///     }
/// }
/// ```
#[macro_export]
macro_rules! row {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident $(<$lifetime:lifetime>)? {
            $($(#[doc = $doc:literal])* $field_visibility:vis $field:ident: $type:ty),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name $(<$lifetime>)? {
            $($(#[doc = $doc])* $field_visibility $field: $type),+
        }

        impl $(<$lifetime>)? $crate::Row for $name $(<$lifetime>)? {
            fn fields() -> ::std::vec::Vec<$crate::arrow::schema::Field> {
                ::std::vec![$(
                    <$type as $crate::Value>::field(stringify!($field), concat!($($doc),*))
                ),+]
            }

            #[inline]
            fn passes(&self, filters: &[::std::option::Option<$crate::Filter>]) -> bool {
                let mut filters = filters.iter();
                $(filters.next().into_iter().flatten().all(|filter| {
                    $crate::Value::passes(&self.$field, filter)
                }))&&+
            }

            #[inline(always)]
            fn append_fields(&self, columns: &mut [$crate::Column]) {
                // A slice of constant length needs no bounds check for each field.
                let mut columns = columns[..[$(stringify!($field)),+].len()].iter_mut();
                $(if let Some(column) = columns.next().filter(|column| column.is_selected()) {
                    $crate::Value::append(&self.$field, column);
                })+
            }
        }
    };
}
