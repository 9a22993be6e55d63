//! Parses the range, resolution and offset of a definition.
//!
//! A function returns `None` after it has added an error.

use super::bit_range_parser::BitRange;
use super::cell_parser::CellParser;
use super::column::Column;
use super::definition::{Encoding, Scale, SsmTable};
use super::number::{Number, RangeCell};

/// The relative error up to which a rounded resolution is accepted.
const MAX_ROUNDING_ERROR: f64 = 1e-6;
/// The relative error up to which a range is the largest value of a field, rounded.
const MAX_LARGEST_VALUE_ERROR: f64 = 1e-3;
const MAX_EXPONENT: i32 = 40;

/// A resolution, and the column that gives it.
type Resolution = (Number, Column);

pub fn parse_scale(
    cells: &mut CellParser,
    encoding: Encoding,
    bits: Option<BitRange>,
    ssm: Option<SsmTable>,
) -> Option<Scale> {
    use Encoding::{Bcd, Bnr, Discrete, SignMagnitude, Unsigned};
    let offset = cells.parse_number(Column::Offset).map(|number| number.map_or(0.0, |n| n.value));
    match encoding {
        Bnr | Unsigned | SignMagnitude => {
            let (range, resolution) = (cells.parse_range(), parse_resolution(cells));
            let is_signed = encoding.has_sign_bit() || ssm == Some(SsmTable::Bcd);
            match (range?, resolution?) {
                (Some(RangeCell::FullScale(range)), resolution) => {
                    create_range_scale(cells, range, resolution, encoding, bits?, offset?)
                }
                (Some(RangeCell::Symmetric(range)), resolution) if is_signed => {
                    create_range_scale(cells, range, resolution, encoding, bits?, offset?)
                }
                (_, Some(resolution)) => {
                    validate_lone_resolution(cells, resolution)?;
                    Some(Scale::new(resolution.0.value, 0, offset?))
                }
                (Some(RangeCell::Asymmetric(min, max)), None)
                    if encoding == Bnr && is_twos_complement_interval(min, max, bits?) =>
                {
                    create_range_scale(cells, -min, None, encoding, bits?, offset?)
                }
                (Some(_), None) => cells.add_error(
                    Column::Range,
                    "gives operating limits, which do not determine the scale. Set resolution, or \
                     set range to the full scale, such as 1024",
                ),
                (None, None) => cells.add_error(
                    Column::Range,
                    "is empty, and so is resolution. Set one of them: resolution 1 keeps the raw \
                     value",
                ),
            }
        }
        Bcd | Discrete => match parse_resolution(cells)? {
            Some((resolution, _)) => Some(Scale::new(resolution.value, 0, offset?)),
            None if encoding == Discrete => Some(Scale::new(1.0, 0, offset?)),
            None => cells.add_error(
                cells.row.select_column(Column::Resolution, Column::Scale),
                "is empty. Set it to the place value of the last BCD digit",
            ),
        },
        _ if offset? != 0.0 => cells.add_error(Column::Offset, "does not apply to this encoding"),
        _ => Some(Scale::IDENTITY),
    }
}

fn parse_resolution(cells: &mut CellParser) -> Option<Option<Resolution>> {
    let [resolution, scale] =
        [Column::Resolution, Column::Scale].map(|column| match cells.parse_number(column)? {
            Some(Number { value: 0.0, .. }) => cells.add_error(column, "must not be zero"),
            number => Some(number.map(|number| (number, column))),
        });
    let (mut precise, mut rounded) = match (resolution?, scale?) {
        (Some(resolution), Some(scale)) => (resolution, scale),
        (resolution, scale) => return Some(resolution.or(scale)),
    };
    if rounded.0.precision < precise.0.precision {
        (precise, rounded) = (rounded, precise);
    }
    if !is_rounded_from(rounded.0, precise.0.value) {
        return cells.add_contradiction(Column::Scale, Column::Resolution);
    }
    Some(Some(precise))
}

fn create_range_scale(
    cells: &mut CellParser,
    range: f64,
    resolution: Option<Resolution>,
    encoding: Encoding,
    bits: BitRange,
    offset: f64,
) -> Option<Scale> {
    let bit_count = bits.width() - u32::from(encoding.has_sign_bit());
    let step_count = (1u64 << bit_count) as f64;
    let exact = range / step_count;
    match resolution {
        _ if range == 0.0 => cells.add_error(Column::Range, "must not be zero"),
        Some((resolution, _))
            if let Some(step) = find_step_of_largest_value(range, resolution, step_count) =>
        {
            Some(Scale::new(step, 0, offset))
        }
        Some((resolution, column)) if !is_rounded_from(resolution, exact) => {
            let step = find_exact_form(resolution).map_or(resolution.value, |(value, _)| value);
            let reason = format!(
                "is not range / 2^{bit_count}, which is {exact}. If range is an operating limit, \
                 set it to the full scale, {}. Otherwise check msb and lsb",
                step * step_count
            );
            cells.add_error(column, &reason)
        }
        None if encoding == Encoding::Unsigned && bits.has_default_msb => cells.add_error(
            Column::Msb,
            "is empty, but the range of an unsigned field depends on it. Set it to 28 if bit 29 is \
             an unused sign, or to 29",
        ),
        _ => Some(Scale::new(range, bit_count, offset)),
    }
}

