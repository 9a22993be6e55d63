//! Selects the definitions for the file that each stored word came from.

use std::collections::HashMap;
use std::sync::Arc;

use bowyer::{Result, Vocabulary};

use crate::icd::select_by_path;
use crate::table::parameters::catalog::Catalog;
use crate::table::parameters::definition_cache::DefinitionCache;
use crate::table::parameters::definition_selector::DefinitionSelector;

/// The paths are cleared at `MAX_PATH_COUNT`, and everything at `MAX_CACHE_COUNT`, to bound memory.
const MAX_PATH_COUNT: usize = 1 << 16;
const MAX_CACHE_COUNT: usize = 256;

/// Has one [`DefinitionCache`] for all paths that select the same definitions, because the rows of
/// many files can alternate in a table.
pub struct PathCache {
    catalog: Arc<Catalog>,
    bus_names: Vocabulary,
    include_undefined: bool,
    caches: Vec<DefinitionCache>,
    /// The index in `caches` for each result of [`select_by_path`].
    indices_by_mask: HashMap<Vec<bool>, usize>,
    indices_by_path: HashMap<String, usize>,
    last_path: String,
    /// The index in `caches` for `last_path`.
    last_index: Option<usize>,
}

impl PathCache {
    pub fn new(catalog: Arc<Catalog>, bus_names: Vocabulary, include_undefined: bool) -> Self {
        PathCache {
            catalog,
            bus_names,
            include_undefined,
            caches: Vec::new(),
            indices_by_mask: HashMap::new(),
            indices_by_path: HashMap::new(),
            last_path: String::new(),
            last_index: None,
        }
    }

    #[inline]
    pub fn get_or_create(&mut self, path: &str) -> Result<&mut DefinitionCache> {
        let index = match self.last_index {
            Some(index) if !self.catalog.has_path_patterns || path == self.last_path => index,
            _ => self.switch_path(path)?,
        };
        Ok(&mut self.caches[index])
    }

    fn switch_path(&mut self, path: &str) -> Result<usize> {
        self.last_index = None;
        let index = match self.indices_by_path.get(path) {
            Some(&index) => index,
            None => self.add_path(path)?,
        };
        path.clone_into(&mut self.last_path);
        Ok(*self.last_index.insert(index))
    }

    #[cold]
    fn add_path(&mut self, path: &str) -> Result<usize> {
        let scopes = self.catalog.definitions.iter().map(|each| (&*each.name, &each.scope));
        let mask = select_by_path(scopes, path)?;
        let index = match self.indices_by_mask.get(&mask) {
            Some(&index) => index,
            None => self.add_cache(path, mask)?,
        };
        if self.indices_by_path.len() == MAX_PATH_COUNT {
            self.indices_by_path.clear();
        }
        self.indices_by_path.insert(path.to_owned(), index);
        Ok(index)
    }

    fn add_cache(&mut self, path: &str, mask: Vec<bool>) -> Result<usize> {
        if self.caches.len() == MAX_CACHE_COUNT {
            self.caches.clear();
            self.indices_by_mask.clear();
            self.indices_by_path.clear();
        }
        let catalog = self.catalog.clone();
        let mut selector = DefinitionSelector::new(catalog, path, None, self.include_undefined)?;
        selector.update_bus_names(&self.bus_names);
        self.indices_by_mask.insert(mask, self.caches.len());
        self.caches.push(DefinitionCache::new(selector));
        Ok(self.caches.len() - 1)
    }
}
