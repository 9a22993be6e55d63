//! Selects the definitions that apply to a word of one file, and warns if there are none.

use std::sync::Arc;

use bowyer::{Filter, Report, Result, Vocabulary};

use super::catalog::{Catalog, compute_max_rows_per_word};
use crate::icd::{Scope, select_by_path};
use crate::word::{label, sdi};

const MISSING_BUS_WARNING: &str = "The ICD restricts definitions to a channel or bus, but a file \
    records none, so they match none of its words. Clear those cells, or specify the file's \
    channel and bus in layout, or with channelColumn and busColumn.";
const MISSING_BUS_NAME_WARNING: &str = "The ICD restricts definitions to a bus_name, but a file \
    records no bus names, so they match none of its words. Use channel and bus instead, or specify \
    a text file's names with busNameColumn.";

pub struct BusAddress {
    pub channel: Option<i32>,
    pub bus: Option<i32>,
    /// An index into the container's bus names, or 0 if the bus has no name.
    pub name_index: u16,
}

pub struct DefinitionSelector {
    pub catalog: Arc<Catalog>,
    /// An upper bound on the number of rows for one word.
    pub max_rows_per_word: usize,
    path: String,
    /// By definition index: whether it applies to `path`. `None` if there is no path pattern.
    path_mask: Option<Vec<bool>>,
    /// By definition index: whether it passes the filter on `parameter`, if there is one.
    name_mask: Option<Vec<bool>>,
    include_undefined: bool,
    /// A copy of the container's bus names, if a definition has one.
    bus_names: Vec<String>,
    pending_warnings: Vec<String>,
    /// Whether a word has no channel or bus, but a definition of its label requires one.
    has_missing_bus: bool,
    /// Whether a word has no bus name, but a definition of its label requires one.
    has_missing_bus_name: bool,
    has_words: bool,
    has_match: bool,
}

impl DefinitionSelector {
    pub fn new(
        catalog: Arc<Catalog>,
        path: &str,
        name_filter: Option<&Filter>,
        include_undefined: bool,
    ) -> Result<Self> {
        let definitions = || catalog.definitions.iter();
        let mut pending_warnings = Vec::from_iter(catalog.warning.clone());
        let (mut path_mask, mut max_rows_per_word) = (None, catalog.max_rows_per_word);
        if catalog.has_path_patterns {
            let mask = select_by_path(definitions().map(|d| (&*d.name, &d.scope)), path)?;
            let selected = definitions().zip(&mask).filter_map(|(d, &is_set)| is_set.then_some(d));
            if selected.clone().all(|definition| definition.scope.path_pattern.is_none()) {
                pending_warnings.push(format!(
                    "No path_pattern of the ICD matches {path}, so only the definitions without \
                     one apply to it."
                ));
            }
            max_rows_per_word = compute_max_rows_per_word(selected);
            path_mask = Some(mask);
        }
        let name_mask =
            name_filter.map(|filter| definitions().map(|d| filter.allows_str(&d.name)).collect());
        Ok(DefinitionSelector {
            catalog,
            max_rows_per_word,
            path: path.to_owned(),
            path_mask,
            name_mask,
            // The name of an undefined word is null, which passes no filter.
            include_undefined: include_undefined && name_filter.is_none(),
            bus_names: Vec::new(),
            pending_warnings,
            has_missing_bus: false,
            has_missing_bus_name: false,
            has_words: false,
            has_match: false,
        })
    }

    pub fn update_bus_names(&mut self, bus_names: &Vocabulary) {
        if self.catalog.has_bus_names {
            let new_indices = self.bus_names.len()..bus_names.len();
            self.bus_names.extend(new_indices.map(|index| bus_names.get(index).to_owned()));
        }
    }

    /// Returns the indices of the definitions for the label and SDI of `word` on a bus.
    pub fn find_candidates(&mut self, word: u32, address: BusAddress) -> Vec<u16> {
        let BusAddress { channel, bus, name_index } = address;
        let bus_name = (name_index > 0).then(|| &self.bus_names[usize::from(name_index)]);
        let mut candidates = Vec::new();
        for &index in &self.catalog.indices_by_label[usize::from(label(word))] {
            if !is_selected(&self.path_mask, index) {
                continue;
            }
            let scope = &self.catalog.definitions[usize::from(index)].scope;
            let numbers = [(scope.channel, channel), (scope.bus, bus)];
            self.has_missing_bus |= numbers.iter().any(|pair| matches!(pair, (Some(_), None)));
            self.has_missing_bus_name |= scope.bus_name.is_some() && bus_name.is_none();
            if numbers.iter().all(|&(expected, actual)| expected.is_none() || expected == actual)
                && scope.bus_name.as_ref().is_none_or(|expected| Some(expected) == bus_name)
                && scope.sdi.is_none_or(|expected| expected == sdi(word))
            {
                candidates.push(index);
            }
        }
        self.has_words = true;
        candidates
    }

    /// Returns whether a candidate depends on more than the label and SDI of a word.
    pub fn has_condition(&self, candidates: &[u16]) -> bool {
        candidates.iter().any(|&index| self.get_scope(index).condition.is_some())
    }

    /// Appends the definition index of each row of `word` to `rows`. Returns whether the word is
    /// undefined, regardless of the name filter.
    pub fn select_rows(&mut self, word: u32, candidates: &[u16], rows: &mut Vec<u16>) -> bool {
        let mut is_undefined = true;
        for &index in candidates {
            if self.get_scope(index).condition.is_none_or(|when| when.matches_word(word)) {
                is_undefined = false;
                if is_selected(&self.name_mask, index) {
                    rows.push(index);
                }
            }
        }
        if is_undefined && self.include_undefined {
            rows.push(self.catalog.undefined_index());
        }
        self.has_match |= !is_undefined;
        is_undefined
    }

    pub fn report_warnings(&mut self, report: &mut Report) {
        self.pending_warnings.drain(..).for_each(|warning| report.warn(&warning));
        if std::mem::take(&mut self.has_missing_bus) {
            report.warn(MISSING_BUS_WARNING);
        }
        if std::mem::take(&mut self.has_missing_bus_name) && self.bus_names.len() <= 1 {
            report.warn(MISSING_BUS_NAME_WARNING);
        }
    }

    /// Warns if the ICD is bound to buses or paths, and has matched none of the words so far.
    pub fn report_unmatched_file(&self, is_whole_file: bool, report: &mut Report) {
        let is_bound = self.catalog.has_bus_scopes || self.catalog.has_path_patterns;
        if is_bound && self.has_words && !self.has_match {
            let part = if is_whole_file { "" } else { "a split of " };
            report.warn(&format!(
                "The ICD matches no word of {part}{} that passes the query's filters. Compare its \
                 channel, bus, bus_name and path_pattern with the rows of includeUndefined=true.",
                self.path
            ));
        }
    }

    fn get_scope(&self, index: u16) -> &Scope {
        &self.catalog.definitions[usize::from(index)].scope
    }
}

fn is_selected(mask: &Option<Vec<bool>>, index: u16) -> bool {
    mask.as_ref().is_none_or(|mask| mask[usize::from(index)])
}
