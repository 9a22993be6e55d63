//! The values that are not one number or string: decimals, enums, arrays and maps.

use std::sync::Arc;

use arrow_schema::{DataType, Field};

use super::{Column, Value};

/// An array of values, of any length. For a fixed length, use `[T; N]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List<T>(pub Vec<T>);

/// The entries of a map, in order. Keys must be distinct and not null.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<K, V>(pub Vec<(K, V)>);

/// A decimal number of up to `PRECISION` digits, `SCALE` of them after the point.
///
/// ```
/// assert!(bowyer::Decimal::<5, 2>::new(99_999).is_ok()); // 999.99
/// assert!(bowyer::Decimal::<5, 2>::new(100_000).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal<const PRECISION: u8, const SCALE: u8>(i128);

impl<const PRECISION: u8, const SCALE: u8> Decimal<PRECISION, SCALE> {
    /// Creates the number `unscaled` × 10<sup>−`SCALE`</sup>. More than `PRECISION` digits are an
    /// error.
    #[inline]
    pub fn new(unscaled: i128) -> Result<Self, String> {
        const { assert!(is_valid_decimal_type(PRECISION, SCALE), "invalid PRECISION or SCALE") };
        check_precision(unscaled, PRECISION).map(|()| Decimal(unscaled))
    }
}

/// Returns whether Spark has the type `decimal(precision, scale)`.
pub(crate) const fn is_valid_decimal_type(precision: u8, scale: u8) -> bool {
    matches!(precision, 1..=38) && scale <= precision
}

#[inline]
pub(crate) fn check_precision(unscaled: i128, precision: u8) -> Result<(), String> {
    match unscaled.unsigned_abs() < 10u128.pow(precision.into()) {
        true => Ok(()),
        false => Err(format!("the unscaled decimal {unscaled} has more than {precision} digits")),
    }
}

/// Returns the Arrow type of a map, with the field names that Spark uses.
pub(crate) fn create_map_type(key: DataType, value: DataType) -> DataType {
    let fields = vec![Field::new("key", key, false), Field::new("value", value, true)];
    DataType::Map(Arc::new(Field::new_struct("entries", fields, false)), false)
}

impl<const PRECISION: u8, const SCALE: u8> Value for Decimal<PRECISION, SCALE> {
    fn data_type() -> DataType {
        DataType::Decimal128(PRECISION, SCALE as i8)
    }

    #[inline]
    fn append(&self, column: &mut Column) {
        column.push_fixed(self.0);
    }
}

impl<T: Value> Value for List<T> {
    fn data_type() -> DataType {
        DataType::List(Arc::new(T::field(Field::LIST_FIELD_DEFAULT_NAME, "")))
    }

    #[inline]
    fn append(&self, column: &mut Column) {
        append_items(&self.0, column);
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn data_type() -> DataType {
        List::<T>::data_type()
    }

    #[inline]
    fn append(&self, column: &mut Column) {
        append_items(self, column);
    }
}

#[inline]
fn append_items(items: &[impl Value], column: &mut Column) {
    items.iter().for_each(|item| item.append(&mut column.children[0]));
    column.push_list();
}

impl<K: Value, V: Value> Value for Map<K, V> {
    fn data_type() -> DataType {
        create_map_type(K::data_type(), V::data_type())
    }

    #[inline]
    fn append(&self, column: &mut Column) {
        let columns = &mut column.children[0].children;
        for (key, value) in &self.0 {
            key.append(&mut columns[0]);
            value.append(&mut columns[1]);
        }
        column.push_map();
    }
}

/// Declares an enum that is a [`Value`]. Its column is a string: the variant's name, or the text
/// after `=>`.
///
/// ```
/// bowyer::row_enum! {
///     #[derive(Clone, Copy)]
///     pub enum Gear {
///         Up,
///         Down,
///         InTransit = 7 => "in transit",
///     }
/// }
/// ```
#[macro_export]
macro_rules! row_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $(
                $(#[$variant_attribute:meta])*
                $variant:ident $(= $discriminant:expr)? $(=> $text:literal)?
            ),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant $(= $discriminant)?),+
        }

        const _: () = {
            #[inline]
            fn get_text(value: &$name) -> &'static str {
                match value {
                    $($name::$variant => [$($text,)? stringify!($variant)][0]),+
                }
            }

            impl $crate::Value for $name {
                fn data_type() -> $crate::arrow::schema::DataType {
                    <&str as $crate::Value>::data_type()
                }

                #[inline]
                fn append(&self, column: &mut $crate::Column) {
                    $crate::Value::append(&get_text(self), column);
                }

                #[inline]
                fn passes(&self, filter: &$crate::Filter) -> bool {
                    filter.allows_str(get_text(self))
                }
            }
        };
    };
}
