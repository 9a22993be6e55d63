use std::sync::{Arc, OnceLock};

use arrow_array::{ArrayRef, DictionaryArray, Int32Array, StringArray};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use crate::vectorised;

/// A dictionary of strings that many rows repeat, such as names or units.
///
/// The column stores only an index for each row, and Spark creates each string once. Users see an
/// ordinary string column. It is the fastest representation for repeated strings.
///
/// ```
/// let mut units = bowyer::Vocabulary::default();
/// let (feet, knots) = (units.add("ft"), units.add("kt"));
/// let column = units.column([knots, feet, feet].into_iter(), None);
/// assert_eq!((column.len(), column.data_type()), (3, &bowyer::Vocabulary::data_type()));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    strings: Vec<String>,
    dictionary: OnceLock<ArrayRef>,
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let strings = strings.into_iter().map(|text| text.as_ref().to_owned()).collect();
        Vocabulary { strings, dictionary: OnceLock::new() }
    }
}

impl Vocabulary {
    /// Returns the type that such a column must have in the schema.
    pub fn data_type() -> DataType {
        DataType::Dictionary(Box::new(DataType::Int32), Box::new(DataType::Utf8))
    }

    /// Returns the number of strings.
    pub fn len(&self) -> usize {
        self.strings.len()
    }

    /// Returns whether there are no strings.
    pub fn is_empty(&self) -> bool {
        self.strings.is_empty()
    }

    /// Adds a string and returns its index. Indices start at 0.
    pub fn add(&mut self, text: &str) -> usize {
        self.dictionary.take();
        self.strings.push(text.to_owned());
        self.strings.len() - 1
    }

    /// Returns the string at `index`.
    pub fn get(&self, index: usize) -> &str {
        &self.strings[index]
    }

    /// Builds the column that holds the string of each index. Null rows need a valid index too.
    ///
    /// # Panics
    /// If an index is out of bounds, or `nulls` and `indices` differ in length.
    #[inline]
    pub fn column(
        &self,
        indices: impl Iterator<Item = usize>,
        nulls: Option<NullBuffer>,
    ) -> ArrayRef {
        let keys = indices.map(|index| index.min(i32::MAX as usize) as i32);
        let keys = vectorised(keys, Vec::from_iter);
        let len =
            i32::try_from(self.len()).expect("a vocabulary must have fewer than 2^31 strings");
        // Arrow's own check exits at the first invalid key, so it is not vectorized.
        let max_key =
            vectorised(keys.iter(), |keys| keys.fold(-1, |max_key, &key| key.max(max_key)));
        assert!(
            max_key < len,
            "index {max_key} is out of bounds for a vocabulary of {len} strings"
        );
        let build_dictionary =
            || Arc::new(StringArray::from_iter_values(&self.strings)) as ArrayRef;
        let dictionary = self.dictionary.get_or_init(build_dictionary).clone();
        // SAFETY: no key is negative, and each was checked to be within the dictionary.
        Arc::new(unsafe {
            DictionaryArray::new_unchecked(Int32Array::new(keys.into(), nulls), dictionary)
        })
    }
}
