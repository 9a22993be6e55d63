//! What the parser's thread and the host's thread exchange.

use std::collections::HashMap;
use std::{io, panic};

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};

use crate::{Error, Filter, Report};

/// The number of bytes in each read of the file. Two chunks fit in a core's L2 cache.
pub(super) const CHUNK_LEN: usize = 256 << 10;

/// A longer message of a parser is truncated, because some include the whole schema or record.
const MAX_REASON_LEN: usize = 500;

/// Any error of a parser. `?` converts an error type or a string to it.
pub type DecodeError = Box<dyn std::error::Error + Send + Sync>;

/// The tables that a read returns.
#[derive(Clone)]
pub(super) enum Selection {
    /// The table with this name. Without a name, the read only finds the candidates.
    One(Option<String>),
    /// Every table. Each batch's schema has the table's name in its metadata.
    All,
    /// One row for each table.
    Listing,
}

/// The part of a request that the parser's thread applies.
pub(super) struct ScanPlan {
    /// The columns to build, or `None` for all.
    pub columns: Option<SchemaRef>,
    pub filters: HashMap<String, Filter>,
    pub batch_size: usize,
    pub max_pending_count: usize,
}

/// A message from the parser's thread.
pub(super) enum Event {
    /// Requests the next chunk of the file in this buffer.
    Read(Vec<u8>),
    /// The selected table is declared, and the parser waits for a [`ScanPlan`].
    Schema {
        schema: Schema,
        /// False if the parser has discarded corrupt ranges, so that a scan must start again.
        is_resumable: bool,
    },
    /// Rows, if any, and what has been reported since the previous batch.
    Batch(Option<RecordBatch>, Report),
    /// The last message.
    End(Ending),
}

/// How a parser has ended.
pub(super) enum Ending {
    Complete,
    /// The file is corrupt from `offset` to its end.
    CorruptTail {
        offset: u64,
        reason: String,
    },
    Failed(Error),
    /// The decoder has violated the contract of its writers.
    Bug(String),
}

pub(super) fn truncate_reason(reason: &str) -> String {
    let end = reason.floor_char_boundary(MAX_REASON_LEN);
    format!("{}{}", &reason[..end], if end < reason.len() { "..." } else { "" })
}

/// The payload with which a violation of a writer's contract unwinds. Unlike a parser's panic, it is
/// not corrupt input.
pub(super) struct ContractViolation(pub String);

#[cold]
pub(super) fn raise_violation(message: String) -> ! {
    panic::resume_unwind(Box::new(ContractViolation(message)))
}

/// Creates the error that ends a parser after the host has closed its side of the channels.
#[derive(Default)]
pub(super) struct StopSignal {
    error_count: u32,
}

impl StopSignal {
    /// A parser that ignores errors is unwound after this many, because the host is waiting for it.
    const MAX_ERROR_COUNT: u32 = 1000;

    #[cold]
    pub fn create_error(&mut self) -> io::Error {
        self.error_count += 1;
        if self.error_count > Self::MAX_ERROR_COUNT && !std::thread::panicking() {
            panic::resume_unwind(Box::new(()));
        }
        io::Error::other("the query has stopped reading this file")
    }
}
