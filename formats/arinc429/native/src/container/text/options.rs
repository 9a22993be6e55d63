//! The options of the text container.

use bowyer::{Error, Opt, Options, Result};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::cells::Delimiter;
use super::columns::ColumnOptions;
use super::numbers::Radix;
use super::time_parser::TimeParser;
use crate::container::time_zone::RecordedTimeZone;

pub const WORD_RADIX: Opt<&str> =
    Opt::choice("wordRadix", "The radix of words in text.", &["hex", "decimal", "binary"])
        .default("hex");

pub const DELIMITER: Opt<String> = Opt::text(
    "delimiter",
    "The character between cells in text, or tab or space. By default it is detected.",
);

pub const SKIP_ROWS: Opt<i64> = Opt::integer(
    "skipRows",
    "The number of lines above the header or the first word. By default titles are detected.",
    0,
    1_000_000,
);

pub const CHARSET: Opt<String> =
    Opt::text("charset", "The encoding of text without a byte-order mark, such as windows-1252.")
        .default("UTF-8");

pub struct TextOptions {
    pub(super) columns: ColumnOptions,
    pub(super) radix: Radix,
    pub(super) time_parser: TimeParser,
    /// The candidates, in order of priority.
    pub(super) delimiters: Vec<Delimiter>,
    pub(super) skipped_line_count: Option<u64>,
    pub(super) encoding: &'static Encoding,
}

impl TextOptions {
    pub fn new(options: &Options, zone: &RecordedTimeZone) -> Result<Self> {
        let columns = ColumnOptions::new(options)?;
        Ok(TextOptions {
            radix: match options.get(WORD_RADIX)? {
                "hex" => Radix::Hex,
                "decimal" => Radix::Decimal,
                "binary" => Radix::Binary,
                name => unreachable!("{name} is not a choice of option wordRadix"),
            },
            time_parser: TimeParser::new(options, zone, columns.has_date_column())?,
            columns,
            delimiters: match options.find(DELIMITER)? {
                Some(text) => parse_delimiter(&text)?,
                None => Delimiter::ALL.into(),
            },
            skipped_line_count: options.find(SKIP_ROWS)?.map(|count| count as u64),
            encoding: parse_charset(&options.get(CHARSET)?)?,
        })
    }
}

fn parse_delimiter(text: &str) -> Result<Vec<Delimiter>> {
    match text.to_ascii_lowercase().as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(vec![Delimiter::Byte(b'\t')]),
        b"space" | b" " => Ok(vec![Delimiter::MultipleSpaces, Delimiter::Spaces]),
        &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n".contains(&byte) => {
            Ok(vec![Delimiter::Byte(byte)])
        }
        _ => Err(Error::Options(format!(
            "Option delimiter is '{text}'. It takes tab, space or one ASCII character that is not \
             a letter, a digit or a quote."
        ))),
    }
}

fn parse_charset(label: &str) -> Result<&'static Encoding> {
    let is_supported = |encoding: &&'static Encoding| {
        encoding.is_ascii_compatible() || [UTF_16LE, UTF_16BE].contains(encoding)
    };
    Encoding::for_label(label.as_bytes()).filter(is_supported).ok_or_else(|| {
        Error::Options(format!(
            "Option charset is '{label}'. It takes the name of an encoding, such as UTF-8, \
             UTF-16LE, windows-1252 or Shift_JIS."
        ))
    })
}
