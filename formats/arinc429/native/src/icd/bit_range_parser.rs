//! Determines the bits of a field from the columns that give its ends and its width.
//!
//! A function returns `None` after it has added an error.

use super::cell_parser::CellParser;
use super::column::Column;
use super::definition::Encoding;
use super::number::parse_integer;

const DEFAULT_MSB: u32 = 29;

/// ARINC bit numbers, from 1 to 32.
#[derive(Clone, Copy)]
pub struct BitRange {
    pub msb: u32,
    pub lsb: u32,
    /// Whether no cell gives or implies `msb`.
    pub has_default_msb: bool,
}

impl BitRange {
    pub fn width(self) -> u32 {
        self.msb - self.lsb + 1
    }
}

/// A bit number or a width, and the column that gives it.
type Sourced = Option<(u32, Column)>;

/// What the cells of a row state, before defaults are applied.
#[derive(Default)]
struct BitCells {
    msb: Sourced,
    lsb: Sourced,
    width: Sourced,
    /// Numbers with several possible meanings. They can confirm a field, but not define it.
    ambiguous_counts: Vec<(u32, Column)>,
}

/// `encoding` is `None` if its cell is invalid. The bit cells are still validated.
pub fn parse_bit_range(cells: &mut CellParser, encoding: Option<Encoding>) -> Option<BitRange> {
    if let Some((msb, lsb)) = encoding.and_then(Encoding::fixed_bit_range) {
        return Some(BitRange { msb, lsb, has_default_msb: false });
    }
    let (stated, encoding) = (read_bit_cells(cells, encoding)?, encoding?);
    let range = resolve_ends(cells, &stated, encoding)?;
    validate_sign_bit(cells, range, encoding)?;
    validate_counts(cells, &stated, range, encoding)?;
    if encoding.has_sign_bit() && range.width() == 1 {
        let column = stated.lsb.map_or(Column::Lsb, |(_, column)| column);
        return cells.add_error(column, "leaves only the sign bit. Use discrete for a single bit");
    }
    Some(range)
}

/// Parses `11`, `13-11` or `11..13` to the ARINC numbers `(msb, lsb)`.
pub fn parse_bit_span(text: &str, first_bit: u32) -> Option<(u32, u32)> {
    let separators = ["-", "–", "..", ":", "to"];
    let ends = separators.iter().find_map(|separator| text.split_once(separator));
    let (first, second) = ends.unwrap_or((text, text));
    let (first, second) = (parse_bit(first, first_bit)?, parse_bit(second, first_bit)?);
    Some((first.max(second), first.min(second)))
}

fn parse_bit(text: &str, first_bit: u32) -> Option<u32> {
    let index = parse_integer(text.trim(), 10)?.checked_sub(first_bit)?;
    (index < 32).then(|| index + 1)
}

fn read_bit_cells(cells: &mut CellParser, encoding: Option<Encoding>) -> Option<BitCells> {
    let (first_bit, mut stated) = (cells.first_bit, BitCells::default());
    let describe_error = || format!("is not a bit number from {first_bit} to {}", first_bit + 31);
    let ends = [Column::Msb, Column::EndBit, Column::Lsb, Column::StartBit].map(|column| {
        let parse = |text: &str| parse_bit(text, first_bit).ok_or_else(describe_error);
        (column, cells.parse_optional(column, parse))
    });
    let counts = [Column::BitCount, Column::SigBits].map(|c| cells.parse_integer(c, 1..=32));
    for (column, bit) in ends {
        let is_msb = matches!(column, Column::Msb | Column::EndBit);
        let end = if is_msb { &mut stated.msb } else { &mut stated.lsb };
        merge_number(cells, end, bit?, column)?;
    }
    for column in [Column::Bit, Column::Bits] {
        let parse = |text: &str| parse_bit_span(text, first_bit).ok_or_else(describe_error);
        let Some((msb, lsb)) = cells.parse_optional(column, parse)? else { continue };
        // Under `Bits`, a single number is a count, unless it is all that locates a discrete.
        let locates_discrete = encoding == Some(Encoding::Discrete) && stated.lsb.is_none();
        if column == Column::Bits && msb == lsb && !locates_discrete {
            stated.ambiguous_counts.push((msb + first_bit - 1, column));
        } else {
            merge_number(cells, &mut stated.msb, Some(msb), column)?;
            merge_number(cells, &mut stated.lsb, Some(lsb), column)?;
        }
    }
    let ([bit_count, sig_bits], encoding) = (counts, encoding?);
    merge_number(cells, &mut stated.width, bit_count?, Column::BitCount)?;
    if encoding == Encoding::Bcd {
        // Tables of standard labels list the number of digits in this column.
        stated.ambiguous_counts.extend(sig_bits?.map(|count| (count, Column::SigBits)));
    } else {
        let width = sig_bits?.map(|count| count + u32::from(encoding.has_sign_bit()));
        merge_number(cells, &mut stated.width, width, Column::SigBits)?;
    }
    Some(stated)
}

