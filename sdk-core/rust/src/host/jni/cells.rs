//! The encoding of a function's arguments and results, which `NativeFunction.java` also implements.
//!
//! A cell is a tag byte and a 64-bit payload in native byte order. The payload of a text is its
//! length, and its UTF-8 bytes follow the cell.

use crate::{Error, Result, Scalar};

const CELL_LEN: usize = 9;

const NULL: u8 = 0;
const BOOLEAN: u8 = 1;
const INT32: u8 = 2;
const INT64: u8 = 3;
const FLOAT64: u8 = 4;
const TEXT: u8 = 5;
const CONSTANT: u8 = 6;

/// Removes the first cell from `bytes` and returns its value.
#[inline]
pub(super) fn read_cell<'a>(bytes: &mut &'a [u8]) -> Result<Scalar<'a>> {
    let (&[tag, payload @ ..], rest) =
        bytes.split_first_chunk::<CELL_LEN>().expect("Java writes a cell for each argument");
    let payload = i64::from_ne_bytes(payload);
    *bytes = rest;
    Ok(match tag {
        BOOLEAN => Scalar::Boolean(payload != 0),
        INT32 => Scalar::Int32(payload as i32),
        INT64 => Scalar::Int64(payload),
        FLOAT64 => Scalar::Float64(f64::from_bits(payload as u64)),
        TEXT => {
            let text;
            (text, *bytes) = rest.split_at(payload as usize);
            Scalar::Text(str::from_utf8(text).map_err(|_| create_utf8_error(text))?)
        }
        _ => Scalar::Null,
    })
}

#[cold]
fn create_utf8_error(text: &[u8]) -> Error {
    let text = String::from_utf8_lossy(text);
    Error::Options(format!("Invalid UTF-8 in the string '{text}'. Apply make_valid_utf8 to it."))
}

/// Appends a cell to `bytes`.
#[inline]
pub(super) fn write_cell(bytes: &mut Vec<u8>, value: &Scalar) {
    let (tag, payload) = match *value {
        Scalar::Null => (NULL, 0),
        Scalar::Boolean(value) => (BOOLEAN, value.into()),
        Scalar::Int32(value) => (INT32, value.into()),
        Scalar::Int64(value) => (INT64, value),
        Scalar::Float64(value) => (FLOAT64, value.to_bits() as i64),
        Scalar::Text(text) => (TEXT, text.len() as i64),
        Scalar::Constant(index) => (CONSTANT, index as i64),
    };
    let mut cell = [tag; CELL_LEN];
    cell[1..].copy_from_slice(&payload.to_ne_bytes());
    bytes.extend_from_slice(&cell);
    if let Scalar::Text(text) = value {
        bytes.extend_from_slice(text.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_written_argument() {
        let values = [
            Scalar::Text("é"),
            Scalar::Null,
            Scalar::Boolean(true),
            Scalar::Int32(-7),
            Scalar::Text(""),
            Scalar::Int64(i64::MIN),
            Scalar::Float64(-0.5),
        ];
        let mut bytes = Vec::new();
        values.iter().for_each(|value| write_cell(&mut bytes, value));

        let mut remaining = &bytes[..];
        assert_eq!(values.map(|_| read_cell(&mut remaining).unwrap()), values);
        assert!(remaining.is_empty());
    }

    #[test]
    fn rejects_invalid_utf8() {
        let mut bytes = Vec::new();
        write_cell(&mut bytes, &Scalar::Text("ab"));
        bytes[CELL_LEN] = 0xFF;
        let error = read_cell(&mut &bytes[..]).unwrap_err();
        assert!(error.to_string().starts_with("Invalid UTF-8 in the string '\u{FFFD}b'"));
    }
}
