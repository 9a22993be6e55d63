//! A definition compiled to masks and shifts, so that most words are decoded without a branch.

use std::sync::LazyLock;

use bowyer::Vocabulary;

use crate::icd::{Definition, Encoding, Scale, SsmTable};

/// In ascending order of precedence: if several apply to a word, it has the maximum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Status {
    Normal,
    InvalidDigit,
    NoComputedData,
    FunctionalTest,
    FailureWarning,
    FormatError,
    ParityError,
    Undefined,
}

/// Indexed by [`Status`].
pub static STATUS_NAMES: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::from_iter([
        "normal",
        "invalid_digit",
        "no_computed_data",
        "functional_test",
        "failure_warning",
        "format_error",
        "parity_error",
        "undefined",
    ])
});

/// The bits of the byte that describes a decoded row.
pub mod row_flag {
    /// Selects the row's [`Status`](super::Status).
    pub const STATUS_MASK: u8 = 7;
    pub const HAS_VALUE: u8 = 8;
    /// [`decode_fast_path`](super::FieldDecoder::decode_fast_path) does not decode the row.
    pub const NEEDS_SLOW_PATH: u8 = 16;
    pub const HAS_UNIT: u8 = 32;
}

#[derive(Clone, Copy)]
pub struct FieldDecoder {
    pub scale: Scale,
    field_mask: u32,
    /// The top bit of a two's complement field, and 0 for other encodings.
    sign_bit: u32,
    /// The value is negative if this is not 0 and the word has all of these bits.
    negative_mask: u32,
    /// The [flags](row_flag) of a row, indexed by the word's SSM.
    pub row_flags_by_ssm: [u8; 4],
    shift: u8,
    pub encoding: Encoding,
}

impl FieldDecoder {
    pub const UNDEFINED: FieldDecoder = FieldDecoder {
        scale: Scale::IDENTITY,
        field_mask: 0,
        sign_bit: 0,
        negative_mask: 0,
        row_flags_by_ssm: [Status::Undefined as u8; 4],
        shift: 0,
        encoding: Encoding::Unsigned,
    };

    pub fn new(definition: &Definition) -> Self {
        use Encoding::{Bnr, Discrete, SignMagnitude, Unsigned};
        use Status::{FailureWarning, FunctionalTest, NoComputedData, Normal};
        let &Definition { encoding, msb, lsb, scale, ssm, .. } = definition;
        let full_mask = u32::MAX >> (31 - (msb - lsb));
        let negative_mask = match encoding {
            SignMagnitude => 1 << (msb - 1),
            _ if encoding.has_sign_in_ssm(ssm) => 3 << 29,
            _ => 0,
        };
        let has_fast_path = matches!(encoding, Bnr | Unsigned | Discrete)
            && negative_mask == 0
            && !scale.needs_division()
            && (encoding != Discrete || definition.states.is_empty());
        let slow_path = if has_fast_path { 0 } else { row_flag::NEEDS_SLOW_PATH };
        let value = if encoding.is_text() { 0 } else { row_flag::HAS_VALUE };
        let unit = if definition.unit.is_empty() { 0 } else { row_flag::HAS_UNIT };
        let statuses = match ssm {
            SsmTable::Bnr => [FailureWarning, NoComputedData, FunctionalTest, Normal],
            SsmTable::Discrete => [Normal, NoComputedData, FunctionalTest, FailureWarning],
            SsmTable::Bcd | SsmTable::NoSign => [Normal, NoComputedData, FunctionalTest, Normal],
            SsmTable::Off => [Normal; 4],
        };
        FieldDecoder {
            scale,
            field_mask: if encoding == SignMagnitude { full_mask >> 1 } else { full_mask },
            sign_bit: if encoding == Bnr { 1 << (msb - lsb) } else { 0 },
            negative_mask,
            row_flags_by_ssm: statuses.map(|status| status as u8 | slow_path | value | unit),
            shift: (lsb - 1) as u8,
            encoding,
        }
    }

    /// Returns the field of `word`, shifted down to bit 0.
    #[inline]
    pub fn extract_field(&self, word: u32) -> u32 {
        word.wrapping_shr(self.shift.into()) & self.field_mask
    }

    /// Applies the sign that `word` has outside its field to `magnitude`.
    #[inline]
    pub fn apply_sign(&self, word: u32, magnitude: u32) -> i64 {
        let mask = self.negative_mask;
        let is_negative = mask != 0 && word & mask == mask;
        if is_negative { -i64::from(magnitude) } else { magnitude.into() }
    }

    /// Returns the integer in an unsigned or two's complement field.
    #[inline]
    pub fn extract_integer(&self, word: u32) -> i64 {
        i64::from(self.extract_field(word) ^ self.sign_bit) - i64::from(self.sign_bit)
    }

    /// Returns the value of a row without [`row_flag::NEEDS_SLOW_PATH`]. It avoids a division.
    #[inline]
    pub fn decode_fast_path(&self, word: u32) -> f64 {
        self.scale.apply_without_division(self.extract_integer(word))
    }
}
