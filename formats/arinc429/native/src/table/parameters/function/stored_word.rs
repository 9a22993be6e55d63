//! Reads a word and its context from the fields of a stored row.

use std::collections::HashMap;

use bowyer::ScalarType::{Boolean, Int32, Int64, Text};
use bowyer::{Binder, Error, Result, Scalar, ScalarType, Vocabulary};

use crate::icd::Scope;
use crate::table::parameters::catalog::Catalog;
use crate::table::parameters::definition_cache::BusKey;
use crate::word::{flag, has_valid_parity};

/// The index of every bus name that the ICD does not have. Index 0 stands for null.
const OTHER_NAME_INDEX: u16 = 1;

pub struct StoredWord<'a> {
    pub word: u32,
    /// [`flag::PARITY_ERROR`] and [`flag::FORMAT_ERROR`].
    pub flags: u8,
    pub bus: BusKey,
    /// It is empty if the ICD has no path pattern.
    pub path: &'a str,
}

/// The argument index of each field. A field is `None` if it is absent or the ICD does not use it.
pub struct WordFields {
    word: usize,
    parity_ok: Option<usize>,
    format_error: Option<usize>,
    channel: Option<usize>,
    bus: Option<usize>,
    bus_name: Option<usize>,
    file_path: Option<usize>,
    /// The ICD's bus names, numbered consecutively after [`OTHER_NAME_INDEX`].
    name_indices: HashMap<String, u16>,
}

impl WordFields {
    /// Binds the fields. It is an error if a definition is restricted by a field that is absent.
    pub fn bind(catalog: &Catalog, binder: &mut Binder) -> Result<Self> {
        let word = binder.require_field("word", &[Int32, Int64])?;
        let parity_ok = binder.find_field("parity_ok", &[Boolean])?;
        let format_error = binder.find_field("format_error", &[Boolean])?;
        let mut bind_scope = |column, field, types: &[ScalarType], is_set: fn(&Scope) -> bool| {
            let Some(definition) = catalog.definitions.iter().find(|d| is_set(&d.scope)) else {
                return Ok(None);
            };
            binder.find_field(field, types)?.map(Some).ok_or_else(|| {
                Error::Options(format!(
                    "The ICD restricts the parameter {} by {column}, but the input has no field \
                     {field}. Add the field, or clear the column {column} of the ICD.",
                    definition.name
                ))
            })
        };
        let mut name_indices = HashMap::new();
        for name in catalog.definitions.iter().filter_map(|d| d.scope.bus_name.clone()) {
            let next_index = OTHER_NAME_INDEX + 1 + name_indices.len() as u16;
            name_indices.entry(name).or_insert(next_index);
        }
        Ok(WordFields {
            word,
            parity_ok,
            format_error,
            channel: bind_scope("channel", "channel", &[Int32, Int64], |s| s.channel.is_some())?,
            bus: bind_scope("bus", "bus", &[Int32, Int64], |s| s.bus.is_some())?,
            bus_name: bind_scope("bus_name", "bus_name", &[Text], |s| s.bus_name.is_some())?,
            file_path: bind_scope("path_pattern", "file_path", &[Text], |s| {
                s.path_pattern.is_some()
            })?,
            name_indices,
        })
    }

    /// Returns the names that [`StoredWord::bus`] indexes.
    pub fn get_bus_names(&self) -> Vocabulary {
        let mut names = vec![""; usize::from(OTHER_NAME_INDEX) + 1 + self.name_indices.len()];
        self.name_indices.iter().for_each(|(name, &index)| names[usize::from(index)] = name);
        Vocabulary::from_iter(names)
    }

    #[inline]
    pub fn read_word<'a>(&self, arguments: &[Scalar<'a>]) -> Result<StoredWord<'a>> {
        let get_argument = |index: Option<usize>| index.map_or(&Scalar::Null, |i| &arguments[i]);
        let word = match arguments[self.word] {
            // Bit 32 is the sign of an int.
            Scalar::Int32(word) => word as u32,
            Scalar::Int64(word) => u32::try_from(word).map_err(|_| create_word_error(word))?,
            _ => unreachable!("word is a required integer"),
        };
        // The stored flag includes the recorder's flag and the option parity of the original read.
        let is_parity_ok = match *get_argument(self.parity_ok) {
            Scalar::Boolean(is_parity_ok) => is_parity_ok,
            _ => has_valid_parity(word, 0),
        };
        let has_format_error = matches!(get_argument(self.format_error), Scalar::Boolean(true));
        let flags = (u8::from(!is_parity_ok) * flag::PARITY_ERROR)
            | (u8::from(has_format_error) * flag::FORMAT_ERROR);
        let name_index = match *get_argument(self.bus_name) {
            Scalar::Text(name) => self.name_indices.get(name).copied().unwrap_or(OTHER_NAME_INDEX),
            _ => 0,
        };
        let channel = read_number("channel", get_argument(self.channel))?;
        let bus = read_number("bus", get_argument(self.bus))?;
        let path = match self.file_path.map(|index| arguments[index]) {
            None => "",
            Some(Scalar::Text(path)) => path,
            Some(_) => return Err(create_null_path_error(word)),
        };
        Ok(StoredWord { word, flags, bus: BusKey::new(channel, bus, name_index), path })
    }
}

#[inline]
fn read_number(field: &str, argument: &Scalar) -> Result<Option<i32>> {
    match *argument {
        Scalar::Int32(number) => Ok(Some(number)),
        Scalar::Int64(number) => number.try_into().map(Some).map_err(|_| {
            Error::Options(format!("Invalid {field}: {number}. Expected a 32-bit signed integer."))
        }),
        _ => Ok(None),
    }
}

#[cold]
fn create_word_error(word: i64) -> Error {
    Error::Options(format!(
        "Invalid word: {word}. Expected 0 to {}. If the words were stored as signed 32-bit \
         integers, cast the field to int.",
        u32::MAX
    ))
}

#[cold]
fn create_null_path_error(word: u32) -> Error {
    Error::Options(format!(
        "Cannot decode the word {word}: its file_path is null, and the ICD selects definitions by \
         path_pattern. Give such rows a path, or filter them out."
    ))
}
