//! A parser of sensor logs that depends on neither Arrow nor Bowyer. Replace it with your own.
//!
//! A log is a stream of records. Numbers are little-endian.
//!
//! | Bytes | Content |
//! |---|---|
//! | 2 | the sync marker, `B0 57` |
//! | 1 | the length of the body |
//! | 8 | body: microseconds since 1970 |
//! | 2 | body: the device's number |
//! | 1 | body: 1 if a value follows, otherwise 0 |
//! | 8 or 0 | body: the value, a double |
//! | the rest | body: the sensor's name, in UTF-8 |
//! | 4 | the CRC-32 of all preceding bytes |

/// The first bytes of each record.
pub const SYNC: [u8; 2] = [0xB0, 0x57];
const HEADER_LEN: usize = 3;
const CHECKSUM_LEN: usize = 4;

/// The maximum length of a record.
pub const MAX_LEN: usize = HEADER_LEN + 255 + CHECKSUM_LEN;

/// The fields of one record.
#[derive(Debug, PartialEq)]
pub struct Entry<'a> {
    pub micros: i64,
    pub device: u16,
    pub value: Option<f64>,
    /// Not validated as UTF-8 yet.
    pub sensor: &'a [u8],
}

/// Returns the record at the start of `bytes`, or `None` if the slice is too short.
pub fn slice_record(bytes: &[u8]) -> Option<&[u8]> {
    let body_len = usize::from(*bytes.get(SYNC.len())?);
    bytes.get(..HEADER_LEN + body_len + CHECKSUM_LEN)
}

/// Returns whether the CRC-32 at the end of `record` matches its content.
#[inline(always)]
pub fn checksum_matches(record: &[u8]) -> bool {
    record.split_last_chunk().is_some_and(|(data, sum)| crc32fast::hash(data).to_le_bytes() == *sum)
}

/// Parses a complete record.
#[inline(always)]
pub fn parse(record: &[u8]) -> Result<Entry<'_>, &'static str> {
    let mut body = &record[HEADER_LEN..record.len() - CHECKSUM_LEN];
    let micros = i64::from_le_bytes(take_bytes(&mut body)?);
    let device = u16::from_le_bytes(take_bytes(&mut body)?);
    let value = match take_bytes(&mut body)? {
        [0] => None,
        [1] => Some(f64::from_le_bytes(take_bytes(&mut body)?)),
        _ => return Err("the value flag is neither 0 nor 1"),
    };
    Ok(Entry { micros, device, value, sensor: body })
}

fn take_bytes<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], &'static str> {
    let (first, rest) = bytes.split_first_chunk().ok_or("the body is too short")?;
    *bytes = rest;
    Ok(*first)
}
