//! The words of a label that a definition applies to.

use std::collections::HashMap;
use std::ops::BitOr;

use bowyer::{Error, Result};
use glob::{Pattern, PatternError};

/// `None` matches any value.
#[derive(Clone)]
pub struct Scope {
    pub channel: Option<i32>,
    pub bus: Option<i32>,
    pub bus_name: Option<String>,
    pub sdi: Option<u8>,
    pub condition: Option<Condition>,
    pub path_pattern: Option<String>,
}

/// Selects the words of a multiplexed label whose bits in `mask` equal those in `bits`.
#[derive(Clone, Copy, Default)]
pub struct Condition {
    pub(super) mask: u32,
    pub(super) bits: u32,
}

impl Condition {
    #[inline]
    pub fn matches_word(self, word: u32) -> bool {
        word & self.mask == self.bits
    }

    /// Returns whether a word can satisfy both conditions.
    pub(super) fn is_compatible(self, other: Condition) -> bool {
        (self.bits ^ other.bits) & self.mask & other.mask == 0
    }

    /// Returns the condition as in `13-11=2`, with ARINC bit numbers.
    pub fn format_text(self) -> String {
        let (mut terms, mut mask) = (Vec::new(), self.mask);
        while mask != 0 {
            let shift = mask.trailing_zeros();
            let width = (mask >> shift).trailing_ones();
            let field_mask = u32::MAX >> (32 - width);
            let lsb = if width == 1 { String::new() } else { format!("-{}", shift + 1) };
            terms.push(format!("{}{lsb}={}", shift + width, self.bits >> shift & field_mask));
            mask &= !(field_mask << shift);
        }
        terms.join(" & ")
    }
}

impl BitOr for Condition {
    type Output = Condition;

    fn bitor(self, other: Condition) -> Condition {
        Condition { mask: self.mask | other.mask, bits: self.bits | other.bits }
    }
}

impl Scope {
    pub fn is_bound_to_bus(&self) -> bool {
        self.channel.is_some() || self.bus.is_some() || self.bus_name.is_some()
    }

    /// Returns the conjunction of `sdi` and `condition`.
    fn get_word_condition(&self) -> Condition {
        self.sdi.map(create_sdi_condition).unwrap_or_default() | self.condition.unwrap_or_default()
    }

    /// Two different path patterns are taken as disjoint. [`select_by_path`] verifies that.
    fn overlaps(&self, other: &Scope) -> bool {
        fn can_match<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        can_match(&self.channel, &other.channel)
            && can_match(&self.bus, &other.bus)
            && self.get_word_condition().is_compatible(other.get_word_condition())
            && can_match(&self.bus_name, &other.bus_name)
            && can_match(&self.path_pattern, &other.path_pattern)
    }
}

pub(super) fn create_sdi_condition(sdi: u8) -> Condition {
    Condition { mask: 3 << 8, bits: u32::from(sdi) << 8 }
}

/// Detects definitions that have the same name and overlapping scopes.
pub(super) struct ScopesByName<'a, T>(HashMap<&'a str, Vec<(Scope, T)>>);

impl<T> Default for ScopesByName<'_, T> {
    fn default() -> Self {
        ScopesByName(HashMap::new())
    }
}

impl<'a, T: Copy> ScopesByName<'a, T> {
    /// Adds `scope` with its `id`, or returns the id of an earlier scope that overlaps it.
    pub fn insert_scope(&mut self, name: &'a str, scope: Scope, id: T) -> Option<T> {
        let scopes = self.0.entry(name).or_default();
        let duplicate = scopes.iter().find(|(other, _)| other.overlaps(&scope)).map(|&(_, id)| id);
        if duplicate.is_none() {
            scopes.push((scope, id));
        }
        duplicate
    }
}

/// Returns a pattern for `/PATH/` that matches if `text` matches consecutive whole segments.
pub(super) fn compile_path_pattern(text: &str) -> Result<Pattern, PatternError> {
    Pattern::new(&format!("*/{}/*", text.trim_matches('/')))
}

/// Returns whether each named scope applies to the file at `path`. It is an error if the file
/// selects two versions of a parameter.
pub fn select_by_path<'a>(
    scopes: impl Iterator<Item = (&'a str, &'a Scope)>,
    path: &str,
) -> Result<Vec<bool>> {
    let delimited_path = format!("/{path}/");
    let (mut results_by_pattern, mut selected) = (HashMap::new(), ScopesByName::default());
    let select_scope = |(name, scope): (&'a str, &'a Scope)| {
        let Some(pattern) = scope.path_pattern.as_deref() else { return Ok(true) };
        let is_match = *results_by_pattern.entry(pattern).or_insert_with(|| {
            compile_path_pattern(pattern).is_ok_and(|pattern| pattern.matches(&delimited_path))
        });
        if is_match
            && let Some(other) =
                selected.insert_scope(name, Scope { path_pattern: None, ..scope.clone() }, pattern)
        {
            return Err(Error::Options(format!(
                "The ICD has two versions of the parameter {name} for {path}: the file matches \
                 both path_pattern '{other}' and '{pattern}'. Narrow one of them."
            )));
        }
        Ok(is_match)
    };
    scopes.map(select_scope).collect()
}
