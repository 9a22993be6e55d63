//! Exports batches to Java through the Arrow C Data Interface. Rust keeps ownership of the buffers.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_data::ffi::FFI_ArrowArray;

use crate::host::normalize::{normalize_array, normalize_dictionary};

// `ArrayLoader` reads the struct by its field offsets on a 64-bit platform.
const _: () = assert!(size_of::<FFI_ArrowArray>() == 80, "Bowyer requires a 64-bit platform");

/// A batch as consecutive `ArrowArray`s: one for each column, and then one for each dictionary.
#[derive(Default)]
pub(super) struct ExportedBatch {
    arrays: Vec<FFI_ArrowArray>,
    /// The sources of the exported dictionaries. Most batches reuse those of the previous batch.
    dictionaries: Vec<ArrayRef>,
}

impl ExportedBatch {
    /// Frees the columns and keeps the dictionaries.
    pub fn release_columns(&mut self) {
        let column_count = self.arrays.len() - self.dictionaries.len();
        self.arrays[..column_count].fill_with(FFI_ArrowArray::empty);
    }

    /// Exports `batch`, which has the same dictionary columns as the previous batch.
    pub fn replace(&mut self, batch: &RecordBatch) {
        let column_count = batch.num_columns();
        self.arrays.resize_with(column_count + self.dictionaries.len(), FFI_ArrowArray::empty);
        let mut dictionary_index = 0;
        for (column_index, column) in batch.columns().iter().enumerate() {
            let (data, dictionary) = normalize_array(column);
            self.arrays[column_index] = FFI_ArrowArray::new(&data);
            let Some(dictionary) = dictionary else { continue };
            let export = || FFI_ArrowArray::new(&normalize_dictionary(dictionary));
            match self.dictionaries.get_mut(dictionary_index) {
                Some(previous) if Arc::ptr_eq(previous, dictionary) => {}
                Some(previous) => {
                    self.arrays[column_count + dictionary_index] = export();
                    *previous = dictionary.clone();
                }
                None => {
                    self.arrays.push(export());
                    self.dictionaries.push(dictionary.clone());
                }
            }
            dictionary_index += 1;
        }
    }

    /// Returns the address of the first `ArrowArray`.
    pub fn address(&self) -> i64 {
        self.arrays.as_ptr() as i64
    }
}
