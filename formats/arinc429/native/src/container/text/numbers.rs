//! Parses the numbers in cells.

use super::cells::{describe_invalid_bytes, quote_cell};
use crate::container::run::NULL_32;
use crate::word::has_valid_parity;

const INVALID_HEX_DIGIT: u8 = 16;
const HEX_DIGITS: [u8; 256] = {
    let (mut table, mut byte) = ([INVALID_HEX_DIGIT; 256], 0);
    while byte < 256 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            table[byte] = digit as u8;
        }
        byte += 1;
    }
    table
};

#[derive(Clone, Copy, PartialEq)]
pub enum Radix {
    Hex,
    Decimal,
    Binary,
}

/// Parses a word. A decimal word may be negative, as written by programs without unsigned types.
#[inline]
pub fn parse_word(cell: &[u8], radix: Radix) -> Option<u32> {
    let is_decimal = radix == Radix::Decimal;
    match cell {
        [b'-', rest @ ..] if is_decimal => Some(i32::try_from(-parse_digits(rest)?).ok()? as u32),
        _ if is_decimal => parse_digits(cell)?.try_into().ok(),
        _ if radix == Radix::Binary => parse_binary(cell),
        [b'0', b'x' | b'X', rest @ ..] | [rest @ .., b'h' | b'H'] | rest => parse_hex(rest),
    }
}

/// Uses a lookup table, because a branch between letters and digits is unpredictable.
#[inline]
fn parse_hex(cell: &[u8]) -> Option<u32> {
    let digits = cell.iter().map(|&byte| HEX_DIGITS[usize::from(byte)]);
    let (word, seen) = digits.fold((0, 0), |(word, seen), d| (word << 4 | u32::from(d), seen | d));
    (seen < INVALID_HEX_DIGIT && matches!(cell.len(), 1..=8)).then_some(word)
}

/// Parses up to 32 binary digits, which may be grouped by spaces or underscores.
fn parse_binary(cell: &[u8]) -> Option<u32> {
    let digits = cell.strip_prefix(b"0b").unwrap_or(cell).iter().filter(|b| !b" _".contains(b));
    let is_valid = matches!(digits.clone().count(), 1..=32)
        && digits.clone().all(|digit| matches!(digit, b'0' | b'1'));
    is_valid.then(|| digits.fold(0, |word, digit| word << 1 | u32::from(digit - b'0')))
}

/// Returns the word in wire order, with odd parity, that has the given fields.
pub fn assemble_word(data: u32, [label, sdi, ssm]: [&[u8]; 3]) -> Result<u32, String> {
    let label_number = str::from_utf8(label).ok().and_then(|text| u8::from_str_radix(text, 8).ok());
    let label_number = label_number
        .ok_or_else(|| describe_invalid_cell(label, "an octal label. Check labelColumn"))?;
    let parse_two_bits = |cell: &[u8], expected| match cell {
        [digit @ b'0'..=b'3'] | [b'0', digit @ b'0'..=b'3'] => Ok(u32::from(digit - b'0')),
        [b'1', digit @ (b'0' | b'1')] => Ok(2 + u32::from(digit - b'0')),
        _ => Err(describe_invalid_cell(cell, expected)),
    };
    let sdi = parse_two_bits(sdi, "an SDI from 0 to 3 or from 00 to 11. Check sdiColumn")?;
    let ssm = parse_two_bits(ssm, "an SSM from 0 to 3 or from 00 to 11. Check ssmColumn")?;
    if data >= 1 << 19 {
        return Err(format!("the data {data:#X} exceeds 19 bits. Check dataColumn and wordRadix"));
    }
    let bits = ssm << 29 | data << 10 | sdi << 8 | u32::from(label_number.reverse_bits());
    Ok(bits | u32::from(!has_valid_parity(bits, 0)) << 31)
}

/// Parses a channel or bus number. Returns [`NULL_32`] for an empty cell.
#[inline]
pub fn parse_channel_or_bus(cell: &[u8]) -> Option<i32> {
    match cell {
        [] => Some(NULL_32),
        [rest @ .., b'.' | b',', b'0'] | rest => parse_digits(rest)?.try_into().ok(),
    }
}

/// Parses an unsigned decimal integer.
#[inline]
pub fn parse_digits(cell: &[u8]) -> Option<i64> {
    if !matches!(cell.len(), 1..=19) {
        return None;
    }
    let mut digits = cell.iter().map(|byte| byte.wrapping_sub(b'0'));
    let number = digits.try_fold(0, |n, digit| (digit < 10).then(|| n * 10 + u64::from(digit)));
    number?.try_into().ok()
}

/// Detects whether the words of a sample are padded to a fixed width.
#[derive(Default)]
pub struct WidthDetector {
    pub word_count: usize,
    fixed_width: usize,
    min_width: Option<usize>,
}

impl WidthDetector {
    pub fn add_width(&mut self, width: usize) {
        let is_fixed = self.word_count == 0 || self.fixed_width == width;
        self.fixed_width = if is_fixed { width } else { 0 };
        self.min_width = Some(self.min_width.map_or(width, |min_width| min_width.min(width)));
        self.word_count += 1;
    }

    pub fn min_width(&self) -> Option<usize> {
        self.min_width
    }

    /// Returns the width of all words, or 0 if their widths differ.
    pub fn fixed_width(&self) -> usize {
        self.fixed_width
    }
}

#[cold]
pub fn describe_invalid_word(cell: &[u8], radix: Radix) -> String {
    let radix = match radix {
        Radix::Hex => "hexadecimal",
        Radix::Decimal => "decimal",
        Radix::Binary => "binary",
    };
    describe_invalid_cell(
        cell,
        &format!("a {radix} word of 32 bits. Check wordColumn and wordRadix"),
    )
}

#[cold]
pub fn describe_invalid_cell(cell: &[u8], expected: &str) -> String {
    match describe_invalid_bytes(cell) {
        Some(problem) => format!("{} {problem}", quote_cell(cell)),
        None => format!("{} is not {expected}", quote_cell(cell)),
    }
}
