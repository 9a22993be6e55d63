//! Validates and copies short strings without branching on their length.
//!
//! Names and tags differ in length from one record to the next, so a loop over their bytes, or
//! `memcpy`, is mispredicted nearly every time. That costs more than the rest of a small record.

use std::hint::select_unpredictable;
use std::str::Utf8Error;

use arrow_buffer::MutableBuffer;

const MAX_SHORT_LEN: usize = 16;

/// Equivalent to [`std::str::from_utf8`], but faster for up to 16 bytes of ASCII.
#[inline(always)]
pub fn utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    if (1..=MAX_SHORT_LEN).contains(&bytes.len()) {
        let mut combined_bits = 0;
        visit_chunks(bytes, |_, chunk| {
            let mut word = [0; 4];
            word[..chunk.len()].copy_from_slice(chunk);
            combined_bits |= u32::from_ne_bytes(word);
        });
        if combined_bits & 0x8080_8080 == 0 {
            // SAFETY: no byte has its high bit set, and ASCII is UTF-8.
            return Ok(unsafe { std::str::from_utf8_unchecked(bytes) });
        }
    }
    std::str::from_utf8(bytes)
}

#[inline(always)]
pub(super) fn append(buffer: &mut MutableBuffer, bytes: &[u8]) {
    if !(1..=MAX_SHORT_LEN).contains(&bytes.len()) {
        return buffer.extend_from_slice(bytes);
    }
    let start = buffer.len();
    buffer.reserve(MAX_SHORT_LEN);
    let target = buffer.as_mut_ptr().wrapping_add(start);
    // SAFETY: each chunk ends within the `MAX_SHORT_LEN` bytes that are reserved after `start`, and
    // the chunks initialize the first `bytes.len()` of them.
    unsafe {
        visit_chunks(bytes, |offset, chunk| {
            target.add(offset).copy_from_nonoverlapping(chunk.as_ptr(), chunk.len());
        });
        buffer.set_len(start + bytes.len());
    }
}

/// Calls `visit` with the offset and content of seven overlapping chunks that cover 1 to 16 bytes.
/// For fewer than four bytes, the four-byte chunks are zeros and the one-byte chunks cover `bytes`.
#[inline(always)]
fn visit_chunks(bytes: &[u8], mut visit: impl FnMut(usize, &[u8])) {
    assert!((1..=MAX_SHORT_LEN).contains(&bytes.len()));
    let words = select_unpredictable(bytes.len() >= 4, bytes, &[0; 4]);
    let (step, last) = (words.len() / 8 * 4, words.len() - 4);
    for offset in [0, step, last - step, last] {
        // SAFETY: `words` has at least 4 bytes. `step` is 0 below 8 bytes, and otherwise at most half
        // of the length, so it is at most `last`.
        visit(offset, unsafe { words.get_unchecked(offset..offset + 4) });
    }
    for offset in [0, bytes.len() / 2, bytes.len() - 1] {
        visit(offset, &bytes[offset..][..1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_a_high_bit_at_every_offset() {
        for len in 0..40 {
            let ascii = vec![b'a'; len];
            assert_eq!(utf8(&ascii).unwrap().as_bytes(), ascii);
            for offset in 0..len {
                for non_ascii in [&b"\x80"[..], "é".as_bytes()] {
                    let bytes = [&ascii[..offset], non_ascii, &ascii[offset + 1..]].concat();
                    assert_eq!(utf8(&bytes), std::str::from_utf8(&bytes));
                }
            }
        }
    }

    #[test]
    fn appends_every_length() {
        let (mut buffer, mut expected) = (MutableBuffer::new(0), Vec::new());
        for len in 0..40 {
            let bytes: Vec<u8> = (1..=len).collect();
            append(&mut buffer, &bytes);
            expected.extend(bytes);
        }
        assert_eq!(buffer.as_slice(), expected);
    }
}
