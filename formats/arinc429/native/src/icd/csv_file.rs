//! Reads an ICD from a CSV file.

use csv::ReaderBuilder;

use super::header::{Header, HeaderFinder};
use super::options::IcdOptions;
use super::record::Record;
use super::sheet::Sheet;

const DELIMITERS: [u8; 3] = *b",;\t";

/// Appended to the text as a last row. If it is not read as one, a quote is unterminated.
const SENTINEL_ROW: &str = "\u{1}";

/// An error is the reason why the file is invalid.
pub fn read_sheet(bytes: &[u8], options: &IcdOptions) -> Result<Sheet, String> {
    if let Some(name) = &options.sheet_name {
        return Err(format!("it is not an .xlsx workbook. Remove icdSheet={name}."));
    }
    let text = format!("{}\n{SENTINEL_ROW}", options.charset.decode(bytes).0);
    let mut finder = HeaderFinder::new(&options.mapping);
    let find_row = |delimiter| Some((delimiter, finder.find_row(read_records(&text, delimiter))?));
    let Some((delimiter, row)) = DELIMITERS.into_iter().find_map(find_row) else {
        return Err(format!(
            "{} It must be an .xlsx workbook, or a CSV file that is delimited by commas, \
             semicolons or tabs and encoded in icdCharset ({}).",
            finder.describe_failure(),
            options.charset.name()
        ));
    };
    let (mut last_line, mut is_sentinel) = (0, false);
    let records = read_records(&text, delimiter).filter(|record| {
        (last_line, is_sentinel) = (record.line_number, &record.cells[0] == SENTINEL_ROW);
        !is_sentinel
    });
    let sheet = Sheet::new(Header::resolve(row, options)?, records, Some(delimiter), options)?;
    if !is_sentinel {
        return Err(format!("it has an unterminated quote on line {last_line}. Close it."));
    }
    Ok(sheet)
}

/// Returns each record of `text`.
fn read_records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let bytes = text.as_bytes();
    let reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(bytes);
    // The reader's line numbers omit empty lines and lone carriage returns.
    let (mut line_number, mut offset) = (1, 0);
    // Reading cannot fail: the text is valid UTF-8 in memory, and rows may have any length.
    reader.into_records().map_while(Result::ok).map(move |record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        while offset < start || matches!(bytes.get(offset), Some(b'\r' | b'\n')) {
            let is_terminator = matches!(bytes[offset..], [b'\n' | b'\r', ..]);
            line_number += usize::from(is_terminator && !bytes[offset..].starts_with(b"\r\n"));
            offset += 1;
        }
        Record { line_number, cells: record, cell_types: Vec::new() }
    })
}
