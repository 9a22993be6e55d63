//! Parses a row into a definition, and validates that its cells are consistent.
//!
//! A function returns `None` after it has added an error. The others still run, so that all errors
//! are reported at once.

use super::bit_range_parser::{BitRange, parse_bit_range};
use super::cell_parser::CellParser;
use super::column::Column;
use super::definition::{Definition, Encoding, SsmTable};
use super::number::parse_integer;
use super::resampling::Resampling;
use super::scale_parser::parse_scale;
use super::scope::Scope;
use super::states_parser::parse_states;

const ENCODINGS: &[(&str, Encoding)] = &[
    ("bnr", Encoding::Bnr),
    ("unsigned", Encoding::Unsigned),
    ("sign_magnitude", Encoding::SignMagnitude),
    ("bcd", Encoding::Bcd),
    ("discrete", Encoding::Discrete),
    ("iso5", Encoding::Iso5),
    ("bcd_time", Encoding::BcdTime),
    ("binary_time", Encoding::BinaryTime),
    ("bcd_date", Encoding::BcdDate),
    ("bcd_position", Encoding::BcdPosition),
    ("ubnr", Encoding::Unsigned),
    ("dis", Encoding::Discrete),
    ("disc", Encoding::Discrete),
    ("dsc", Encoding::Discrete),
    ("enum", Encoding::Discrete),
    ("enumerated", Encoding::Discrete),
    ("bool", Encoding::Discrete),
    ("boolean", Encoding::Discrete),
    ("ascii", Encoding::Iso5),
    ("iso_5", Encoding::Iso5),
];

const SSM_TABLES: &[(&str, SsmTable)] = &[
    ("bnr", SsmTable::Bnr),
    ("bcd", SsmTable::Bcd),
    ("discrete", SsmTable::Discrete),
    ("dis", SsmTable::Discrete),
    ("no_sign", SsmTable::NoSign),
    ("none", SsmTable::Off),
    ("off", SsmTable::Off),
];

const SIGNEDNESS: &[(&str, bool)] = &[
    ("true", true),
    ("false", false),
    ("yes", true),
    ("no", false),
    ("y", true),
    ("n", false),
    ("signed", true),
    ("unsigned", false),
    ("uint", false),
];

/// The width of an ISO 5 character.
const CHARACTER_WIDTH: u32 = 7;

pub fn parse_definition(cells: &mut CellParser, scope: Option<Scope>) -> Option<Definition> {
    let name = match cells.parse_text(Column::Name) {
        Some("") => cells.add_error(Column::Name, "is empty. Name the parameter"),
        Some(_) if cells.row.has_numbered_name() => cells.add_error(
            Column::Name,
            "could be a name or a comment. Remove the # from a name, or add a space after it for \
             a comment",
        ),
        name => name,
    };
    let (label, unit) = (parse_label(cells), cells.parse_text(Column::Unit));
    let is_signed = parse_signedness(cells);
    let encoding = match cells.parse_choice(Column::Encoding, ENCODINGS) {
        Some(Encoding::Bnr) if is_signed == Some(Some(false)) => Some(Encoding::Unsigned),
        encoding => encoding,
    };
    let bits = parse_bit_range(cells, encoding);
    let encoding = encoding?;
    let ssm = parse_ssm_table(cells, encoding, bits, is_signed?);
    let scale = parse_scale(cells, encoding, bits, ssm);
    let states = parse_states(cells, encoding, bits);
    let stride = parse_stride(cells, encoding, bits?);
    let (BitRange { msb, lsb, .. }, scope) = (bits?, scope?);
    if scope.sdi.is_some() && lsb <= 10 && msb >= 9 && encoding != Encoding::Discrete {
        let reason = format!("is set, but bits {msb}-{lsb} use the SDI as data. Leave it empty");
        return cells.add_error(Column::Sdi, &reason);
    }
    let (name, unit, label) = (name?.to_owned(), unit?.to_owned(), label?);
    let (scale, ssm, states, stride) = (scale?, ssm?, states?, stride?);
    let resampling = Resampling::default();
    Some(Definition {
        name,
        unit,
        label,
        scope,
        encoding,
        msb,
        lsb,
        stride,
        scale,
        ssm,
        states,
        resampling,
    })
}

