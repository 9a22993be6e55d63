//! The options that select a table, and the tables that each other option applies to.

use bowyer::{Error, Opt, Options, Result};

pub const TABLE: Opt<&str> = Opt::choice(
    "table",
    "The table to read. By default it is parameters if icd is set, and otherwise words.",
    &["words", "parameters", "resampled", "channels"],
);
pub const KEEP_INVALID_VALUES: Opt<bool> =
    Opt::flag("keepInvalidValues", "Returns value and text even if status is not normal.");
pub const INCLUDE_UNDEFINED: Opt<bool> =
    Opt::flag("includeUndefined", "Returns a row for each word that no definition matches.");
pub const LIST_DEFINITIONS: Opt<bool> =
    Opt::flag("listDefinitions", "Returns the ICD's definitions instead of each file's rows.");

// A host passes a declared default as if the user had set it, so only the flags may declare one.
const ICD_OPTIONS: &[&str] = &["icd", "icdSheet", "icdCharset", "icdColumns", "icdFirstBit"];
const PARAMETER_OPTIONS: &[&str] = &["keepInvalidValues", "includeUndefined", "listDefinitions"];
const RESAMPLING_OPTIONS: &[&str] = &["rateHz", "timeoutMs"];

/// Returns one of the choices of [`TABLE`]. An option that has no effect on it is an error.
pub fn resolve_table_name(options: &Options) -> Result<&'static str> {
    let default_table = if find_text(options, "icd")?.is_some() { "parameters" } else { "words" };
    let explicit_table = options.find(TABLE)?;
    let table = explicit_table.unwrap_or(default_table);
    reject_options(options, table, RESAMPLING_OPTIONS, &["resampled"])?;
    // Version 0.1.0 has no option `table`, and ignores these options without `icd`.
    if explicit_table.is_some() {
        reject_options(options, table, ICD_OPTIONS, &["parameters", "resampled"])?;
        reject_options(options, table, PARAMETER_OPTIONS, &["parameters"])?;
    }
    Ok(table)
}

/// Returns an error if an option in `names` is set, and `table` is not in `supported_tables`.
fn reject_options(
    options: &Options,
    table: &str,
    names: &[&'static str],
    supported_tables: &[&str],
) -> Result<()> {
    if supported_tables.contains(&table) {
        return Ok(());
    }
    for &name in names {
        if let Some(value) = find_text(options, name)?
            && !value.trim().eq_ignore_ascii_case("false")
        {
            return Err(Error::Options(format!(
                "Cannot use {name}={value} with table={table}, on which it has no effect. Remove \
                 it, or set table to {}.",
                supported_tables.join(" or ")
            )));
        }
    }
    Ok(())
}

/// Returns the value that the user gave to the option `name`, regardless of its type.
fn find_text(options: &Options, name: &'static str) -> Result<Option<String>> {
    options.find(Opt::text(name, ""))
}
