//! The value of the option `icdColumns`.

use super::column::{Column, MatchRank, normalize_header};

/// The key for a header that is only a note.
const IGNORE_KEY: &str = "ignore";

pub struct MappingEntry {
    /// `None` if the header is ignored.
    pub column: Option<Column>,
    pub header: String,
    normalized_header: String,
}

pub struct ColumnMapping {
    pub entries: Vec<MappingEntry>,
}

impl ColumnMapping {
    /// Parses a list such as `name=Signal,ignore=Gain`. An error is a sentence.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut pairs = Vec::<(&str, String)>::new();
        for part in text.split(',').filter(|part| !part.trim().is_empty()) {
            match (part.split_once('='), pairs.last_mut()) {
                (Some((key, header)), _) => pairs.push((key.trim(), header.to_owned())),
                // A header can contain a comma.
                (None, Some((_, header))) => header.extend([",", part]),
                (None, None) => {
                    return Err("It takes a list such as name=Signal,resolution=LSB weight.".into());
                }
            }
        }
        let mut entries = Vec::<MappingEntry>::new();
        for (key, header) in pairs {
            let column = Column::iter_all().find(|column| column.name().eq_ignore_ascii_case(key));
            let (header, normalized_header) = (header.trim().to_owned(), normalize_header(&header));
            if column.is_none() && !key.eq_ignore_ascii_case(IGNORE_KEY) {
                let names: Vec<_> = Column::iter_all().map(Column::name).collect();
                let names = names.join(", ");
                return Err(format!("Replace '{key}' with one of {names} or {IGNORE_KEY}."));
            } else if normalized_header.is_empty() {
                return Err(format!("Add a header after {key}=."));
            } else if column.is_some() && entries.iter().any(|entry| entry.column == column) {
                return Err(format!("It maps the column {key} twice. Remove one."));
            } else if entries.iter().any(|entry| entry.normalized_header == normalized_header) {
                return Err(format!("It maps the header '{header}' twice. Remove one."));
            }
            entries.push(MappingEntry { column, header, normalized_header });
        }
        Ok(ColumnMapping { entries })
    }

    pub fn find_entry(&self, header: &str) -> Option<&MappingEntry> {
        self.entries.iter().find(|entry| entry.matches_header(header))
    }

    /// Returns the column that `header` is mapped to or, without an entry, the one that it names.
    pub fn match_header(&self, header: &str) -> Option<(Column, MatchRank)> {
        match self.find_entry(header) {
            Some(entry) => Some((entry.column?, MatchRank::Mapped)),
            None => Column::match_header(header),
        }
    }
}

impl MappingEntry {
    pub fn matches_header(&self, header: &str) -> bool {
        self.normalized_header == normalize_header(header)
    }
}
