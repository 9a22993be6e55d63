//! Formats whose parser reads a file from its start, and declares tables as it finds them.
//!
//! The parser controls the loop, so it runs in a thread of its own (`worker`). The host's thread
//! (`session`) does all storage access for it and receives its batches (`protocol`).

mod adapter;
mod builder;
mod format;
mod input;
mod outbox;
mod protocol;
mod reader;
mod schema;
mod session;
mod tables;
mod worker;
mod writer;

pub use adapter::Sequential;
pub use format::SequentialFormat;
pub use input::SequentialInput;
pub use protocol::DecodeError;
pub use tables::{RowWriter, TableId, Tables};
pub use writer::ValueWriter;
