//! Turns a Rust decoder into an Apache Spark file source.
//!
//! Implement [`RecordFormat`] if the files are a stream of records: you frame and decode one
//! record, and this crate splits files, resynchronizes after corrupt data and builds the columns.
//! Implement [`SequentialFormat`] if a parser has to read each file from its start, as when the file
//! defines its own schemas. Implement [`Format`] for anything else.
//! Then call [`export!`].
//!
//! ```
//! use bowyer::{Frame, Options, Output, Record, RecordFormat, Result};
//!
//! bowyer::row! {
//!     pub struct Message<'a> {
//!         /// The text that the device sent.
//!         text: &'a str,
//!     }
//! }
//!
//! /// Records of `0xA5`, a length byte and text.
//! #[derive(Clone)]
//! pub struct Messages;
//!
//! impl RecordFormat for Messages {
//!     type Row<'a> = Message<'a>;
//!     const MAX_RECORD_LEN: usize = 257;
//!
//!     fn new(_: &Options) -> Result<Self> {
//!         Ok(Messages)
//!     }
//!
//!     fn frame(&self, bytes: &[u8]) -> Frame {
//!         match bytes {
//!             [0xA5, len, ..] => Frame::Record(2 + usize::from(*len)),
//!             [0xA5] => Frame::NeedMore,
//!             _ => Frame::Invalid("no sync marker"),
//!         }
//!     }
//!
//!     fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
//!         let text = bowyer::utf8(&record.bytes[2..]).map_err(|e| e.to_string())?;
//!         out.push(Message { text });
//!         Ok(())
//!     }
//! }
//!
//! bowyer::export!(Messages);
//!
//! let read = bowyer::testing::Read::new(b"\xA5\x02hi\xA5\x03bye").run::<Messages>()?;
//! assert_eq!(read.rows(), 2);
//! # Ok::<(), bowyer::Error>(())
//! ```

mod error;
mod file;
mod filter;
mod format;
mod function;
#[doc(hidden)]
pub mod host;
mod options;
mod panics;
mod report;
mod rows;
mod sequential;
mod simd;
pub mod stream;
pub mod testing;
mod vocabulary;

pub use error::{Error, Result};
pub use file::{File, Input};
pub use filter::Filter;
pub use format::{Format, Reader, Request};
pub use function::{Binder, Function, FunctionSpec, Scalar, ScalarType};
pub use options::{Opt, OptionSpec, Options, SideFile};
pub use report::{Counter, Damage, DamageKind, Report};
pub use rows::{
    Column, Date, Decimal, List, Map, Output, RecordFormat, Row, Splitting, Timestamp, Value, utf8,
};
pub use sequential::{
    DecodeError, RowWriter, Sequential, SequentialFormat, SequentialInput, TableId, Tables,
    ValueWriter,
};
pub use simd::vectorised;
pub use stream::{Frame, Record};
pub use vocabulary::Vocabulary;

/// The Arrow crates, in the version that this crate uses.
pub mod arrow {
    pub use {arrow_array as array, arrow_buffer as buffer, arrow_schema as schema};
}

/// Exports a [`Format`], a [`RecordFormat`] or a [`Sequential`] as this library's format.
///
/// Call it once, in a crate of type `cdylib`. It defines the entry points for JNI and, in a wheel,
/// for Python. They convert panics to exceptions and check each batch against the schema. It also
/// sets the global allocator to the system allocator, with a byte counter for leak tests.
#[macro_export]
macro_rules! export {
    ($format:ty) => {
        const _: () = {
            #[global_allocator]
            static ALLOCATOR: $crate::host::CountingAllocator = $crate::host::CountingAllocator;

            #[unsafe(no_mangle)]
            extern "system" fn JNI_OnLoad(
                vm: $crate::host::jni::RawJavaVm,
                _: *mut ::std::ffi::c_void,
            ) -> i32 {
                $crate::host::jni::on_load::<$format>(vm)
            }

            $crate::export_to_python!($format);
        };
    };
}
