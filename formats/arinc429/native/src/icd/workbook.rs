//! Reads an ICD from an .xlsx workbook.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::header::{Header, HeaderFinder, quote_text};
use super::options::IcdOptions;
use super::other_table::find_label_table;
use super::sheet::Sheet;
use super::worksheet::{CellBudget, Workbook, read_records};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// The start of an .xls file, and of an encrypted .xlsx file.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

const MAX_DECOMPRESSED_MIB: u64 = 64;
const MAX_SHEET_COUNT: usize = 1000;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(COMPOUND_FILE_SIGNATURE)
}

/// Returns the worksheet with the definitions. An error is the reason why the file is invalid.
pub fn read_sheet(bytes: &[u8], options: &IcdOptions) -> Result<Sheet, String> {
    if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
        return Err(describe_read_error("it is an .xls file, or has a password"));
    }
    validate_decompressed_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(describe_read_error)?;
    let mut finder = HeaderFinder::new(&options.mapping);
    let (mut budget, mut candidates) = (CellBudget::default(), Vec::new());
    let names = select_sheet_names(&workbook, options)?;
    let mut incomplete_names = Vec::new();
    for name in &names {
        let records = read_records(&mut workbook, name, &mut budget)
            .map_err(|reason| format!("cannot read the sheet {}: {reason}.", quote_text(name)))?;
        if let Some(row) = finder.find_row(records.iter().cloned()) {
            candidates.push((name, row, records));
        } else if find_label_table(&records, &options.mapping).is_some() {
            incomplete_names.push(name);
        }
    }
    if candidates.len() > 1 {
        let names = format_names(candidates.iter().map(|&(name, ..)| name));
        return Err(format!("the sheets {names} all have definitions. Select one with icdSheet."));
    }
    let Some((name, row, records)) = candidates.pop() else {
        let (reason, names) = (finder.describe_failure(), format_names(&names));
        return Err(format!("{reason} The sheets that were searched are {names}."));
    };
    if !incomplete_names.is_empty() {
        return Err(format!(
            "the sheet {} has definitions, but there are also label tables without a name, label \
             or encoding column in {}. Select one sheet with icdSheet.",
            quote_text(name),
            format_names(incomplete_names)
        ));
    }
    let sheet = Header::resolve(row, options)
        .and_then(|header| Sheet::new(header, records.into_iter(), None, options))
        .map_err(|reason| format!("in the sheet {}, {reason}", quote_text(name)))?;
    Ok(sheet.with_name(name))
}

/// Returns the worksheet that `icdSheet` names, or else the visible ones.
fn select_sheet_names(workbook: &Workbook, options: &IcdOptions) -> Result<Vec<String>, String> {
    if workbook.sheets_metadata().len() > MAX_SHEET_COUNT {
        return Err(format!("it has more than {MAX_SHEET_COUNT} sheets. Remove the unused ones."));
    }
    let sheets = workbook.sheets_metadata().iter().filter(|s| s.typ == SheetType::WorkSheet);
    let Some(expected) = &options.sheet_name else {
        let visible = sheets.filter(|sheet| sheet.visible == SheetVisible::Visible);
        return Ok(visible.map(|sheet| sheet.name.clone()).collect());
    };
    let names = sheets.map(|sheet| &sheet.name);
    let normalize_name = |name: &str| name.trim().to_lowercase();
    let exact = names.clone().find(|&name| name == expected);
    match exact.or_else(|| names.clone().find(|n| normalize_name(n) == normalize_name(expected))) {
        Some(name) => Ok(vec![name.clone()]),
        None => Err(format!(
            "it has no sheet '{expected}'. Set icdSheet to one of {}.",
            format_names(names)
        )),
    }
}

/// Decompresses every entry, because the sizes that a zip file declares can be wrong.
fn validate_decompressed_size(bytes: &[u8]) -> Result<(), String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(describe_read_error)?;
    let mut remaining = (MAX_DECOMPRESSED_MIB << 20) + 1;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).map_err(describe_read_error)?.take(remaining);
        remaining -= io::copy(&mut entry, &mut io::sink()).map_err(describe_read_error)?;
        if remaining == 0 {
            return Err(format!(
                "it decompresses to more than {MAX_DECOMPRESSED_MIB} MiB. Save the sheet with the \
                 definitions as a workbook or CSV file of its own."
            ));
        }
    }
    Ok(())
}

fn describe_read_error(cause: impl Display) -> String {
    format!("cannot read it as an .xlsx workbook: {cause}. Save it as .xlsx or CSV.")
}

fn format_names<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().map(|name| quote_text(name)).collect::<Vec<_>>().join(", ")
}
