//! Parses an interface control document (ICD): a table of label definitions.
//!
//! `csv_file` and `workbook` read a file into a `Sheet`, whose `header` assigns cells to columns.
//! `row_parser` converts each row to a [`Definition`].

mod bit_range_parser;
mod cell_parser;
mod column;
mod column_mapping;
mod csv_file;
mod definition;
mod header;
mod number;
mod options;
mod other_table;
mod record;
mod resampling;
mod resampling_parser;
mod row_parser;
mod scale_parser;
mod scope;
mod scope_parser;
mod sheet;
mod states_parser;
mod workbook;
mod worksheet;

pub use definition::{Definition, Encoding, Scale, SsmTable};
pub use options::{ICD, ICD_CHARSET, ICD_COLUMNS, ICD_FIRST_BIT, ICD_SHEET};
pub use resampling::{Interpolation, MAX_TIMEOUT_MS};
pub use scope::{Scope, select_by_path};

use bowyer::{Error, Options, Result, SideFile};

use cell_parser::CellParser;
use column::Column;
use options::IcdOptions;
use scope::ScopesByName;
use sheet::{RowError, Sheet};

pub struct Icd {
    /// In file order.
    pub definitions: Vec<Definition>,
    /// Lists the ignored columns, skipped headings and doubtful sign bits, if there are any.
    pub warning: Option<String>,
}

impl Icd {
    /// Returns the ICD that `options` name. An error lists every invalid row.
    ///
    /// [`Definition::resampling`] is not parsed, so an ICD that has other content under the same
    /// headers stays valid for the tables that do not resample.
    pub fn load(options: &Options) -> Result<Option<Icd>> {
        Icd::load_columns(options, false)
    }

    /// Like [`load`](Self::load), but also parses [`Definition::resampling`].
    pub fn load_with_resampling(options: &Options) -> Result<Option<Icd>> {
        Icd::load_columns(options, true)
    }

    fn load_columns(options: &Options, parses_resampling: bool) -> Result<Option<Icd>> {
        let Some(SideFile { path, content }) = options.find(ICD)? else { return Ok(None) };
        let options = IcdOptions::new(options)?;
        let to_error = |reason: String| Error::Options(format!("Invalid ICD {path}: {reason}"));
        let sheet = match workbook::is_workbook(&content) {
            true => workbook::read_sheet(&content, &options),
            false => csv_file::read_sheet(&content, &options),
        };
        let sheet = sheet.map_err(to_error)?;
        let first_bit = options.first_bit.unwrap_or(1);
        let definitions = parse_rows(&sheet, first_bit, parses_resampling).map_err(to_error)?;
        let ignored_names = sheet.ignored_names().join(", ");
        let warning = (!ignored_names.is_empty()).then(|| {
            format!(
                "Ignoring the columns {ignored_names} of the ICD {path}. If one affects values, \
                 map it with icdColumns."
            )
        });
        let warnings =
            [warning, describe_headings(&sheet, &path), describe_sign_bits(&definitions, &path)];
        let warning = warnings.into_iter().flatten().reduce(|text, next| text + " " + &next);
        Ok(Some(Icd { definitions, warning }))
    }
}

fn parse_rows(
    sheet: &Sheet,
    first_bit: u32,
    parses_resampling: bool,
) -> Result<Vec<Definition>, String> {
    let (mut definitions, mut errors) = (Vec::new(), Vec::new());
    let mut scopes = ScopesByName::default();
    for row in sheet.rows() {
        let Some(mut cells) = CellParser::new(row, first_bit, &mut errors) else { continue };
        let scope = scope_parser::parse_scope(&mut cells);
        let mut definition = row_parser::parse_definition(&mut cells, scope.clone());
        if parses_resampling && let Some(definition) = &mut definition {
            let resampling = resampling_parser::parse_resampling(&mut cells, definition.encoding);
            definition.resampling = resampling.unwrap_or_default();
        }
        definitions.extend(definition);
        let name = row.get(Column::Name);
        let Some(scope) = scope.filter(|_| !name.is_empty()) else { continue };
        if let Some(line) = scopes.insert_scope(name, scope, row.line_number()) {
            let reason = format!(
                "is also the name on line {line}, for the same bus. Rename one, or give them \
                 different values of channel, bus, bus_name, sdi, when or path_pattern"
            );
            errors.push(row.create_error(Column::Name, &reason));
        }
    }
    if sheet.rows().next().is_none() {
        return Err(format!(
            "it has no definitions below its header{}.",
            sheet.describe_location()
        ));
    } else if errors.is_empty() {
        return Ok(definitions);
    }
    let numbering = if first_bit == 0 { " (the reasons count bits from 1)" } else { "" };
    let lines: String = errors.iter().map(|RowError(message)| format!("\n  {message}")).collect();
    let hint = match sheet.ignored_names() {
        [] => String::new(),
        names => format!(
            "\nThe headers {} are ignored. If one is a missing column, map it with icdColumns.",
            names.join(", ")
        ),
    };
    Err(format!("correct these lines{}{numbering}:{lines}{hint}", sheet.describe_location()))
}

fn describe_headings(sheet: &Sheet, path: &str) -> Option<String> {
    let lines = format_list(sheet.heading_lines().iter().map(usize::to_string))?;
    Some(format!(
        "Skipping the lines {lines} of the ICD {path} as section headings, because each has only \
         one cell. If one is a parameter, complete it."
    ))
}

/// Many tables give 28 as the highest bit of a `bnr` field, and imply the sign in bit 29.
fn describe_sign_bits(definitions: &[Definition], path: &str) -> Option<String> {
    let doubtful = definitions.iter().filter(|d| d.encoding == Encoding::Bnr && d.msb == 28);
    let names = format_list(doubtful.map(|definition| header::quote_text(&definition.name)))?;
    Some(format!(
        "Reading bit 28 as the sign of {names} in the ICD {path}, because msb includes the sign. \
         If the sign is in the usual bit 29, these values are wrong: set msb to 29."
    ))
}

/// Joins the first few `items`. Returns `None` if there are none.
fn format_list(mut items: impl Iterator<Item = String>) -> Option<String> {
    const MAX_ITEM_COUNT: usize = 20;
    let list = items.by_ref().take(MAX_ITEM_COUNT).reduce(|list, item| list + ", " + &item)?;
    Some(match items.count() {
        0 => list,
        count => format!("{list} and {count} more"),
    })
}