/// Stores `number` in `target`, unless it contradicts the number from another column.
fn merge_number(
    cells: &mut CellParser,
    target: &mut Sourced,
    number: Option<u32>,
    column: Column,
) -> Option<()> {
    match (*target, number) {
        (Some((other, other_column)), Some(number)) if other != number => {
            return cells.add_contradiction(column, other_column);
        }
        (None, Some(number)) => *target = Some((number, column)),
        _ => {}
    }
    Some(())
}

fn resolve_ends(cells: &mut CellParser, stated: &BitCells, encoding: Encoding) -> Option<BitRange> {
    let msb = stated.msb.map(|(msb, _)| msb);
    let (msb, lsb, column) = match (msb, stated.lsb, stated.width) {
        (None, Some((lsb, lsb_column)), Some((width, column))) => {
            let msb = lsb + width - 1;
            // The count may leave out the sign or the pad bits of a field that ends at bit 29.
            let may_omit_bits = msb == DEFAULT_MSB - 1
                || (msb < DEFAULT_MSB && lsb_column == Column::Lsb && column == Column::SigBits);
            if encoding.has_sign_bit() && may_omit_bits && !cells.iter_sign_bits().any(|s| s == msb)
            {
                let reason = format!(
                    "puts the sign at bit {msb}, not at the usual bit {DEFAULT_MSB}. Correct it, \
                     or set msb to confirm it"
                );
                return cells.add_error(column, &reason);
            }
            (msb, lsb, column)
        }
        (_, Some((lsb, column)), _) => (msb.unwrap_or(DEFAULT_MSB), lsb, column),
        (_, None, Some((width, column))) if msb.is_some() || encoding.has_sign_bit() => {
            let msb = msb.unwrap_or(DEFAULT_MSB);
            (msb, (msb + 1).saturating_sub(width), column)
        }
        _ => {
            let reason = "is empty. Set it to the field's lowest bit";
            return cells.add_error(cells.row.select_column(Column::Lsb, Column::StartBit), reason);
        }
    };
    if lsb == 0 || msb > 32 {
        return cells.add_error(column, "extends the field beyond bits 1 to 32 of the word");
    } else if lsb > msb {
        return cells
            .add_error(column, &format!("is above msb {msb}. msb is the higher bit number"));
    }
    Some(BitRange { msb, lsb, has_default_msb: stated.msb.or(stated.width).is_none() })
}

fn validate_sign_bit(cells: &mut CellParser, range: BitRange, encoding: Encoding) -> Option<()> {
    let BitRange { msb, lsb, .. } = range;
    let conflicts_with_msb = |&sign: &u32| match encoding {
        Encoding::Bnr | Encoding::SignMagnitude => sign > lsb && sign <= 32 && sign != msb,
        // The sign of these encodings can be in the SSM.
        Encoding::Unsigned | Encoding::Bcd => sign > msb && sign < 30,
        _ => false,
    };
    let Some(sign) = cells.iter_sign_bits().find(conflicts_with_msb) else { return Some(()) };
    let reason = format!(
        "conflicts with sign bit {sign}: msb includes the sign. For a signed value, set msb to \
         {sign} and use bnr or sign_magnitude"
    );
    cells.add_error(Column::Msb, &reason)
}

fn validate_counts(
    cells: &mut CellParser,
    stated: &BitCells,
    range: BitRange,
    encoding: Encoding,
) -> Option<()> {
    let (BitRange { msb, lsb, .. }, width) = (range, range.width());
    let other_meaning = match encoding {
        Encoding::Bcd => width.div_ceil(4),
        _ if width == 1 => msb + cells.first_bit - 1,
        _ => width - u32::from(encoding.has_sign_bit()),
    };
    let mut ambiguous_counts = stated.ambiguous_counts.iter().copied();
    let contradiction = stated
        .width
        .filter(|&(count, _)| count != width)
        .or_else(|| ambiguous_counts.find(|&(count, _)| count != width && count != other_meaning));
    let Some((_, column)) = contradiction else { return Some(()) };
    let sign = match encoding.has_sign_bit() {
        true => format!(": the sign in bit {msb} and {} significant bits", width - 1),
        false => String::new(),
    };
    let reason = format!(
        "contradicts the field {msb}-{lsb}, which has {width} bits{sign}. Correct msb, lsb or this \
         count, or map the column with icdColumns"
    );
    cells.add_error(column, &reason)
}
