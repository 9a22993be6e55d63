//! The fields of a fixed-size record.

use bowyer::{Error, Opt, Options, Result};

use crate::container::flat::time::{Epoch, TimeScale};
use crate::container::flat::{Entries, TimeUnwrapper};
use crate::container::time_zone::RecordedTimeZone;

pub const LAYOUT: Opt<String> = Opt::text(
    "layout",
    "A record's fields, such as time:i64:ms:unix,channel:u16,bus:u8,pad:1,word.",
)
.default("word");

pub const HEADER_BYTES: Opt<i64> =
    Opt::integer("headerBytes", "The number of bytes before the first record.", 0, 1 << 30)
        .default("0");

pub const BYTE_ORDER: Opt<&str> =
    Opt::choice("byteOrder", "The byte order of a record's fields.", &["little", "big"])
        .default("little");

const MAX_RECORD_LEN: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum FieldType {
    U8,
    U16,
    U32,
    I32,
    /// Also used for `u64`, because no valid time sets the top bit.
    I64,
    /// Two `u32` halves. The high half comes first in either byte order.
    U32Pair,
}

const UNSIGNED_TYPES: &[(&str, FieldType)] =
    &[("u8", FieldType::U8), ("u16", FieldType::U16), ("u32", FieldType::U32)];
const TIME_TYPES: &[(&str, FieldType)] = &[
    ("u32", FieldType::U32),
    ("i32", FieldType::I32),
    ("u64", FieldType::I64),
    ("i64", FieldType::I64),
    ("u32x2", FieldType::U32Pair),
];

#[derive(Clone, Copy)]
struct Field {
    /// In bytes from the start of the record.
    offset: usize,
    field_type: FieldType,
}

#[derive(Clone, Copy, Default)]
pub struct RecordLayout {
    pub header_len: u64,
    pub record_len: usize,
    is_big_endian: bool,
    word: Option<Field>,
    time: Option<(Field, TimeScale)>,
    channel: Option<Field>,
    bus: Option<Field>,
}

impl RecordLayout {
    pub fn new(options: &Options, zone: &RecordedTimeZone) -> Result<Self> {
        let mut layout = RecordLayout {
            header_len: options.get(HEADER_BYTES)? as u64,
            is_big_endian: options.get(BYTE_ORDER)? == "big",
            ..RecordLayout::default()
        };
        let text = options.get(LAYOUT)?;
        let to_error =
            |reason: String| Error::Options(format!("Option layout is '{text}'. {reason}"));
        for field in text.to_ascii_lowercase().split(',') {
            layout.parse_field(field.trim(), zone).map_err(to_error)?;
        }
        match layout {
            RecordLayout { word: None, .. } => Err(to_error("It needs the field word.".into())),
            RecordLayout { record_len: ..=MAX_RECORD_LEN, .. } => Ok(layout),
            RecordLayout { record_len, .. } => Err(to_error(format!(
                "The record length is {record_len} bytes, and the maximum is {MAX_RECORD_LEN}."
            ))),
        }
    }

    /// Parses and appends one field of the option `layout`. An error is a complete sentence.
    fn parse_field(&mut self, text: &str, zone: &RecordedTimeZone) -> Result<(), String> {
        let parts: Vec<_> = text.splitn(3, ':').map(str::trim).collect();
        let is_duplicate = match parts[..] {
            ["word"] | ["word", "u32"] => {
                let word = self.append_field("u32", UNSIGNED_TYPES)?;
                self.word.replace(word).is_some()
            }
            ["time", type_name, scale] => {
                let time =
                    (self.append_field(type_name, TIME_TYPES)?, TimeScale::parse(scale, zone)?);
                self.time.replace(time).is_some()
            }
            ["channel", type_name] => {
                let channel = self.append_field(type_name, UNSIGNED_TYPES)?;
                self.channel.replace(channel).is_some()
            }
            ["bus", type_name] => {
                let bus = self.append_field(type_name, UNSIGNED_TYPES)?;
                self.bus.replace(bus).is_some()
            }
            ["pad", len] => {
                let len = len
                    .parse::<u16>()
                    .map_err(|_| format!("'{len}' is not a valid byte count."))?;
                self.record_len += usize::from(len);
                false
            }
            _ => {
                return Err(format!(
                    "'{text}' is not word, time:TYPE:UNIT:EPOCH, channel:TYPE, bus:TYPE or \
                     pad:BYTES."
                ));
            }
        };
        if is_duplicate { Err(format!("It has the field {} twice.", parts[0])) } else { Ok(()) }
    }

