//! Caches the definitions that match each combination of bus, label and SDI.

use std::collections::HashMap;

use super::definition_selector::{BusAddress, DefinitionSelector};
use crate::container::NULL_32;

/// The cache is cleared above `MAX_BUS_COUNT` buses or `MAX_INDEX_COUNT` indices, to bound memory.
const MAX_BUS_COUNT: usize = 1024;
const MAX_INDEX_COUNT: usize = 1 << 21;

const NO_TABLE: u32 = u32::MAX;

/// The number of definition indices that an entry stores inline.
pub const INLINE_CAPACITY: usize = 2;

/// Identifies a bus.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BusKey {
    /// The channel and the bus number, each of which may be [`NULL_32`].
    numbers: u64,
    /// An index into the container's bus names. It is 0 if no definition has a bus name.
    name_index: u16,
}

impl BusKey {
    /// The key for all words if no definition is restricted to a bus.
    pub const ANY: BusKey = BusKey { numbers: 0, name_index: 0 };

    #[inline]
    pub fn new(channel: Option<i32>, bus: Option<i32>, name_index: u16) -> Self {
        let [channel, bus] = [channel, bus].map(|part| u64::from(part.unwrap_or(NULL_32) as u32));
        BusKey { numbers: channel << 32 | bus, name_index }
    }

    fn unpack_numbers(self) -> [i32; 2] {
        [(self.numbers >> 32) as i32, self.numbers as i32]
    }

    fn to_address(self) -> BusAddress {
        let [channel, bus] =
            self.unpack_numbers().map(|number| Some(number).filter(|&n| n != NULL_32));
        BusAddress { channel, bus, name_index: self.name_index }
    }

    /// Returns the key's index in [`DefinitionCache::recent_table_starts`].
    #[inline]
    fn bucket(self) -> usize {
        let [channel, bus] = self.unpack_numbers();
        // Doubling keeps the buckets distinct if the name index rises or falls with the bus number.
        let hash = (channel as usize).wrapping_mul(17).wrapping_add(bus as usize);
        hash.wrapping_add(2 * usize::from(self.name_index)) & 255
    }

    /// Returns a tag that makes every lookup in this bus's table miss. It differs from `numbers`,
    /// and the key that has those numbers and this name has another bucket.
    fn miss_tag(self) -> u64 {
        self.numbers ^ 1
    }
}

#[derive(Clone, Copy, PartialEq)]
enum EntryState {
    Empty,
    Computed,
    /// A definition depends on other bits of the word, so the entry lists only the candidates.
    Conditional,
}

/// The definitions that match one label and SDI on one bus.
#[derive(Clone, Copy)]
pub struct CacheEntry {
    /// The bus numbers if `inline_indices` holds all definitions, and otherwise
    /// [`BusKey::miss_tag`].
    tag: u64,
    /// The definition indices. If `row_count` exceeds [`INLINE_CAPACITY`], it holds the high and low
    /// halves of their offset in [`DefinitionCache::index_pool`] instead.
    pub inline_indices: [u16; INLINE_CAPACITY],
    pub row_count: u16,
    /// Whether no definition matches, regardless of the name filter.
    pub is_undefined: bool,
    state: EntryState,
}

/// Has a table for each bus, indexed by the low ten bits of a word. Entries are computed on first
/// use, so the cost for a small file depends on its labels and not on the size of the ICD.
pub struct DefinitionCache {
    pub selector: DefinitionSelector,
    /// The index in `entries` at which the table of each bus starts.
    table_starts: HashMap<BusKey, u32>,
    /// A direct-mapped cache of `table_starts`, indexed by [`BusKey::bucket`].
    recent_table_starts: [u32; 256],
    /// The name index of each table in `recent_table_starts`.
    recent_name_indices: [u16; 256],
    entries: Vec<CacheEntry>,
    index_pool: Vec<u16>,
    /// The definition indices of the last word of a multiplexed label.
    conditional_indices: Vec<u16>,
}

