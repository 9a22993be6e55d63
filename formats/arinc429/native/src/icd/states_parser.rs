//! Parses the state names of a discrete.

use std::collections::BTreeMap;

use super::bit_range_parser::BitRange;
use super::cell_parser::CellParser;
use super::column::Column;
use super::definition::Encoding;
use super::number::{is_bit_pattern, parse_integer};

/// Returns `None` after it has added an error.
pub fn parse_states(
    cells: &mut CellParser,
    encoding: Encoding,
    bits: Option<BitRange>,
) -> Option<BTreeMap<u32, String>> {
    let width = bits.map_or(32, BitRange::width);
    let text = cells.row.get(Column::Values);
    let assignment = if text.contains('=') { '=' } else { ':' };
    let Some(entries) = split_entries(text, assignment) else {
        return cells.add_error(Column::Values, "is not a list such as 0=UP|1=DOWN");
    };
    if encoding != Encoding::Discrete {
        return match entries.is_empty() {
            true => Some(BTreeMap::new()),
            false => cells.add_error(Column::Values, "names states, which only a discrete has"),
        };
    }
    let has_bit_patterns =
        !entries.is_empty() && entries.iter().all(|(state, _)| is_bit_pattern(state, width));
    let radix = if has_bit_patterns { 2 } else { 10 };
    let (mut states, max_state) = (BTreeMap::new(), u32::MAX >> (32 - width));
    for (state, name) in entries {
        let reason = match parse_integer(state, radix).filter(|&state| state <= max_state) {
            None => format!("has the state '{state}', but the field's range is 0 to {max_state}"),
            Some(_) if name.contains(assignment) => "needs a | or ; between its states".to_owned(),
            Some(state) if states.contains_key(&state) => format!("names state {state} twice"),
            Some(state) => {
                states.insert(state, cells.validate_text(Column::Values, name)?.to_owned());
                continue;
            }
        };
        return cells.add_error(Column::Values, &reason);
    }
    let min_width = states.keys().last().map_or(1, |&highest| highest.max(1).ilog2() + 1);
    if bits.is_some_and(|bits| bits.has_default_msb) && !has_bit_patterns && min_width < width {
        let reason = format!(
            "is empty, which would make the discrete {width} bits wide. Set msb or bit_count: for \
             a single bit, msb equals lsb"
        );
        return cells.add_error(Column::Msb, &reason);
    }
    Some(states)
}

/// Splits `text` into states and names. A separator other than `|` applies only if the text has
/// no `|` and every part is an entry, so that a name can contain it.
fn split_entries(text: &str, assignment: char) -> Option<Vec<(&str, &str)>> {
    let split_at = |separators: &[char]| -> Option<Vec<_>> {
        let parts = text.split(separators).map(str::trim).filter(|part| !part.is_empty());
        parts
            .map(|part| part.split_once(assignment).map(|(a, b)| (a.trim_end(), b.trim_start())))
            .collect()
    };
    if text.contains('|') {
        return split_at(&['|']);
    }
    let separators: [&[char]; 4] = [&['\n', ';', ','], &['\n', ';'], &['\n'], &[]];
    separators.into_iter().find_map(split_at)
}
