//! A parser of device logs that depends on neither Arrow nor Bowyer. Replace it with your own.
//!
//! A log defines its own tables. It is the four bytes `BLOG`, and then any number of messages.
//! Numbers are little-endian.
//!
//! | Bytes | Content of a message |
//! |---|---|
//! | 1 | the kind: `T` for a table's definition, or `R` for a row |
//! | 1 | the table's ID |
//! | 2 | the length of the body |
//! | the rest | the body |
//!
//! The body of a definition is UTF-8 text, such as `events time:time message:text`: the table's
//! name and then its fields, separated by spaces. The body of a row is the value of each field.
//!
//! | Type | Value |
//! |---|---|
//! | `time` | 8 bytes: microseconds since 1970 |
//! | `u16` | 2 bytes: an unsigned integer |
//! | `f64` | 8 bytes: a double, which is NaN if there is no value |
//! | `text` | a length byte, and that many bytes of UTF-8 |
//! | `f32[]` | a count byte, and that many floats of 4 bytes |
//!
//! The synthetic sample has the tables `readings` (`time`, `device`, `sensor` and `value`; 1,000
//! rows) and `events` (`time`, `message` and `spectrum`; 10 rows).

use std::collections::HashMap;
use std::io::{BufRead, Error, ErrorKind, Read, Result};

/// The first bytes of a log.
pub const MAGIC: [u8; 4] = *b"BLOG";

/// The type of a field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    Time,
    Integer,
    Double,
    Text,
    Floats,
}

/// The value of a field.
#[derive(Debug, PartialEq)]
pub enum FieldValue<'a> {
    Time(i64),
    Integer(u16),
    Double(Option<f64>),
    Text(&'a str),
    Floats(Vec<f32>),
}

/// A message. Its strings borrow from the parser.
#[derive(Debug, PartialEq)]
pub enum Message<'a> {
    Definition { table_id: u8, name: &'a str, fields: Vec<(&'a str, FieldType)> },
    Row { table_id: u8, values: Vec<FieldValue<'a>> },
}

/// Reads the messages of a log in order.
pub struct Parser<R> {
    input: R,
    body: Vec<u8>,
    field_types: HashMap<u8, Vec<FieldType>>,
}

impl<R: BufRead> Parser<R> {
    /// Reads the header of the log.
    pub fn new(mut input: R) -> Result<Self> {
        if read_bytes(&mut input)? != MAGIC {
            return Err(create_error("the file does not start with BLOG"));
        }
        Ok(Parser { input, body: Vec::new(), field_types: HashMap::new() })
    }

    /// Returns the next message, or `None` at the end of the log.
    pub fn read_message(&mut self) -> Result<Option<Message<'_>>> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let [kind, table_id] = read_bytes(&mut self.input)?;
        self.body.resize(u16::from_le_bytes(read_bytes(&mut self.input)?).into(), 0);
        self.input.read_exact(&mut self.body)?;
        match (kind, self.field_types.get(&table_id)) {
            (b'T', _) => {
                let mut words = str::from_utf8(&self.body).map_err(create_error)?.split(' ');
                let name = words.next().unwrap_or_default();
                let fields = words.map(parse_field).collect::<Result<Vec<_>>>()?;
                self.field_types.insert(table_id, fields.iter().map(|field| field.1).collect());
                Ok(Some(Message::Definition { table_id, name, fields }))
            }
            (b'R', Some(field_types)) => {
                let values = parse_row(field_types, &self.body)?;
                Ok(Some(Message::Row { table_id, values }))
            }
            (b'R', None) => Err(create_error(format!("table ID {table_id} is not defined"))),
            _ => Err(create_error(format!("unknown message kind {kind:#04x}"))),
        }
    }
}

fn parse_field(text: &str) -> Result<(&str, FieldType)> {
    match text.split_once(':') {
        Some((name, "time")) => Ok((name, FieldType::Time)),
        Some((name, "u16")) => Ok((name, FieldType::Integer)),
        Some((name, "f64")) => Ok((name, FieldType::Double)),
        Some((name, "text")) => Ok((name, FieldType::Text)),
        Some((name, "f32[]")) => Ok((name, FieldType::Floats)),
        _ => Err(create_error(format!("invalid field definition {text:?}"))),
    }
}

fn parse_row<'a>(field_types: &[FieldType], mut body: &'a [u8]) -> Result<Vec<FieldValue<'a>>> {
    let values = field_types.iter().map(|&field_type| parse_value(field_type, &mut body));
    match values.collect() {
        Ok(_) if !body.is_empty() => Err(create_error("the row is longer than its fields")),
        Err::<_, Error>(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(create_error("the row is shorter than its fields"))
        }
        result => result,
    }
}

fn parse_value<'a>(field_type: FieldType, body: &mut &'a [u8]) -> Result<FieldValue<'a>> {
    Ok(match field_type {
        FieldType::Time => FieldValue::Time(i64::from_le_bytes(read_bytes(body)?)),
        FieldType::Integer => FieldValue::Integer(u16::from_le_bytes(read_bytes(body)?)),
        FieldType::Double => {
            let value = f64::from_le_bytes(read_bytes(body)?);
            FieldValue::Double((!value.is_nan()).then_some(value))
        }
        FieldType::Text => {
            let [len] = read_bytes(body)?;
            let bytes = body.split_off(..usize::from(len)).ok_or(ErrorKind::UnexpectedEof)?;
            FieldValue::Text(str::from_utf8(bytes).map_err(create_error)?)
        }
        FieldType::Floats => {
            let [count] = read_bytes(body)?;
            let items = (0..count).map(|_| read_bytes(body).map(f32::from_le_bytes));
            FieldValue::Floats(items.collect::<Result<_>>()?)
        }
    })
}

fn read_bytes<const N: usize>(input: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn create_error(reason: impl ToString) -> Error {
    Error::new(ErrorKind::InvalidData, reason.to_string())
}