impl DefinitionCache {
    pub fn new(selector: DefinitionSelector) -> Self {
        DefinitionCache {
            selector,
            table_starts: HashMap::new(),
            recent_table_starts: [NO_TABLE; 256],
            entries: Vec::new(),
            index_pool: Vec::new(),
            recent_name_indices: [0; 256],
            conditional_indices: Vec::new(),
        }
    }

    /// Returns the entry for `word` if it is computed, its definitions are inline, and its table is
    /// in `recent_table_starts`. `HAS_NAMES` must be set if any key has a name.
    #[inline]
    pub fn get_cached<const HAS_NAMES: bool>(&self, word: u32, bus: BusKey) -> Option<&CacheEntry> {
        if HAS_NAMES && self.recent_name_indices[bus.bucket()] != bus.name_index {
            return None;
        }
        let index = self.recent_table_starts[bus.bucket()] | word & 1023;
        self.entries.get(index as usize).filter(|entry| entry.tag == bus.numbers)
    }

    /// Returns the definition index of each row of `word`, and whether the word is undefined.
    pub fn get_or_compute(&mut self, word: u32, bus: BusKey) -> (&[u16], bool) {
        if self.table_starts.len() > MAX_BUS_COUNT || self.index_pool.len() > MAX_INDEX_COUNT {
            self.table_starts.clear();
            self.entries.clear();
            self.index_pool.clear();
            self.recent_table_starts.fill(NO_TABLE);
        }
        let table_start = &mut self.recent_table_starts[bus.bucket()];
        let table_tag = self.entries.get(*table_start as usize).map(|entry| entry.tag);
        let name_index =
            std::mem::replace(&mut self.recent_name_indices[bus.bucket()], bus.name_index);
        if name_index != bus.name_index
            || ![Some(bus.numbers), Some(bus.miss_tag())].contains(&table_tag)
        {
            *table_start = *self.table_starts.entry(bus).or_insert_with(|| {
                let start = self.entries.len();
                let empty_entry = CacheEntry {
                    tag: bus.miss_tag(),
                    inline_indices: [0; INLINE_CAPACITY],
                    row_count: 0,
                    is_undefined: false,
                    state: EntryState::Empty,
                };
                self.entries.resize(start + 1024, empty_entry);
                start as u32
            });
        }
        let index = (*table_start | word & 1023) as usize;
        if self.entries[index].state == EntryState::Empty {
            self.entries[index] = self.compute_entry(word, bus);
        }
        let entry = &self.entries[index];
        let indices = &entry.inline_indices;
        let start = usize::from(indices[0]) << 16 | usize::from(indices[1]);
        let len = usize::from(entry.row_count);
        let indices = indices.get(..len).unwrap_or_else(|| &self.index_pool[start..][..len]);
        if entry.state == EntryState::Computed {
            return (indices, entry.is_undefined);
        }
        self.conditional_indices.clear();
        let is_undefined = self.selector.select_rows(word, indices, &mut self.conditional_indices);
        (&self.conditional_indices, is_undefined)
    }

    #[cold]
    fn compute_entry(&mut self, word: u32, key: BusKey) -> CacheEntry {
        let candidates = self.selector.find_candidates(word, key.to_address());
        let start = self.index_pool.len();
        let (state, is_undefined) = if self.selector.has_condition(&candidates) {
            self.index_pool.extend(candidates);
            (EntryState::Conditional, false)
        } else {
            (
                EntryState::Computed,
                self.selector.select_rows(word, &candidates, &mut self.index_pool),
            )
        };
        let indices = &self.index_pool[start..];
        let is_inline = indices.len() <= INLINE_CAPACITY;
        let inline_indices = match is_inline {
            true => std::array::from_fn(|i| indices.get(i).copied().unwrap_or(0)),
            false => [(start >> 16) as u16, start as u16],
        };
        let tag =
            if is_inline && state == EntryState::Computed { key.numbers } else { key.miss_tag() };
        CacheEntry { tag, inline_indices, row_count: indices.len() as u16, is_undefined, state }
    }
}
