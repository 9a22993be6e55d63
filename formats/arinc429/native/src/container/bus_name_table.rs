//! The distinct bus names that one reader has met.

use std::collections::HashMap;

use bowyer::{Error, Result, Vocabulary};

/// Assigns an index to each name. Index 0 is the empty name, which means that a bus has none.
pub struct BusNameTable {
    names: Vocabulary,
    indices: HashMap<String, u16>,
    has_overflowed: bool,
}

impl Default for BusNameTable {
    fn default() -> Self {
        let names = Vocabulary::from_iter([""]);
        BusNameTable { names, indices: HashMap::new(), has_overflowed: false }
    }
}

impl BusNameTable {
    pub fn names(&self) -> &Vocabulary {
        &self.names
    }

    /// Returns the index of `name`. Call [`check_capacity`](Self::check_capacity) before using it.
    pub fn intern_name(&mut self, name: &str) -> u16 {
        if name.is_empty() {
            return 0;
        }
        if let Some(&index) = self.indices.get(name) {
            return index;
        }
        let Ok(index) = u16::try_from(self.names.len()) else {
            self.has_overflowed = true;
            return 0;
        };
        self.names.add(name);
        self.indices.insert(name.to_owned(), index);
        index
    }

    pub fn check_capacity(&self) -> Result<()> {
        if !self.has_overflowed {
            return Ok(());
        }
        Err(Error::Options(format!(
            "Cannot read more than {} distinct bus names from one file. Check the option \
             busNameColumn, or divide the file.",
            u16::MAX
        )))
    }
}
