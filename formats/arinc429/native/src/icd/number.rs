//! Parses numbers in spreadsheet formats, with a decimal point or a decimal comma.

#[derive(Clone, Copy)]
pub struct Number {
    pub value: f64,
    /// The place value of the last digit in the text, such as 0.01 for `1.25`. It is 0
    /// for a fraction or a power, which is exact.
    pub precision: f64,
}

/// The content of the column `range`.
#[derive(Clone, Copy)]
pub enum RangeCell {
    FullScale(f64),
    /// The upper end of an interval such as `-180 to 180`.
    Symmetric(f64),
    /// The ends of any other interval.
    Asymmetric(f64, f64),
}

const NOT_A_NUMBER: &str = "is not a number such as 0.0625, 1/16 or 180/2^20";
const INTERVAL_SEPARATORS: [&str; 8] = ["to", "...", "..", "…", "–", "~", "/", "-"];

/// The decimal separator of a file. It resolves ambiguous numbers: `4,096` can be a Mach range of
/// 4.096 or a speed range of 4096.
#[derive(Clone, Copy, Default)]
pub enum DecimalSeparator {
    /// The file's unambiguous numbers use this character.
    Detected(char),
    /// No number shows the separator, but the file is comma-delimited, which implies a point.
    AssumedPoint,
    #[default]
    Unknown,
}

impl DecimalSeparator {
    pub fn detect<'a>(numbers: impl Iterator<Item = &'a str>, delimiter: Option<u8>) -> Self {
        let (mut has_point, mut has_comma) = (false, false);
        let numbers = numbers.map(normalize_number);
        for number in numbers.filter(|number| find_ambiguous_separator(number).is_none()) {
            let separator = infer_separator(&number)
                .filter(|&separator| parse_with_separator(&number, separator).is_some());
            has_point |= separator == Some('.');
            has_comma |= separator == Some(',');
        }
        match (has_point, has_comma) {
            (true, false) => DecimalSeparator::Detected('.'),
            (false, true) => DecimalSeparator::Detected(','),
            (false, false) if delimiter == Some(b',') => DecimalSeparator::AssumedPoint,
            _ => DecimalSeparator::Unknown,
        }
    }

    /// Parses a number, a power such as `2^-4`, or a fraction such as `1/16` or `180/2^20`. An
    /// error is the rest of a sentence whose subject is `text`.
    pub fn parse_expression(self, text: &str) -> Result<Number, String> {
        let text = strip_plus_minus(text);
        let value = match text.split_once('/') {
            // Spaces group digits, so the mixed number `1 1/2` would be read as 11/2.
            Some((numerator, _)) if numerator.trim().contains(char::is_whitespace) => f64::NAN,
            Some((numerator, denominator)) => {
                self.parse_power(numerator)? / self.parse_power(denominator)?
            }
            None if text.contains('^') => self.parse_power(text)?,
            None => return self.parse_number(text),
        };
        value.is_finite().then_some(Number { value, precision: 0.0 }).ok_or(NOT_A_NUMBER.to_owned())
    }

    /// Parses an expression or an interval. `-40/85` is an interval, but `180/2^20` is not.
    pub fn parse_range(self, text: &str) -> Result<RangeCell, String> {
        let text = strip_plus_minus(text).to_lowercase();
        let mut error = NOT_A_NUMBER.to_owned();
        if !text.contains('/') || text.contains('^') {
            match self.parse_expression(&text) {
                Ok(number) => return Ok(RangeCell::FullScale(number.value)),
                Err(reason) => error = reason,
            }
        }
        let splits = INTERVAL_SEPARATORS.iter().flat_map(|separator| text.match_indices(separator));
        for (index, separator) in splits {
            let ends = [&text[..index], &text[index + separator.len()..]];
            match ends.map(|end| self.parse_number(end).map(|number| number.value)) {
                [Ok(min), Ok(max)] if min == -max => return Ok(RangeCell::Symmetric(max.abs())),
                [Ok(min), Ok(max)] => return Ok(RangeCell::Asymmetric(min, max)),
                [Err(reason), _]
                    if find_ambiguous_separator(&normalize_number(ends[0])).is_some() =>
                {
                    error = reason;
                }
                _ => {}
            }
        }
        Err(error)
    }

    fn parse_power(self, text: &str) -> Result<f64, String> {
        let (base, exponent) = text.split_once('^').unwrap_or((text, "1"));
        let exponent = normalize_number(exponent.trim().trim_matches(['(', ')']));
        let exponent = exponent.parse().map_err(|_| NOT_A_NUMBER)?;
        let base = self.parse_number(base)?.value;
        Ok(base.abs().powi(exponent).copysign(base))
    }

    fn parse_number(self, text: &str) -> Result<Number, String> {
        let text = normalize_number(text);
        let separator = match (find_ambiguous_separator(&text), self) {
            (None, _) => infer_separator(&text).unwrap_or('.'),
            (Some(_), DecimalSeparator::Detected(separator)) => separator,
            (Some('.'), DecimalSeparator::AssumedPoint) => '.',
            (Some(separator), _) => {
                let integer = text.replace(separator, "");
                return Err(format!(
                    "has a decimal or a thousands separator. Write {text}0 or {integer}"
                ));
            }
        };
        parse_with_separator(&text, separator).ok_or_else(|| NOT_A_NUMBER.to_owned())
    }
}

