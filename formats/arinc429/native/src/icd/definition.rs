//! A label definition, which is one row of an ICD.

use std::collections::BTreeMap;

use super::resampling::Resampling;
use super::scope::Scope;

pub struct Definition {
    pub name: String,
    pub unit: String,
    pub label: u8,
    pub scope: Scope,
    pub encoding: Encoding,
    /// An ARINC bit number, from 1 to 32.
    pub msb: u32,
    /// An ARINC bit number, from 1 to 32.
    pub lsb: u32,
    /// The distance in bits between the characters of `iso5`.
    pub stride: u32,
    pub scale: Scale,
    pub ssm: SsmTable,
    /// The state names of a discrete, by value.
    pub states: BTreeMap<u32, String>,
    pub resampling: Resampling,
}

impl Definition {
    /// Returns the states as in `0=UP|1=DOWN`.
    pub fn format_states(&self) -> String {
        let states = self.states.iter().map(|(state, name)| format!("{state}={name}"));
        states.collect::<Vec<_>>().join("|")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Bnr,
    Unsigned,
    SignMagnitude,
    Bcd,
    Discrete,
    Iso5,
    BcdTime,
    BinaryTime,
    BcdDate,
    BcdPosition,
}

impl Encoding {
    pub(super) fn has_sign_bit(self) -> bool {
        matches!(self, Encoding::Bnr | Encoding::SignMagnitude)
    }

    /// Returns whether the result is only a text, without a value.
    pub fn is_text(self) -> bool {
        matches!(self, Encoding::Iso5 | Encoding::BcdDate)
    }

    /// Returns whether SSM 3 negates the value.
    pub fn has_sign_in_ssm(self, table: SsmTable) -> bool {
        table == SsmTable::Bcd
            && matches!(self, Encoding::Unsigned | Encoding::Bcd | Encoding::BcdPosition)
    }

    /// Returns `(msb, lsb)` if the encoding determines them.
    pub(super) fn fixed_bit_range(self) -> Option<(u32, u32)> {
        match self {
            Encoding::BcdTime | Encoding::BcdDate => Some((29, 11)),
            Encoding::BinaryTime => Some((28, 12)),
            Encoding::BcdPosition => Some((29, 9)),
            _ => None,
        }
    }

    pub(super) fn default_ssm_table(self) -> SsmTable {
        match self {
            Encoding::Bnr | Encoding::Unsigned | Encoding::SignMagnitude | Encoding::BinaryTime => {
                SsmTable::Bnr
            }
            Encoding::Bcd | Encoding::BcdPosition => SsmTable::Bcd,
            Encoding::Discrete => SsmTable::Discrete,
            _ => SsmTable::NoSign,
        }
    }
}

/// The interpretation of the sign/status matrix, bits 31-30.
#[derive(Clone, Copy, PartialEq)]
pub enum SsmTable {
    Bnr,
    Bcd,
    Discrete,
    NoSign,
    Off,
}

/// Converts a raw value to engineering units: `(raw * factor + offset) / divisor`.
///
/// Dividing last makes 3 times 0.1 equal to the literal 0.3 in a query.
#[derive(Clone, Copy)]
pub struct Scale {
    factor: f64,
    offset: f64,
    divisor: f64,
}

impl Scale {
    pub const IDENTITY: Scale = Scale { factor: 1.0, offset: 0.0, divisor: 1.0 };

    /// Creates the scale whose resolution is `range` / 2^`bit_count`.
    pub(super) fn new(range: f64, bit_count: u32, offset: f64) -> Self {
        let is_exact = |divisor: &f64| {
            [range, offset].iter().all(|number| (number * divisor).round() / divisor == *number)
        };
        let (range, offset, divisor) = match (0..=9).map(|power| 10f64.powi(power)).find(is_exact) {
            Some(divisor) => ((range * divisor).round(), (offset * divisor).round(), divisor),
            None => (range, offset, 1.0),
        };
        Scale { factor: range / (1u64 << bit_count) as f64, offset, divisor }
    }

    #[inline]
    pub fn apply(self, raw: i64) -> f64 {
        self.apply_without_division(raw) / self.divisor
    }

    /// Equals [`apply`](Self::apply) unless the scale [needs division](Self::needs_division).
    #[inline]
    pub fn apply_without_division(self, raw: i64) -> f64 {
        raw as f64 * self.factor + self.offset
    }

    pub fn needs_division(self) -> bool {
        self.divisor != 1.0
    }
}