/// Returns whether `min` and `max` are the smallest and largest value of a signed field, as in
/// `-180 to 179.989`.
fn is_twos_complement_interval(min: f64, max: f64, bits: BitRange) -> bool {
    let step = -min / (1u64 << (bits.width() - 1)) as f64;
    (max + min + step).abs() < step / 2.0
}

/// Returns the exact resolution if `range` is the field's largest value, which is one step below
/// the full scale.
fn find_step_of_largest_value(range: f64, resolution: Number, step_count: f64) -> Option<f64> {
    let exact_step = match is_exact(resolution) {
        true => Some(resolution.value),
        false => find_exact_form(resolution).map(|(value, _)| value),
    };
    let step = exact_step.unwrap_or(resolution.value);
    let tolerance = match exact_step {
        Some(_) => (step_count * MAX_LARGEST_VALUE_ERROR).max(0.5),
        // A rounded resolution can come close to the largest value by chance.
        None => 1e-6,
    };
    let range_in_steps = range / step;
    let is_full_scale = (range_in_steps - step_count).abs() <= step_count * 1e-12;
    let is_largest_value = (range_in_steps - (step_count - 1.0)).abs() < tolerance;
    (is_largest_value && !is_full_scale).then_some(step)
}

/// Returns whether `number` is a fraction or a power of two, neither of which is rounded.
fn is_exact(number: Number) -> bool {
    let magnitude = number.value.abs();
    number.precision == 0.0 || magnitude == magnitude.log2().round().exp2()
}

fn validate_lone_resolution(cells: &mut CellParser, (number, column): Resolution) -> Option<()> {
    let Some((exact, exact_form)) = find_exact_form(number) else { return Some(()) };
    if (number.value - exact).abs() <= number.value.abs() * MAX_ROUNDING_ERROR {
        return Some(());
    }
    let denominator = number.precision.recip().round().max(1.0);
    let reason = format!(
        "is {exact_form} rounded, which would make every value wrong. Write {exact_form}, or set \
         range. If the number is exact, write {}/{denominator}",
        (number.value * denominator).round()
    );
    cells.add_error(column, &reason)
}

/// If `number` has two or more significant digits and is 180/2^n or 2^-n rounded, returns that
/// value and its text. From three digits on, it can also be truncated.
fn find_exact_form(number: Number) -> Option<(f64, String)> {
    if number.precision == 0.0 {
        return None;
    }
    let (magnitude, sign) = (number.value.abs(), if number.value < 0.0 { "-" } else { "" });
    let matches_at = |precision: f64, exact: f64| {
        let (digits, error) = ((magnitude / precision).round(), (exact - magnitude) / precision);
        (digits >= 10.0 && error.abs() <= 0.500_001)
            || (digits >= 100.0 && (0.0..0.999_999).contains(&error))
    };
    // Trailing zeros may be significant digits, or padding by a fixed number format.
    let mut unpadded_precision = number.precision;
    while (magnitude / unpadded_precision).round() % 10.0 == 0.0 && unpadded_precision < magnitude {
        unpadded_precision *= 10.0;
    }
    [1.0, 180.0].into_iter().find_map(|numerator: f64| {
        let exponent = (numerator / magnitude).log2().round() as i32;
        let exact = numerator / 2f64.powi(exponent);
        ((0..=MAX_EXPONENT).contains(&exponent)
            && (matches_at(number.precision, exact) || matches_at(unpadded_precision, exact)))
        .then(|| (exact.copysign(number.value), format!("{sign}{numerator}/2^{exponent}")))
    })
}

/// Returns whether `rounded` is `exact` rounded up or down. An error of one bit in the field width
/// halves or doubles the resolution, which is never accepted as rounding, even from 0.5 to 1.
fn is_rounded_from(rounded: Number, exact: f64) -> bool {
    let difference = (rounded.value - exact).abs();
    let precision = if is_exact(rounded) { 0.0 } else { rounded.precision };
    difference < precision.max(exact.abs() * 1e-12) && difference <= exact.abs() / 3.0
}
