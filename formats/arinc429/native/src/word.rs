//! The fields of an ARINC 429 word. Words are in wire order: ARINC bit n is bit n-1 of the `u32`.

/// The flags that a recorder stores with a word.
pub mod flag {
    pub const HIGH_SPEED: u8 = 1;
    pub const PARITY_ERROR: u8 = 2;
    pub const FORMAT_ERROR: u8 = 4;
    /// Set if the container records `HIGH_SPEED` and `FORMAT_ERROR`. Otherwise both are unknown.
    pub const RECORDED: u8 = 8;
}

/// Returns the label number, which is the low byte with its bits reversed.
#[inline]
pub fn label(word: u32) -> u8 {
    (word as u8).reverse_bits()
}

/// Returns the source/destination identifier, bits 10-9.
#[inline]
pub fn sdi(word: u32) -> u8 {
    (word >> 8) as u8 & 3
}

/// Returns the data field, bits 29-11.
#[inline]
pub fn data(word: u32) -> i32 {
    (word >> 10) as i32 & 0x7FFFF
}

/// Returns the sign/status matrix, bits 31-30.
#[inline]
pub fn ssm(word: u32) -> u8 {
    (word >> 29) as u8 & 3
}

/// Returns whether `word` has odd parity and `flags` does not contain [`flag::PARITY_ERROR`].
#[inline]
pub fn has_valid_parity(word: u32, flags: u8) -> bool {
    // An XOR fold vectorizes on every CPU, unlike `count_ones`.
    let folded = [16, 8, 4, 2, 1].iter().fold(word, |bits, shift| bits ^ (bits >> shift));
    folded & !u32::from(flags / flag::PARITY_ERROR) & 1 == 1
}
