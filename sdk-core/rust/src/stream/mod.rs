//! Splitting and resynchronization for files that are a stream of records.
//!
//! [`RecordFormat`](crate::RecordFormat) uses these types internally. Use them directly in a
//! [`Format`](crate::Format) that keeps state between records or builds its own columns.
//!
//! The Java SDK implements the same algorithm. Both replay `test-vectors/record-splitting.json`.

mod fixed;
mod framing;
mod item;
mod records;
mod scanner;
mod window;

pub use fixed::FixedRecords;
pub use framing::{Frame, Framing};
pub use item::{Item, Record};
pub use records::Records;
pub use window::Window;

/// The reason that is reported for a record that the end of the file truncates.
#[deprecated(
    since = "0.2.0",
    note = "after an `Item::Damage`, call `Records::is_truncated` or `FixedRecords::is_truncated`"
)]
pub const CUT_OFF: &str = item::FramingError::Truncated.reason();
