//! Makes column names valid in Delta Lake, and unique regardless of letter case.

use std::collections::{HashMap, HashSet};

/// Delta Lake rejects these, and tabs and line feeds.
const INVALID_CHARACTERS: &str = " ,;{}()=";

/// Returns the column name for each of `names`. A duplicate gets the suffix `_2`, `_3` and so on,
/// and a name that is already valid takes precedence.
pub fn assign_names(names: &[String], reserved_names: &[&str]) -> Vec<String> {
    let mut used_names: HashSet<_> = reserved_names.iter().map(|name| fold_case(name)).collect();
    let mut results: Vec<_> = names.iter().map(|name| replace_invalid_characters(name)).collect();
    let mut indices: Vec<_> = (0..names.len()).collect();
    indices.sort_by_key(|&index| results[index] != names[index]);
    indices.retain(|&index| !used_names.insert(fold_case(&results[index])));
    let mut suffixes = HashMap::new();
    for index in indices {
        let name = &mut results[index];
        let numbers = suffixes.entry(fold_case(name)).or_insert(2..);
        let mut candidates = numbers.map(|number: u32| format!("{name}_{number}"));
        let candidate = candidates.find(|candidate| used_names.insert(fold_case(candidate)));
        *name = candidate.expect("the candidates are unbounded");
    }
    results
}

fn replace_invalid_characters(name: &str) -> String {
    name.replace(|c: char| c.is_control() || INVALID_CHARACTERS.contains(c), "_")
}

fn fold_case(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}
