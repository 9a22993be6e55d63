//! Wraps [`parser`] as a Spark source: the options, and the tables and rows of a log.

pub mod parser;
#[cfg(test)]
mod tests;

use bowyer::arrow::schema::Field;
use bowyer::{
    Counter, DecodeError, List, Opt, OptionSpec, Options, Sequential, SequentialFormat,
    SequentialInput, TableId, Tables, Timestamp, Value,
};
use parser::{FieldType, FieldValue, Message, Parser};

const CLOCK_OFFSET: Opt<i64> =
    Opt::integer("clockOffsetSeconds", "Seconds added to each timestamp.", -86_400, 86_400)
        .default("0");

const MISSING_VALUES: Counter = Counter::new("missing_values", "Readings without a value.");

/// The format, with its options applied.
pub struct Decoder {
    offset_micros: i64,
}

bowyer::export!(Sequential<Decoder>);

impl SequentialFormat for Decoder {
    const OPTIONS: &'static [OptionSpec] = &[CLOCK_OFFSET.spec()];
    const COUNTERS: &'static [Counter] = &[MISSING_VALUES];

    fn new(options: &Options) -> bowyer::Result<Self> {
        Ok(Decoder { offset_micros: options.get(CLOCK_OFFSET)? * 1_000_000 })
    }

    fn recognises(_name: &str, head: &[u8]) -> bool {
        head.starts_with(&parser::MAGIC)
    }

    fn default_table(&self) -> Option<&str> {
        Some("readings")
    }

    // An error or a panic here is corrupt input, and the rows that are already finished stand.
    fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        let mut parser = Parser::new(input)?;
        let mut table_by_id = [None; 256];
        while let Some(message) = parser.read_message()? {
            match message {
                Message::Definition { table_id, name, fields } => {
                    let fields: Vec<Field> = fields.into_iter().map(convert_field).collect();
                    table_by_id[usize::from(table_id)] = Some(tables.declare_table(name, fields)?);
                }
                Message::Row { table_id, values } => {
                    let table = table_by_id[usize::from(table_id)].ok_or("undefined table")?;
                    self.write_row(tables, table, values)?;
                }
            }
        }
        Ok(())
    }
}

impl Decoder {
    fn write_row(
        &self,
        tables: &mut Tables,
        table: TableId,
        values: Vec<FieldValue<'_>>,
    ) -> Result<(), DecodeError> {
        // There is no row if the query reads another table.
        let Some(mut row) = tables.start_row(table) else { return Ok(()) };
        let mut missing_count = 0;
        for value in values {
            match value {
                FieldValue::Time(micros) => {
                    let micros = micros.checked_add(self.offset_micros);
                    row.append(Timestamp(micros.ok_or("the time is out of range")?));
                }
                FieldValue::Integer(number) => row.append(number),
                FieldValue::Double(number) => {
                    missing_count += u64::from(number.is_none());
                    row.append(number);
                }
                FieldValue::Text(text) => row.append(text),
                FieldValue::Floats(numbers) => row.append(List(numbers)),
            }
        }
        row.finish()?;
        tables.count(MISSING_VALUES, missing_count);
        Ok(())
    }
}

/// Each field has the Rust type that `write_row` appends. The second argument is the column's comment.
fn convert_field((name, field_type): (&str, FieldType)) -> Field {
    match field_type {
        FieldType::Time => Timestamp::field(name, "A time of the device's clock."),
        FieldType::Integer => u16::field(name, ""),
        FieldType::Double => f64::field(name, "Null if the device gave no value."),
        FieldType::Text => String::field(name, ""),
        FieldType::Floats => List::<f32>::field(name, ""),
    }
}
