//! The definitions of an ICD, indexed for decoding. A catalog is built once per task.

use std::collections::HashMap;

use bowyer::arrow::array::ArrayRef;
use bowyer::{Filter, Vocabulary};

use super::field_decoder::FieldDecoder;
use crate::icd::{Definition, Icd, Scope};
use crate::table::bitmap::find_nulls;

/// A definition is identified by its index. `decoders`, `names` and `units` have one additional
/// element, at [`undefined_index`](Self::undefined_index).
pub struct Catalog {
    pub definitions: Vec<Definition>,
    pub decoders: Vec<FieldDecoder>,
    /// The definition indices of each label, in ICD order.
    pub indices_by_label: Vec<Vec<u16>>,
    /// Whether any definition is restricted to a channel, a bus or a bus name.
    pub has_bus_scopes: bool,
    pub has_bus_names: bool,
    pub has_path_patterns: bool,
    /// An upper bound on the number of rows for one word, if every definition applies to the file.
    pub max_rows_per_word: usize,
    /// Lists the ignored columns of the ICD.
    pub warning: Option<String>,
    names: Vocabulary,
    pub units: Vocabulary,
}

impl Catalog {
    pub fn new(Icd { definitions, warning }: Icd) -> Self {
        let mut indices_by_label = vec![Vec::new(); 256];
        for (index, definition) in definitions.iter().enumerate() {
            indices_by_label[usize::from(definition.label)].push(index as u16);
        }
        let iter = || definitions.iter();
        Catalog {
            decoders: iter().map(FieldDecoder::new).chain([FieldDecoder::UNDEFINED]).collect(),
            max_rows_per_word: compute_max_rows_per_word(iter()),
            indices_by_label,
            has_bus_scopes: iter().any(|definition| definition.scope.is_bound_to_bus()),
            has_bus_names: iter().any(|definition| definition.scope.bus_name.is_some()),
            has_path_patterns: iter().any(|definition| definition.scope.path_pattern.is_some()),
            warning,
            names: iter().map(|definition| definition.name.as_str()).chain([""]).collect(),
            units: iter().map(|definition| definition.unit.as_str()).chain([""]).collect(),
            definitions,
        }
    }

    /// Returns, for each value of a word's low ten bits (label and SDI), whether it has a parameter
    /// that passes `name_filter`.
    pub fn build_low_bits_mask(&self, name_filter: &Filter) -> [bool; 1024] {
        let mut mask = [false; 1024];
        for definition in self.definitions.iter().filter(|d| name_filter.allows_str(&d.name)) {
            let low_byte = usize::from(definition.label.reverse_bits());
            for sdi in definition.scope.sdi.map_or(0..=3, |sdi| sdi..=sdi) {
                mask[usize::from(sdi) << 8 | low_byte] = true;
            }
        }
        mask
    }

    /// Returns the index for a word that no definition matches.
    pub fn undefined_index(&self) -> u16 {
        self.definitions.len() as u16
    }

    /// Builds the column `parameter`.
    pub fn build_name_column(&self, definition_indices: &[u16]) -> ArrayRef {
        let undefined_index = self.undefined_index();
        let nulls = find_nulls(definition_indices, |index| index != undefined_index);
        self.names.column(definition_indices.iter().map(|&index| index.into()), nulls)
    }
}

/// Returns an upper bound on how many of `definitions` match one word.
///
/// There are eight kinds of scope: with or without a channel, a bus and a bus name. Within a kind,
/// only definitions in which these three are equal can match the same word.
pub fn compute_max_rows_per_word<'a>(definitions: impl Iterator<Item = &'a Definition>) -> usize {
    let (mut counts_by_bus, mut max_counts) = (HashMap::new(), vec![[0; 8]; 256]);
    for Definition { label, scope: Scope { channel, bus, bus_name, .. }, .. } in definitions {
        let count = counts_by_bus.entry((label, channel, bus, bus_name)).or_insert(0);
        let parts = [channel.is_some(), bus.is_some(), bus_name.is_some()];
        let kind = parts.into_iter().fold(0, |kind, is_set| 2 * kind + usize::from(is_set));
        let max_count = &mut max_counts[usize::from(*label)][kind];
        *count += 1;
        *max_count = (*count).max(*max_count);
    }
    max_counts.iter().map(|counts| counts.iter().sum()).fold(1, usize::max)
}
