//! Expands each word to one row per matching definition.

use std::mem::take;

use bowyer::{Report, Vocabulary};

use super::definition_cache::{BusKey, DefinitionCache, INLINE_CAPACITY};
use super::definition_selector::DefinitionSelector;
use crate::container::Run;
use crate::counters;
use crate::table::row_buffer::RowBuffer;

pub struct Matcher {
    cache: DefinitionCache,
    /// For each row of the current run, the index of its word in the run.
    run_word_indices: Vec<u32>,
    /// For each row of the current run, the index of its definition.
    run_definition_indices: Vec<u16>,
    /// For each row of the batch, the index of its definition.
    definition_indices: Vec<u16>,
    undefined_count: u64,
}

impl Matcher {
    pub fn new(selector: DefinitionSelector) -> Self {
        Matcher {
            cache: DefinitionCache::new(selector),
            run_word_indices: Vec::new(),
            run_definition_indices: Vec::new(),
            definition_indices: Vec::new(),
            undefined_count: 0,
        }
    }

    pub fn max_rows_per_word(&self) -> usize {
        self.cache.selector.max_rows_per_word
    }

    /// Must be called before a run that has a new bus name. `bus_names` can only grow.
    pub fn update_bus_names(&mut self, bus_names: &Vocabulary) {
        self.cache.selector.update_bus_names(bus_names);
    }

    pub fn start_batch(&mut self) {
        self.definition_indices.clear();
    }

    /// Returns the definition index of each row of the batch.
    pub fn definition_indices(&self) -> &[u16] {
        &self.definition_indices
    }

    /// Reports and resets the counter and the warnings of the batch.
    pub fn report_counters(&mut self, report: &mut Report) {
        report.count(counters::UNDEFINED_WORDS, take(&mut self.undefined_count));
        self.cache.selector.report_warnings(report);
    }

    /// Must be called after the last word of the file or, unless `is_whole_file`, of the split.
    pub fn report_unmatched_file(&self, is_whole_file: bool, report: &mut Report) {
        self.cache.selector.report_unmatched_file(is_whole_file, report);
    }

    /// Appends the rows for the words of `run` at `indices`.
    #[inline]
    pub fn append_rows<R: Run>(
        &mut self,
        run: &mut R,
        indices: impl ExactSizeIterator<Item = usize>,
        rows: &mut RowBuffer,
    ) {
        let row_count = self.match_run(run, indices).0.len();
        self.definition_indices.extend_from_slice(&self.run_definition_indices[..row_count]);
        run.gather_rows(&self.run_word_indices[..row_count], rows);
    }

    /// Returns the word index and the definition index of each row for the words at `indices`.
    #[inline]
    pub fn match_run<R: Run>(
        &mut self,
        run: &R,
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> (&[u32], &[u16]) {
        let get_bus = |run: &R, i| BusKey::new(run.channel(i), run.bus(i), 0);
        let get_named_bus = |run: &R, i| BusKey::new(run.channel(i), run.bus(i), run.bus_name(i));
        let catalog = &self.cache.selector.catalog;
        let row_count = match (catalog.has_bus_scopes, catalog.has_bus_names) {
            (_, true) => self.match_words::<R, true>(run, indices, get_named_bus),
            (true, _) => self.match_words::<R, false>(run, indices, get_bus),
            _ => self.match_words::<R, false>(run, indices, |_, _| BusKey::ANY),
        };
        (&self.run_word_indices[..row_count], &self.run_definition_indices[..row_count])
    }

    /// Fills the start of `run_word_indices` and `run_definition_indices`. Returns the row count.
    fn match_words<R: Run, const HAS_NAMES: bool>(
        &mut self,
        run: &R,
        mut indices: impl ExactSizeIterator<Item = usize>,
        get_bus: impl Fn(&R, usize) -> BusKey,
    ) -> usize {
        let mut len = 0;
        loop {
            let words = &mut self.run_word_indices;
            let definitions = &mut self.run_definition_indices;
            ensure_len(words, definitions, len + INLINE_CAPACITY * indices.len());
            let result = match_fast_path::<R, HAS_NAMES>(
                &self.cache,
                run,
                &mut indices,
                &get_bus,
                words,
                definitions,
                len,
            );
            len = result.row_count;
            self.undefined_count += result.undefined_count;
            let Some(i) = result.cache_miss_index else { return len };
            let (matches, is_undefined) = self.cache.get_or_compute(run.word(i), get_bus(run, i));
            let rows = len..len + matches.len();
            ensure_len(words, definitions, rows.end);
            words[rows.clone()].fill(i as u32);
            definitions[rows].copy_from_slice(matches);
            len += matches.len();
            self.undefined_count += u64::from(is_undefined);
        }
    }
}

#[inline]
fn ensure_len(word_indices: &mut Vec<u32>, definition_indices: &mut Vec<u16>, len: usize) {
    if word_indices.len() < len {
        word_indices.resize(len, 0);
        definition_indices.resize(len, 0);
    }
}

struct FastPathResult {
    row_count: usize,
    undefined_count: u64,
    /// The index of a word that was consumed from the iterator but not matched.
    cache_miss_index: Option<usize>,
}

/// Matches words until the first cache miss, and writes their rows from index `row_count` on.
///
/// To avoid a branch, it writes [`INLINE_CAPACITY`] rows for every word, and then advances by the
/// actual count.
#[inline(never)]
fn match_fast_path<R: Run, const HAS_NAMES: bool>(
    cache: &DefinitionCache,
    run: &R,
    indices: &mut impl Iterator<Item = usize>,
    get_bus: impl Fn(&R, usize) -> BusKey,
    word_indices: &mut [u32],
    definition_indices: &mut [u16],
    row_count: usize,
) -> FastPathResult {
    let definition_indices = &mut definition_indices[..word_indices.len()];
    let (mut row_count, mut undefined_count) = (row_count as u32, 0);
    let cache_miss_index = indices.find(|&i| {
        let Some(entry) = cache.get_cached::<HAS_NAMES>(run.word(i), get_bus(run, i)) else {
            return true;
        };
        let rows = row_count as usize..row_count as usize + INLINE_CAPACITY;
        word_indices[rows.clone()].fill(i as u32);
        definition_indices[rows].copy_from_slice(&entry.inline_indices);
        row_count += u32::from(entry.row_count);
        undefined_count += u64::from(entry.is_undefined);
        false
    });
    FastPathResult { row_count: row_count as usize, undefined_count, cache_miss_index }
}
