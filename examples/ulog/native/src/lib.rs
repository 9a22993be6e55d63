//! Wraps the `px4-ulog` parser as a Spark source, with a table for each topic.

use std::cell::RefCell;
use std::io::{BufRead, Read};

use bowyer::arrow::schema::Field;
use bowyer::{Damage, DecodeError, SequentialInput, Tables, Value, ValueWriter};
use px4_ulog::stream_parser::model::{FlattenedField, FlattenedFieldType as Type};
use px4_ulog::stream_parser::{DataMessage, LittleEndianParser, LogParser};

/// Appends one value of a message.
type Writer = Box<dyn Fn(&[u8], &mut ValueWriter)>;

pub struct Decoder;

bowyer::export!(bowyer::Sequential<Decoder>);

impl bowyer::SequentialFormat for Decoder {
    fn new(_: &bowyer::Options) -> bowyer::Result<Self> {
        Ok(Decoder)
    }

    fn decode(&self, mut input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        let (tables, row_result) = (RefCell::new(tables), RefCell::new(Ok(())));
        let mut topics = Vec::new();
        let mut write_row = |message: &DataMessage| {
            let (mut tables, id) = (tables.borrow_mut(), usize::from(message.msg_id));
            topics.resize_with(topics.len().max(id + 1), || None);
            if topics[id].is_none() {
                let (mut fields, writers) = convert_fields(&message.flattened_format.fields, 0);
                fields.push(u8::field("multi_id", "The instance of the topic."));
                let name = message.flattened_format.message_name();
                topics[id] = Some((tables.declare_table(name, fields)?, writers));
            }
            let (table, writers) = topics[id].as_ref().expect("the topic is declared");
            let Some(mut row) = tables.start_row(*table) else { return Ok(()) };
            writers.iter().for_each(|write| write(message.data, &mut row));
            row.append(message.multi_id.value());
            row.finish()
        };
        let mut callback = |message: &DataMessage| *row_result.borrow_mut() = write_row(message);
        let (mut parser, mut buffer) = (LogParser::default(), vec![0; 3 + usize::from(u16::MAX)]);
        parser.set_data_message_callback(&mut callback);
        input.read_exact(&mut buffer[..16])?;
        parser.consume_bytes(&buffer[..16])?;
        // The parser gets one message at a time, so that an error has an offset and skips only it.
        while !input.fill_buf()?.is_empty() {
            let offset = input.offset();
            let section_end = parser.appended_offsets().iter().find(|&&end| end > offset);
            let max_len = section_end.map_or(usize::MAX, |end| (end - offset) as usize);
            input.read_exact(&mut buffer[..max_len.min(3)])?;
            let len = 3 + usize::from(u16::from_le_bytes([buffer[0], buffer[1]]));
            input.read_exact(&mut buffer[max_len.min(3)..max_len.min(len)])?;
            if len > max_len {
                continue; // Data that is appended after a crash may start inside the last message.
            } else if !buffer[2].is_ascii_uppercase() {
                return Err(format!("invalid message type {} at offset {offset}", buffer[2]).into());
            } else if let Err(error) = parser.consume_bytes(&buffer[..len]) {
                let damage = Damage::bad_record(offset, len as u64, error.to_string());
                // After an invalid definition or subscription, message IDs are unreliable.
                (parser.in_data() && buffer[2] != b'A').ok_or(error)?;
                tables.borrow_mut().report_damage(damage)?;
            }
            row_result.replace(Ok(()))?;
        }
        Ok(())
    }
}

/// Rebuilds arrays and structs from flattened names, such as `esc[2].rpm`. The names share their
/// first `start` bytes, and the result describes the children of that prefix.
fn convert_fields(fields: &[FlattenedField], start: usize) -> (Vec<Field>, Vec<Writer>) {
    let groups = fields.chunk_by(|a, b| get_segment(a, start) == get_segment(b, start));
    groups.map(|group| convert_group(group, start)).unzip()
}

/// Returns the part of a name that begins at `start`: `esc`, `[2]` or `.rpm`.
fn get_segment(field: &FlattenedField, start: usize) -> &str {
    let rest = &field.flattened_field_name[start..];
    rest.match_indices(['.', '[']).find(|(end, _)| *end > 0).map_or(rest, |(end, _)| &rest[..end])
}

fn convert_group(group: &[FlattenedField], start: usize) -> (Field, Writer) {
    let (first, segment) = (&group[0], get_segment(&group[0], start));
    let (name, end) = (segment.trim_start_matches('.'), start + segment.len());
    if end < first.flattened_field_name.len() {
        let (fields, writers) = convert_fields(group, end);
        let write: Writer = Box::new(move |data, out| writers.iter().for_each(|w| w(data, out)));
        let item_type = fields[0].data_type();
        if fields.iter().all(|item| item.name().starts_with('[') && item.data_type() == item_type) {
            let field = Field::new_list(name, fields[0].clone(), true);
            return (field, Box::new(move |data, out| out.append_array(|out| write(data, out))));
        }
        let field = Field::new_struct(name, fields, true);
        return (field, Box::new(move |data, out| out.append_struct(|out| write(data, out))));
    }
    let convert = match first.field_type {
        Type::Int8 | Type::Char => convert_scalar::<i8>,
        Type::UInt8 => convert_scalar::<u8>,
        Type::Int16 => convert_scalar::<i16>,
        Type::UInt16 => convert_scalar::<u16>,
        Type::Int32 => convert_scalar::<i32>,
        Type::UInt32 => convert_scalar::<u32>,
        Type::Int64 => convert_scalar::<i64>,
        Type::UInt64 => convert_scalar::<u64>,
        Type::Float => convert_scalar::<f32>,
        Type::Double => convert_scalar::<f64>,
        Type::Bool => convert_scalar::<bool>,
    };
    convert(name, first.offset.into())
}

fn convert_scalar<T: Value + LittleEndianParser>(name: &str, offset: usize) -> (Field, Writer) {
    (T::field(name, ""), Box::new(move |data, out| out.append(T::parse(&data[offset..]))))
}
