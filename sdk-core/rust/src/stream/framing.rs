/// The result of a framing function for the start of a byte slice.
///
/// A record's length may exceed the length of the slice. A result other than
/// [`NeedMore`](Frame::NeedMore) must not change when the slice is longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Frame {
    /// A record of this many bytes appears to start here. After corrupt data and at the start of a
    /// split, it is accepted as a record boundary only as the first of four consecutive records.
    Record(usize),
    /// A record of this many bytes starts here, and its checksum matches. It is accepted as a
    /// record boundary on its own.
    Verified(usize),
    /// A verified record of this many bytes starts here and contains no rows. It is not decoded and
    /// may exceed the maximum record length. If the file ends inside it, no query fails.
    Skip(usize),
    /// The slice is too short to decide.
    NeedMore,
    /// No record starts here, for this reason.
    Invalid(&'static str),
}

/// Finds the boundaries of records.
pub trait Framing {
    /// Returns the maximum length of a record. Memory use and the look-back distance of a split
    /// are proportional to it.
    fn max_len(&self) -> usize;

    /// Frames the record at the start of `bytes`, which is never empty. It must be a pure function.
    /// It is called at every byte of corrupt data, so it should return [`Frame::Invalid`] early.
    fn frame(&self, bytes: &[u8]) -> Frame;

    /// Returns whether the payload of the [skipped](Frame::Skip) record at the start of `bytes` can
    /// contain records.
    ///
    /// It is called if that record extends past the end of the file. If it returns `true`, the rest
    /// of the file is the record's payload. If it returns `false`, consecutive records that end
    /// exactly at the end of the file are decoded, and the skipped record is a bad record.
    fn may_enclose(&self, _bytes: &[u8]) -> bool {
        true
    }
}
