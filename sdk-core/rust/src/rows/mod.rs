//! Formats that decode one record at a time into rows of a Rust struct.

mod batch;
mod column;
mod composite;
mod format;
mod reader;
mod text;
mod value;

pub use column::Column;
pub use composite::{Decimal, List, Map};
pub(crate) use composite::{check_precision, create_map_type, is_valid_decimal_type};
pub use format::{Output, RecordFormat, Splitting};
pub use text::utf8;
pub(crate) use value::mark_uint32;
pub use value::{Date, Row, Timestamp, Value};
