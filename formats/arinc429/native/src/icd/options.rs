//! The options that name an ICD and describe its layout.

use bowyer::{Error, Opt, Options, Result, SideFile};
use encoding_rs::Encoding;

use super::column_mapping::ColumnMapping;

pub const ICD: Opt<SideFile> = Opt::side_file(
    "icd",
    "A CSV or .xlsx file of label definitions. With it, rows are parameters in engineering units.",
);
pub const ICD_SHEET: Opt<String> =
    Opt::text("icdSheet", "The worksheet of an .xlsx ICD. Required if several have definitions.");
pub const ICD_CHARSET: Opt<String> =
    Opt::text("icdCharset", "The character encoding of a CSV ICD. By default UTF-8.");
pub const ICD_COLUMNS: Opt<String> = Opt::text(
    "icdColumns",
    "Maps ICD columns to headers, as in name=Signal,resolution=LSB weight.",
);
pub const ICD_FIRST_BIT: Opt<i64> = Opt::integer(
    "icdFirstBit",
    "The number that the ICD gives to the first bit of a word. Required with a Start Bit column.",
    0,
    1,
);

pub struct IcdOptions {
    pub sheet_name: Option<String>,
    pub charset: &'static Encoding,
    pub mapping: ColumnMapping,
    pub first_bit: Option<u32>,
}

impl IcdOptions {
    pub fn new(options: &Options) -> Result<Self> {
        let charset_name = options.find(ICD_CHARSET)?.unwrap_or_else(|| "UTF-8".into());
        let charset =
            Encoding::for_label_no_replacement(charset_name.as_bytes()).ok_or_else(|| {
                Error::Options(format!(
                    "Option icdCharset is '{charset_name}'. It takes the name of a character \
                 encoding, such as UTF-8 or windows-1252."
                ))
            })?;
        let columns = options.find(ICD_COLUMNS)?.unwrap_or_default();
        let mapping = ColumnMapping::parse(&columns).map_err(|reason| {
            Error::Options(format!("Option icdColumns is '{columns}'. {reason}"))
        })?;
        Ok(IcdOptions {
            sheet_name: options.find(ICD_SHEET)?,
            charset,
            mapping,
            first_bit: options.find(ICD_FIRST_BIT)?.map(|number| number as u32),
        })
    }
}