fn parse_label(cells: &mut CellParser) -> Option<u8> {
    let text = cells.row.get(Column::Label).trim_start_matches('\'').trim_start_matches("0o");
    let label = parse_integer(text, 8).and_then(|label| u8::try_from(label).ok());
    label.or_else(|| cells.add_error(Column::Label, "is not an octal label from 000 to 377"))
}

/// Reads the column `signed`, and a word such as `unsigned` in a column such as `Sign`.
fn parse_signedness(cells: &mut CellParser) -> Option<Option<bool>> {
    let parse_word = |text: &str| {
        let entry = SIGNEDNESS.iter().find(|(word, _)| word.eq_ignore_ascii_case(text));
        entry.map(|&(_, is_signed)| is_signed)
    };
    let is_signed = cells.parse_optional(Column::Signed, |text| match parse_integer(text, 2) {
        Some(number @ 0..=1) => Ok(number == 1),
        _ => parse_word(text).ok_or_else(|| "is not true or false".to_owned()),
    })?;
    let other = cells.row.iter_sign_cells().chain(cells.row.iter_type_cells()).find_map(parse_word);
    if is_signed.zip(other).is_some_and(|(a, b)| a != b) {
        return cells
            .add_error(Column::Signed, "contradicts the column sign or type. Correct one of them");
    }
    Some(is_signed.or(other))
}

fn parse_ssm_table(
    cells: &mut CellParser,
    encoding: Encoding,
    bits: Option<BitRange>,
    is_signed: Option<bool>,
) -> Option<SsmTable> {
    let table = if !cells.row.get(Column::Ssm).is_empty() {
        cells.parse_choice(Column::Ssm, SSM_TABLES)?
    } else if bits.is_some_and(|bits| bits.msb >= 30 && bits.lsb <= 31) {
        let reason = "overlaps the SSM, bits 31-30. If they are data, set ssm to none";
        return cells.add_error(cells.row.select_column(Column::Msb, Column::BitCount), reason);
    } else if encoding == Encoding::Bcd && is_signed == Some(false) {
        SsmTable::NoSign
    } else {
        encoding.default_ssm_table()
    };
    let has_sign = encoding.has_sign_bit() || encoding.has_sign_in_ssm(table);
    if is_signed.is_some_and(|is_signed| is_signed != has_sign) {
        let reason = format!(
            "contradicts the encoding and the SSM table, which make the value {}. Correct one of \
             them",
            if has_sign { "signed" } else { "unsigned" }
        );
        return cells.add_error(Column::Signed, &reason);
    }
    Some(table)
}

/// Returns the distance in bits between characters.
fn parse_stride(cells: &mut CellParser, encoding: Encoding, bits: BitRange) -> Option<u32> {
    let stride = cells.parse_integer(Column::Stride, CHARACTER_WIDTH..=8)?;
    if encoding != Encoding::Iso5 {
        return match stride {
            Some(_) => cells.add_error(Column::Stride, "applies only to iso5. Leave it empty"),
            None => Some(CHARACTER_WIDTH),
        };
    }
    let stride = stride.unwrap_or(CHARACTER_WIDTH);
    // The field may include the unused bit above its last character.
    if !matches!(bits.width() % stride, 0 | CHARACTER_WIDTH) {
        let reason = format!(
            "and msb {} do not span a whole number of 7-bit characters that are {stride} bits \
             apart. Check them, or set stride to 7 or 8",
            bits.msb
        );
        return cells.add_error(cells.row.select_column(Column::Lsb, Column::StartBit), &reason);
    }
    Some(stride)
}
