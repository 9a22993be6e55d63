//! Detects label tables that would otherwise be skipped as titles or as an unrelated worksheet.

use super::column::Column;
use super::column_mapping::ColumnMapping;
use super::number::parse_integer;
use super::record::Record;

/// The encodings that identify a row as a definition.
const COMMON_ENCODINGS: [&str; 7] = ["bnr", "bcd", "unsigned", "discrete", "dis", "dsc", "enum"];

const MAX_SEARCHED_ROW_COUNT: usize = 200;

/// A definition has a name, a label and an encoding.
const MIN_DEFINITION_CELL_COUNT: usize = 3;

/// Returns the line on which a label table starts. That is a header with a label below it, or a
/// row with a label and an encoding.
pub fn find_label_table(records: &[Record], mapping: &ColumnMapping) -> Option<usize> {
    let is_label = |text: &str| parse_integer(text, 8).is_some_and(|label| label <= 0o377);
    let is_encoding = |text: &str| COMMON_ENCODINGS.contains(&text.to_lowercase().as_str());
    let mut header = None;
    for record in records.iter().take(MAX_SEARCHED_ROW_COUNT) {
        if let Some(index) = find_label_header(record, mapping) {
            header = Some((record.line_number, index));
        } else if record.get_text(0).starts_with('#') {
            continue;
        } else if let Some((line_number, index)) = header
            && is_label(record.get_text(index))
        {
            return Some(line_number);
        } else if record.iter_texts().any(is_label)
            && record.iter_texts().any(is_encoding)
            && record.iter_texts().filter(|t| !t.is_empty()).count() >= MIN_DEFINITION_CELL_COUNT
        {
            return Some(record.line_number);
        }
    }
    None
}

/// Returns the index of the label column, if `record` names that and another known column.
pub fn find_label_header(record: &Record, mapping: &ColumnMapping) -> Option<usize> {
    let (mut label_index, mut has_other_column) = (None, false);
    for (index, text) in record.iter_texts().enumerate().filter(|(_, text)| !text.is_empty()) {
        match mapping.match_header(text) {
            Some((Column::Label, _)) => label_index = label_index.or(Some(index)),
            Some(_) => has_other_column = true,
            None => {}
        }
    }
    label_index.filter(|_| has_other_column)
}