/// Parses an integer. It accepts `10.0`, which a data frame writes in a column that has nulls.
pub fn parse_integer(text: &str, radix: u32) -> Option<u32> {
    let (digits, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    u32::from_str_radix(digits, radix).ok().filter(|_| matches!(fraction, "" | "0" | "00"))
}

/// Returns whether `text` has one binary digit for each bit of a field.
pub fn is_bit_pattern(text: &str, width: u32) -> bool {
    text.len() == width as usize && text.bytes().all(|digit| matches!(digit, b'0' | b'1'))
}

fn strip_plus_minus(text: &str) -> &str {
    ["±", "+/-", "+/−", "+-"].iter().find_map(|sign| text.strip_prefix(sign)).unwrap_or(text)
}

/// Removes a leading `±` and the spaces or apostrophes that group digits, and converts a Unicode
/// minus sign.
fn normalize_number(text: &str) -> String {
    let text = strip_plus_minus(text);
    let chars = text.chars().filter(|&c| !c.is_whitespace() && !matches!(c, '\'' | '’'));
    chars.map(|c| if c == '−' { '-' } else { c }).collect()
}

/// Returns the separator in `text` if it can be a decimal or a thousands separator, as in `4,096`.
fn find_ambiguous_separator(text: &str) -> Option<char> {
    let (left, right) = text.trim_start_matches(['-', '+']).split_once(['.', ','])?;
    let is_numeric = left.bytes().chain(right.bytes()).all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&left.len()) && !left.starts_with('0') && right.len() == 3;
    text.chars().find(|c| matches!(c, '.' | ',')).filter(|_| is_numeric && is_grouped)
}

/// The last separator is the decimal separator, unless it occurs more than once.
fn infer_separator(text: &str) -> Option<char> {
    let last = text.chars().rfind(|c| matches!(c, '.' | ','))?;
    Some(if text.matches(last).count() > 1 { swap_separator(last) } else { last })
}

fn swap_separator(separator: char) -> char {
    if separator == '.' { ',' } else { '.' }
}

fn parse_with_separator(text: &str, decimal_separator: char) -> Option<Number> {
    let thousands_separator = swap_separator(decimal_separator);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (integer, fraction) = mantissa.split_once(decimal_separator).unwrap_or((mantissa, ""));
    if integer.split(thousands_separator).skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let integer = integer.replace(thousands_separator, "");
    let value: f64 = format!("{integer}.{fraction}e{exponent}").parse().ok()?;
    let last_digit_exponent = exponent.parse::<f64>().ok()? - fraction.len() as f64;
    value.is_finite().then(|| Number { value, precision: 10f64.powf(last_digit_exponent) })
}
