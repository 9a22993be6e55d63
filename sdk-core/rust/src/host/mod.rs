//! The interface between a format and its hosts, and the binding for each host. Not for decoders.
//!
//! A host creates a [`Decoder`] from the options, calls [`Decoder::open_file`] to get a file's
//! schema, and passes the result to [`Decoder::open_scan`] to read one range. [`Decoder::open_tables`]
//! reads every table of a file in one pass.

mod allocator;
pub(crate) mod batch_call;
pub(crate) mod bound_function;
mod decoder;
mod dictionary;
pub mod jni;
mod logging;
mod messages;
mod normalize;
#[cfg(feature = "python")]
pub mod python;
mod scan;

use crate::panics;
pub use allocator::CountingAllocator;
pub use decoder::{Decoder, OpenFile, ScanRequest};
pub use scan::Scan;

/// Without the `python` feature, a library has no entry point for Python.
#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! export_to_python {
    ($format:ty) => {};
}