    /// Extends the record by a field of type `type_name`, which must be one of `types`.
    fn append_field(
        &mut self,
        type_name: &str,
        types: &[(&str, FieldType)],
    ) -> Result<Field, String> {
        let Some(&(_, field_type)) = types.iter().find(|(name, _)| *name == type_name) else {
            let names: Vec<_> = types.iter().map(|&(name, _)| name).collect();
            return Err(format!("The type '{type_name}' is not one of {}.", names.join(", ")));
        };
        let offset = self.record_len;
        self.record_len += match field_type {
            FieldType::U8 => 1,
            FieldType::U16 => 2,
            FieldType::U32 | FieldType::I32 => 4,
            FieldType::I64 | FieldType::U32Pair => 8,
        };
        Ok(Field { offset, field_type })
    }

    pub fn epoch(&self) -> Epoch {
        self.time.map_or(Epoch::Unknown, |(_, scale)| scale.epoch)
    }

    pub fn create_unwrapper(&self) -> TimeUnwrapper {
        let Some((field, scale)) = self.time else { return TimeUnwrapper::default() };
        scale.create_unwrapper(match field.field_type {
            FieldType::U32 => Some(0),
            FieldType::I32 => Some(i32::MIN.into()),
            _ => None,
        })
    }

    /// Returns the index of the first record in `bytes` whose channel or bus exceeds `i32::MAX`.
    pub fn find_out_of_range(&self, bytes: &[u8]) -> Option<usize> {
        [self.channel, self.bus]
            .into_iter()
            .flatten()
            .filter(|field| matches!(field.field_type, FieldType::U32))
            .filter_map(|field| {
                self.iter_field(bytes, field.offset).position(|b| i32::from_le_bytes(b) < 0)
            })
            .min()
    }

    /// Appends the complete records in `bytes`, which starts at file offset `offset`, to `entries`.
    pub fn decode_records(
        &self,
        bytes: &[u8],
        offset: u64,
        unwrapper: &mut TimeUnwrapper,
        entries: &mut Entries,
    ) {
        let record_count = bytes.len() / self.record_len;
        entries.offsets.extend((0..record_count).map(|i| offset + (i * self.record_len) as u64));
        self.decode_field(bytes, self.word, &mut entries.words, |word| word as u32);
        self.decode_field(bytes, self.channel, &mut entries.channels, |channel| channel as i32);
        self.decode_field(bytes, self.bus, &mut entries.buses, |bus| bus as i32);
        if let Some((field, scale)) = self.time {
            let convert = |time| scale.convert_time(unwrapper.unwrap_time(time), 0);
            self.decode_field(bytes, Some(field), &mut entries.times, convert);
        }
    }

    #[inline]
    fn decode_field<T>(
        &self,
        bytes: &[u8],
        field: Option<Field>,
        output: &mut Vec<T>,
        mut convert: impl FnMut(i64) -> T,
    ) {
        let Some(Field { offset, field_type }) = field else { return };
        let to_u32 = u32::from_le_bytes;
        match field_type {
            FieldType::U8 => {
                output.extend(self.iter_field(bytes, offset).map(|[byte]| convert(byte.into())));
            }
            FieldType::U16 => {
                let values = self.iter_field(bytes, offset);
                output.extend(values.map(|b| convert(u16::from_le_bytes(b).into())));
            }
            // The most common layout is a word alone. It vectorizes only with a constant stride.
            FieldType::U32 if self.record_len == 4 && !self.is_big_endian => {
                output.extend(bytes.as_chunks().0.iter().map(|&b| convert(to_u32(b).into())));
            }
            FieldType::U32 => {
                output.extend(self.iter_field(bytes, offset).map(|b| convert(to_u32(b).into())));
            }
            FieldType::I32 => {
                let values = self.iter_field(bytes, offset);
                output.extend(values.map(|b| convert(i32::from_le_bytes(b).into())));
            }
            FieldType::I64 => {
                let values = self.iter_field(bytes, offset);
                output.extend(values.map(|b| convert(i64::from_le_bytes(b))));
            }
            FieldType::U32Pair => {
                let halves = self.iter_field(bytes, offset).zip(self.iter_field(bytes, offset + 4));
                let join = |(high, low)| i64::from(to_u32(high)) << 32 | i64::from(to_u32(low));
                output.extend(halves.map(join).map(convert));
            }
        }
    }

    /// Returns the `N` bytes at `offset` in each record, in little-endian order.
    #[inline]
    fn iter_field<const N: usize>(
        &self,
        bytes: &[u8],
        offset: usize,
    ) -> impl Iterator<Item = [u8; N]> {
        let is_big_endian = self.is_big_endian;
        bytes.chunks_exact(self.record_len).map(move |record| {
            let mut field = *record[offset..].first_chunk().expect("a field is inside its record");
            if is_big_endian {
                field.reverse();
            }
            field
        })
    }
}
