//! Decodes BCD, time, date and character fields.
//!
//! Each function takes the field shifted down to bit 0, and returns `None` if it is invalid.

use jiff::civil::Date;

/// Two-digit years below this value are in the 2000s, and the others in the 1900s.
const PIVOT_YEAR: u32 = 70;

/// Decodes up to eight BCD digits.
#[inline]
pub fn decode_bcd(field: u32) -> Option<u32> {
    // A digit is above 9 if it has the bit of value 8, and that of value 4 or 2.
    let is_valid = field & (field << 1 | field << 2) & 0x8888_8888 == 0;
    let pairs = (field & 0x0F0F_0F0F) + (field >> 4 & 0x0F0F_0F0F) * 10;
    let quads = (pairs & 0x00FF_00FF) + (pairs >> 8 & 0x00FF_00FF) * 100;
    is_valid.then_some((quads & 0xFFFF) + (quads >> 16) * 10_000)
}

/// Decodes labels 010 and 011 to tenths of an arcminute. The field has three digits of degrees, and
/// three of minutes with one decimal.
#[inline]
pub fn decode_bcd_position(field: u32) -> Option<u32> {
    let digits = decode_bcd(field)?;
    (digits % 1000 < 600 && digits <= 180_000).then_some(digits / 1000 * 600 + digits % 1000)
}

/// Decodes label 125: two digits of hours, and three of minutes with one decimal.
#[inline]
pub fn decode_bcd_time(field: u32) -> Option<(u32, String)> {
    let digits = decode_bcd(field)?;
    convert_time_of_day(digits / 1000, digits / 10 % 100, digits % 10 * 6)
}

/// Decodes label 150: hours, minutes and seconds in 5, 6 and 6 bits.
#[inline]
pub fn decode_binary_time(field: u32) -> Option<(u32, String)> {
    convert_time_of_day(field >> 12, field >> 6 & 63, field & 63)
}

/// Decodes label 260: day, month and year in 6, 5 and 8 bits.
#[inline]
pub fn decode_bcd_date(field: u32) -> Option<String> {
    let (day, month) = (decode_bcd(field >> 13)?, decode_bcd(field >> 8 & 31)?);
    let year = decode_bcd(field & 255)?;
    let century = if year < PIVOT_YEAR { 20 } else { 19 };
    Some(Date::new((century * 100 + year) as i16, month as i8, day as i8).ok()?.to_string())
}

/// Decodes 7-bit characters that are `stride` bits apart, starting with the lowest bits. NUL is padding.
#[inline]
pub fn decode_iso5(field: u32, stride: u32) -> String {
    let characters = [0, 1, 2, 3].map(|index| char::from((field >> (index * stride)) as u8 & 127));
    characters.iter().filter(|&&character| character != '\0').collect()
}

/// Returns the seconds since midnight and the ISO 8601 text.
#[inline]
fn convert_time_of_day(hours: u32, minutes: u32, seconds: u32) -> Option<(u32, String)> {
    let is_leap_second = (hours, minutes, seconds) == (23, 59, 60);
    let format_text = || format!("{hours:02}:{minutes:02}:{seconds:02}");
    ((hours < 24 && minutes < 60 && seconds < 60) || is_leap_second)
        .then(|| ((hours * 60 + minutes) * 60 + seconds, format_text()))
}
