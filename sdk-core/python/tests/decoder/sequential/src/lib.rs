//! A `SequentialFormat` for the tests of the Python host.
//!
//! The line `#gps id:short,speed:float` declares a table, and `gps 1,2` is one of its rows. Every
//! value is written as a small integer. The other lines are the directives in `decode`.

use std::io::BufRead;

use bowyer::arrow::schema::{DataType, Field};
use bowyer::{
    Counter, Damage, Decimal, DecodeError, List, Map, Options, Sequential, SequentialFormat,
    SequentialInput, Tables, Timestamp, Value, ValueWriter,
};

const LINES: Counter = Counter::new("lines", "Lines of all tables.");

struct TableLines;

bowyer::export!(Sequential<TableLines>);

bowyer::row_enum! {
    enum Gear { Up, Down => "down" }
}

impl SequentialFormat for TableLines {
    const COUNTERS: &'static [Counter] = &[LINES];

    fn new(_: &Options) -> bowyer::Result<Self> {
        Ok(TableLines)
    }

    fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        let mut declarations = std::collections::HashMap::new();
        for line in input.lines() {
            let line = line?;
            tables.count(LINES, 1);
            match line.split_once(' ').ok_or("the line has no space")? {
                ("!log", level) => log::log!(target: "parser", level.parse().unwrap(), "{level}"),
                ("!panic", message) => panic!("{message}"),
                ("!skip", reason) => {
                    let length = line.len() as u64 + 1;
                    let offset = tables.offset() - length;
                    tables.report_damage(Damage::bad_record(offset, length, reason))?;
                }
                (name, columns) if let Some(name) = name.strip_prefix('#') => {
                    let columns = columns.split(',').filter_map(|column| column.split_once(':'));
                    let fields: Vec<_> = columns.clone().map(create_field).collect();
                    let type_names: Vec<_> = columns.map(|column| column.1.to_owned()).collect();
                    let table = tables.declare_table(name, fields)?;
                    declarations.insert(name.to_owned(), (table, type_names));
                }
                (name, values) => {
                    let (table, type_names) = declarations.get(name).ok_or("undeclared table")?;
                    let Some(mut row) = tables.start_row(*table) else { continue };
                    for (type_name, text) in type_names.iter().zip(values.split(',')) {
                        match text {
                            "" => row.append_null(),
                            _ => append_value(&mut row, type_name, text.parse()?)?,
                        }
                    }
                    row.finish()?;
                }
            }
        }
        Ok(())
    }
}

fn create_field((name, type_name): (&str, &str)) -> Field {
    let create_struct = |fields: Vec<Field>| DataType::Struct(fields.into());
    let data_type = match type_name {
        "byte" => i8::data_type(),
        "short" => i16::data_type(),
        "long" => i64::data_type(),
        "ulong" => u64::data_type(),
        "float" => f32::data_type(),
        "decimal" => Decimal::<5, 2>::data_type(),
        "enum" => Gear::data_type(),
        "pair" => <[u8; 2]>::data_type(),
        "times" => List::<Timestamp>::data_type(),
        "map" => Map::<String, u32>::data_type(),
        "point" => create_struct(vec![i8::field("x", "")]),
        "wide_point" => create_struct(vec![String::field("label", ""), i64::field("X", "")]),
        _ => String::data_type(),
    };
    Field::new(name, data_type, true)
}

fn append_value(row: &mut ValueWriter<'_>, type_name: &str, value: i8) -> Result<(), DecodeError> {
    match type_name {
        "byte" => row.append(value),
        "short" => row.append(i16::from(value)),
        "long" => row.append(i64::from(value)),
        "ulong" => row.append(value as u64),
        "float" => row.append(f32::from(value)),
        "decimal" => row.append(Decimal::<5, 2>::new(value.into())?),
        "enum" => row.append(if value > 0 { Gear::Up } else { Gear::Down }),
        "pair" => row.append([value as u8, 0]),
        "times" => row.append(List(vec![Timestamp(value.into())])),
        "map" => row.append(Map(vec![(value.to_string(), value as u32)])),
        "point" => row.append_struct(|point| point.append(value)),
        "wide_point" => row.append_struct(|point| {
            point.append(value.to_string());
            point.append(i64::from(value));
        }),
        _ => row.append(value.to_string()),
    }
    Ok(())
}
