//! Builds Arrow bitmaps.

use bowyer::arrow::buffer::{BooleanBuffer, Buffer, NullBuffer};
use bowyer::vectorised;

/// Returns the validity bitmap of `values`, or `None` if all are valid. It is optimized for columns
/// that rarely have nulls.
#[inline]
pub fn find_nulls<T: Copy>(values: &[T], is_valid: impl Fn(T) -> bool) -> Option<NullBuffer> {
    // The loop has no early exit, so that it vectorizes.
    let all_valid =
        vectorised(values, |values| values.iter().fold(true, |all, &value| all & is_valid(value)));
    (!all_valid).then(|| NullBuffer::new(pack_bits(values.iter().map(|&value| is_valid(value)))))
}

/// Like [`find_nulls`], but in a single pass, for columns that often have nulls.
#[inline]
pub fn collect_nulls(validity: impl ExactSizeIterator<Item = bool>) -> Option<NullBuffer> {
    Some(NullBuffer::new(pack_bits(validity))).filter(|nulls| nulls.null_count() > 0)
}

/// Packs booleans in two passes, each several times faster than shifting in one bit at a time.
#[inline]
pub fn pack_bits(values: impl ExactSizeIterator<Item = bool>) -> BooleanBuffer {
    const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;
    let len = values.len();
    let mut bytes = Vec::with_capacity(len.next_multiple_of(8));
    vectorised(values, |values| bytes.extend(values.map(u8::from)));
    bytes.resize(len.next_multiple_of(8), 0);
    let pack =
        |chunk: &[u8; 8]| (u64::from_le_bytes(*chunk).wrapping_mul(GATHER_LOW_BITS) >> 56) as u8;
    BooleanBuffer::new(Buffer::from_vec(bytes.as_chunks().0.iter().map(pack).collect()), 0, len)
}
