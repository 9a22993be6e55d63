//! Parses the cells that restrict a definition to some words of its label.

use super::bit_range_parser::parse_bit_span;
use super::cell_parser::CellParser;
use super::column::Column;
use super::number::{is_bit_pattern, parse_integer};
use super::scope::{Condition, Scope, compile_path_pattern, create_sdi_condition};

const WILDCARDS: [&str; 5] = ["x", "xx", "all", "any", "*"];

/// Returns `None` after it has added an error.
pub fn parse_scope(cells: &mut CellParser) -> Option<Scope> {
    let [channel, bus] = [Column::Channel, Column::Bus].map(|column| {
        parse_unless_wildcard(cells, column, |text| {
            let number = parse_integer(text, 10).and_then(|number| i32::try_from(number).ok());
            number.ok_or_else(|| {
                let max = i32::MAX;
                format!("is not an integer from 0 to {max}. For names, use the column bus_name")
            })
        })
    });
    let sdi = parse_unless_wildcard(cells, Column::Sdi, |text| match parse_integer(text, 10) {
        Some(sdi @ 0..=3) => Ok(sdi as u8),
        Some(10) => Ok(2),
        Some(11) => Ok(3),
        _ => Err("is not 0 to 3, 00 to 11, or XX for any SDI".to_owned()),
    });
    let bus_name = cells.parse_text(Column::BusName);
    let bus_name = bus_name.map(|name| Some(name).filter(|&name| !matches!(name, "" | "*")));
    let first_bit = cells.first_bit;
    let condition = cells.parse_optional(Column::When, |text| {
        let condition = parse_condition(text, first_bit)?;
        match sdi.flatten() {
            Some(sdi) if !condition.is_compatible(create_sdi_condition(sdi)) => {
                Err(format!("contradicts SDI {sdi}. Correct one of them"))
            }
            _ => Ok(condition),
        }
    });
    let path_pattern = cells.parse_optional(Column::PathPattern, validate_path_pattern);
    Some(Scope {
        channel: channel?,
        bus: bus?,
        bus_name: bus_name?.map(str::to_owned),
        sdi: sdi?,
        condition: condition?,
        path_pattern: path_pattern?,
    })
}

fn parse_unless_wildcard<T>(
    cells: &mut CellParser,
    column: Column,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Option<Option<T>> {
    let text = cells.row.get(column);
    if WILDCARDS.iter().any(|wildcard| wildcard.eq_ignore_ascii_case(text)) {
        return Some(None);
    }
    cells.parse_optional(column, parse)
}

/// Parses terms such as `13-11=2`, joined by `&`.
fn parse_condition(text: &str, first_bit: u32) -> Result<Condition, String> {
    text.split('&').try_fold(Condition::default(), |condition, term| {
        let syntax_error = || "is not a condition such as 13-11=2 or 11=1 & 14=0".to_owned();
        let (span, value) = term.split_once('=').ok_or_else(syntax_error)?;
        let (msb, lsb) = parse_bit_span(span, first_bit).ok_or_else(syntax_error)?;
        let (value, width) = (value.trim(), msb - lsb + 1);
        let radix = if is_bit_pattern(value, width) { 2 } else { 10 };
        let value = parse_integer(value, radix).ok_or_else(syntax_error)?;
        let max_value = u32::MAX >> (32 - width);
        let term = Condition { mask: max_value << (lsb - 1), bits: value << (lsb - 1) };
        if lsb <= 8 {
            Err("tests bits of the label. Use ARINC bits 9 to 32".to_owned())
        } else if value > max_value {
            Err(format!("has the value {value}, but the range of its bits is 0 to {max_value}"))
        } else if !condition.is_compatible(term) {
            Err("has terms that contradict each other. Use one row for each value".to_owned())
        } else {
            Ok(condition | term)
        }
    })
}

fn validate_path_pattern(text: &str) -> Result<String, String> {
    if text.contains(['{', '\\']) {
        return Err("has a brace or a backslash. Use one row for each alternative, and / between \
                    directories"
            .to_owned());
    }
    match compile_path_pattern(text) {
        Ok(_) => Ok(text.to_owned()),
        Err(error) => Err(format!("is not a glob such as tail=N1*: {}", error.msg)),
    }
}
