use crate::Damage;

/// A record, borrowed from the reader's buffer.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// The file offset of its first byte.
    pub offset: u64,
    /// All of its bytes.
    pub bytes: &'a [u8],
}

/// The next record or corrupt range in a range of a file.
#[derive(Debug)]
pub enum Item<'a> {
    /// A record to decode.
    Record(Record<'a>),
    /// A corrupt range to [report](crate::Report::damage).
    Damage(Damage),
}

/// Why there is no complete record at an offset where one is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FramingError {
    /// The file ends inside the record.
    Truncated,
    /// The record extends past the end of the file, but other records follow its start.
    LengthExceedsFile,
    /// The record is incomplete, and its length covers the start of the following records.
    Overlap,
    TooLong,
    ZeroLength,
    /// The framing function returned [`Frame::Invalid`](super::Frame::Invalid).
    Invalid(&'static str),
}

impl FramingError {
    pub const fn reason(self) -> &'static str {
        match self {
            FramingError::Truncated => "the file ends inside a record",
            FramingError::LengthExceedsFile => "the record's length exceeds the file's",
            FramingError::Overlap => {
                "the record is truncated: other records start inside it and extend past its end"
            }
            FramingError::TooLong => "the record is longer than the format allows",
            FramingError::ZeroLength => "the record has a length of zero",
            FramingError::Invalid(reason) => reason,
        }
    }
}
