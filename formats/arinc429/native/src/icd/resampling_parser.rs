//! Parses the columns `timeout_ms`, `interpolation` and `part_of`.

use std::f64::consts::TAU;

use super::cell_parser::CellParser;
use super::column::Column;
use super::definition::Encoding;
use super::resampling::{Interpolation, MAX_TIMEOUT_MS, Resampling};

const DEGREES_PER_CIRCLE: f64 = 360.0;

const INTERPOLATIONS: &[(&str, Interpolation)] = &[
    ("hold", Interpolation::Hold),
    ("linear", Interpolation::Linear),
    ("angle", Interpolation::Angle { period: DEGREES_PER_CIRCLE }),
];

/// The lowercase prefix of each unit of angle, and a full circle in that unit.
const ANGLE_UNITS: [(&str, f64); 4] =
    [("deg", DEGREES_PER_CIRCLE), ("°", DEGREES_PER_CIRCLE), ("rad", TAU), ("semi", 2.0)];

/// Returns `None` after it has added an error.
pub fn parse_resampling(cells: &mut CellParser, encoding: Encoding) -> Option<Resampling> {
    let timeout_ms = cells.parse_integer(Column::TimeoutMs, 1..=MAX_TIMEOUT_MS);
    let interpolation = parse_interpolation(cells, encoding);
    let part_of = cells.parse_optional(Column::PartOf, |name| Ok(name.to_owned()));
    Some(Resampling { timeout_ms: timeout_ms?, interpolation: interpolation?, part_of: part_of? })
}

fn parse_interpolation(cells: &mut CellParser, encoding: Encoding) -> Option<Interpolation> {
    use Encoding::{Bcd, BcdPosition, Bnr, SignMagnitude, Unsigned};
    if cells.row.get(Column::Interpolation).is_empty() {
        return Some(Interpolation::Hold);
    }
    let unit = cells.row.get(Column::Unit).to_lowercase();
    match cells.parse_choice(Column::Interpolation, INTERPOLATIONS)? {
        Interpolation::Hold => Some(Interpolation::Hold),
        _ if !matches!(encoding, Bnr | Unsigned | SignMagnitude | Bcd | BcdPosition) => cells
            .add_error(
                Column::Interpolation,
                "does not apply to a discrete, a text, a time or a date. Use hold",
            ),
        Interpolation::Angle { .. } if !unit.is_empty() => {
            match ANGLE_UNITS.iter().find(|(prefix, _)| unit.starts_with(prefix)) {
                Some(&(_, period)) => Some(Interpolation::Angle { period }),
                None => cells.add_error(
                    Column::Interpolation,
                    &format!("needs the unit deg, rad or semicircles, not '{unit}'. Correct one"),
                ),
            }
        }
        interpolation => Some(interpolation),
    }
}
