//! Splitting and resynchronization after corrupt data.
//!
//! The format's records are short and have no checksum, so a few hundred random bytes contain every
//! kind of frame, including nested ones, truncated ones and ones beyond the backward search.

#![no_main]

use bowyer::testing::Read;
use bowyer::{Frame, Options, Output, Record, RecordFormat};
use bowyer_fuzz::Partitioning;

bowyer::row! {
    /// The byte range of a record.
    pub struct Extent {
        /// The offset of its first byte.
        offset: i64,
        /// Its length in bytes.
        len: i64,
    }
}

#[derive(Clone)]
struct ShortRecords;

impl RecordFormat for ShortRecords {
    type Row<'a> = Extent;
    const MAX_RECORD_LEN: usize = 12;

    fn new(_: &Options) -> bowyer::Result<Self> {
        Ok(ShortRecords)
    }

    fn frame(&self, bytes: &[u8]) -> Frame {
        match *bytes {
            [b'R' | b'V' | b'S'] => Frame::NeedMore,
            [b'R', len, ..] => Frame::Record(usize::from(len % 16)),
            [b'V', len, ..] => Frame::Verified(usize::from(len % 16)),
            [b'S', len, ..] => Frame::Skip(usize::from(len)),
            _ => Frame::Invalid("no marker"),
        }
    }

    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
        if record.bytes.ends_with(b"!") {
            return Err("the record ends with '!'".into());
        }
        out.push(Extent { offset: record.offset as i64, len: record.bytes.len() as i64 });
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|input: (Partitioning, &[u8])| {
    let (partitioning, bytes) = input;
    partitioning.assert_matches_unsplit_read::<ShortRecords>(Read::new(bytes), bytes.len());
});
