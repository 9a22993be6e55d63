//! Resolves the column options to cell indices.

use bowyer::{Error, Opt, Options, Result};

use super::cells::{Cells, describe_invalid_bytes, quote_cell};

pub const WORD_COLUMN: Opt<String> = Opt::text(
    "wordColumn",
    "The name, or number from 1, of the word column. By default word, or else one word per line.",
);
pub const LABEL_COLUMN: Opt<String> =
    Opt::text("labelColumn", "The column of octal labels, in text without a word column.");
pub const SDI_COLUMN: Opt<String> = Opt::text("sdiColumn", "The column of SDIs, with labelColumn.");
pub const DATA_COLUMN: Opt<String> =
    Opt::text("dataColumn", "The column of bits 29-11 in wordRadix, with labelColumn.");
pub const SSM_COLUMN: Opt<String> = Opt::text("ssmColumn", "The column of SSMs, with labelColumn.");
pub const TIME_COLUMN: Opt<String> = Opt::text("timeColumn", "The column of times in text.");
pub const DATE_COLUMN: Opt<String> =
    Opt::text("dateColumn", "The column of dates in text, if timeColumn has only a time of day.");
pub const CHANNEL_COLUMN: Opt<String> =
    Opt::text("channelColumn", "The column of channel numbers in text.");
pub const BUS_COLUMN: Opt<String> = Opt::text("busColumn", "The column of bus numbers in text.");
pub const BUS_NAME_COLUMN: Opt<String> =
    Opt::text("busNameColumn", "The column of bus names in text.");

const MAX_COLUMNS_IN_MESSAGE: usize = 30;

/// Each value is a column name or a 1-based column number.
pub struct ColumnOptions {
    /// The column of whole words or, if `fields` is set, of their data fields.
    word: Option<String>,
    /// The columns of the label, the SDI and the SSM.
    fields: Option<[String; 3]>,
    time: Option<String>,
    date: Option<String>,
    channel: Option<String>,
    bus: Option<String>,
    bus_name: Option<String>,
}

/// The 0-based cell index of each column of [`ColumnOptions`].
pub struct ColumnIndices {
    pub word: usize,
    pub fields: Option<[usize; 3]>,
    pub time: Option<usize>,
    pub date: Option<usize>,
    pub channel: Option<usize>,
    pub bus: Option<usize>,
    pub bus_name: Option<usize>,
}

impl ColumnOptions {
    pub fn new(options: &Options) -> Result<Self> {
        let (label, sdi) = (options.find(LABEL_COLUMN)?, options.find(SDI_COLUMN)?);
        let (data, ssm) = (options.find(DATA_COLUMN)?, options.find(SSM_COLUMN)?);
        let (word, fields) = match (options.find(WORD_COLUMN)?, label, sdi, data, ssm) {
            (word, None, None, None, None) => (word, None),
            (None, Some(label), Some(sdi), data @ Some(_), Some(ssm)) => {
                (data, Some([label, sdi, ssm]))
            }
            _ => {
                return Err(Error::Options(
                    "Cannot locate the words. Set either wordColumn, or all of labelColumn, \
                     sdiColumn, dataColumn and ssmColumn."
                        .into(),
                ));
            }
        };
        let (time, date) = (options.find(TIME_COLUMN)?, options.find(DATE_COLUMN)?);
        if let (None, Some(date)) = (&time, &date) {
            return Err(Error::Options(format!(
                "Cannot use dateColumn ({date}) without timeColumn. If it has the date and the \
                 time, set timeColumn instead."
            )));
        }
        Ok(ColumnOptions {
            word,
            fields,
            time,
            date,
            channel: options.find(CHANNEL_COLUMN)?,
            bus: options.find(BUS_COLUMN)?,
            bus_name: options.find(BUS_NAME_COLUMN)?,
        })
    }

    pub fn word_column(&self) -> &str {
        self.word.as_deref().unwrap_or("word")
    }

    /// Returns the name of the option that gives [`word_column`](Self::word_column).
    pub fn word_option(&self) -> &'static str {
        if self.has_field_columns() { "dataColumn" } else { "wordColumn" }
    }

    pub fn has_field_columns(&self) -> bool {
        self.fields.is_some()
    }

    pub fn has_date_column(&self) -> bool {
        self.date.is_some()
    }

    pub fn is_any_set(&self) -> bool {
        let columns = [&self.word, &self.time, &self.channel, &self.bus, &self.bus_name];
        columns.iter().any(|column| column.is_some())
    }

    /// `cells` is the header or, if the columns are given by number, a data row.
    pub fn resolve_indices(&self, cells: Cells) -> Result<ColumnIndices> {
        let find = |column: &str, option| find_unique_column(cells, column, option);
        let find_optional = |column: &Option<String>, option| {
            column.as_ref().map(|column| find(column, option)).transpose()
        };
        let find_fields = |[label, sdi, ssm]: &[String; 3]| -> Result<_> {
            Ok([find(label, "labelColumn")?, find(sdi, "sdiColumn")?, find(ssm, "ssmColumn")?])
        };
        Ok(ColumnIndices {
            word: find(self.word_column(), self.word_option())?,
            fields: self.fields.as_ref().map(find_fields).transpose()?,
            time: find_optional(&self.time, "timeColumn")?,
            date: find_optional(&self.date, "dateColumn")?,
            channel: find_optional(&self.channel, "channelColumn")?,
            bus: find_optional(&self.bus, "busColumn")?,
            bus_name: find_optional(&self.bus_name, "busNameColumn")?,
        })
    }
}

/// Returns the 0-based index if `column` is a 1-based number, and `None` if it is a name.
pub fn parse_column_number(column: &str) -> Option<usize> {
    column.trim().parse::<usize>().ok()?.checked_sub(1)
}

/// Returns the index in `cells` of `column`, which is a name or a 1-based number.
pub fn find_column(cells: Cells, column: &str) -> Option<usize> {
    let find_by_name = || cells.iter_from(0).position(|cell| matches_name(cell, column));
    parse_column_number(column).or_else(find_by_name).filter(|&index| index < cells.len())
}

fn matches_name(cell: &[u8], name: &str) -> bool {
    let uncommented = cell.strip_prefix(b"#").unwrap_or(cell).trim_ascii();
    [cell, uncommented].iter().any(|cell| cell.eq_ignore_ascii_case(name.trim().as_bytes()))
}

fn find_unique_column(cells: Cells, column: &str, option: &str) -> Result<usize> {
    let match_count = cells.iter_from(0).filter(|cell| matches_name(cell, column)).count();
    let matches = match find_column(cells, column) {
        Some(index) if match_count < 2 || parse_column_number(column).is_some() => {
            return Ok(index);
        }
        Some(_) => "several columns",
        None => "no column",
    };
    let names: Vec<_> = cells.iter_from(0).take(MAX_COLUMNS_IN_MESSAGE).map(quote_cell).collect();
    let charset_hint = cells.iter_from(0).find_map(describe_invalid_bytes);
    Err(Error::BadFile(format!(
        "the file has {matches} '{column}' among {}. {}",
        names.join(", "),
        charset_hint.map_or(format!("Correct the option {option}"), |hint| {
            format!("The header {hint}, or correct {option}")
        })
    )))
}
