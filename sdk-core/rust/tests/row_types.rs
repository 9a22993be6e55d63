//! Decimals, enums, arrays, structs and maps, in a `RecordFormat` and in a `SequentialFormat`.

use std::io::Read as _;

use bowyer::arrow::array::cast::AsArray;
use bowyer::arrow::array::types::Int32Type;
use bowyer::arrow::array::{Array, Decimal128Array, RecordBatch, StringArray};
use bowyer::arrow::schema::{DataType, Field};
use bowyer::testing::Read;
use bowyer::{
    Damage, Decimal, DecodeError, Filter, Frame, Map, Options, Output, Record, RecordFormat,
    Result, Row, Sequential, SequentialFormat, SequentialInput, Splitting, Tables,
};

bowyer::row_enum! {
    enum Parity {
        Even,
        Odd = 5 => "not even",
    }
}

bowyer::row! {
    struct Point {
        x: u32,
    }
}

bowyer::row! {
    struct Composite {
        price: Decimal<4, 1>,
        parity: Parity,
        pair: [u16; 2],
        points: Option<Map<String, Point>>,
    }
}

/// Each byte is a row, and a byte above 99 has a price with too many digits.
#[derive(Clone)]
struct Bytes;

fn create_row(byte: u8) -> Result<Composite, String> {
    let entries = (0..byte % 4).map(|key| (key.to_string(), Point { x: byte.into() }));
    Ok(Composite {
        price: Decimal::new(-100 * i128::from(byte))?,
        parity: if byte.is_multiple_of(2) { Parity::Even } else { Parity::Odd },
        pair: [byte.into(), u16::MAX],
        points: (byte != 1).then(|| Map(entries.collect())),
    })
}

impl RecordFormat for Bytes {
    type Row<'a> = Composite;
    const MAX_RECORD_LEN: usize = 1;

    fn new(_: &Options) -> Result<Self> {
        Ok(Bytes)
    }

    fn splitting(&self) -> Splitting {
        Splitting::Fixed(1)
    }

    fn frame(&self, _: &[u8]) -> Frame {
        Frame::Record(1)
    }

    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
        out.push(create_row(record.bytes[0])?);
        Ok(())
    }
}

/// Writes the rows of `Bytes` with the methods for types that are known only at run time.
struct DynamicBytes;

impl SequentialFormat for DynamicBytes {
    fn new(_: &Options) -> Result<Self> {
        Ok(DynamicBytes)
    }

    fn default_table(&self) -> Option<&str> {
        Some("rows")
    }

    fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
        let mut fields = Composite::fields();
        fields[2] =
            Field::new("pair", DataType::new_fixed_size_list(DataType::UInt16, 2, false), false);
        let table = tables.declare_table("rows", fields)?;
        for byte in input.bytes() {
            let byte = byte?;
            let mut row = tables.start_row(table).unwrap();
            if let Err(error) = row.append_decimal(-100 * i128::from(byte)) {
                tables.report_damage(Damage::bad_record(
                    tables.offset() - 1,
                    1,
                    error.to_string(),
                ))?;
                continue;
            }
            let Composite { parity, pair, points, .. } = create_row(byte)?;
            row.append(parity);
            row.append_array(|items| pair.into_iter().for_each(|item| items.append(item)));
            match points {
                None => row.append_null(),
                Some(Map(entries)) => row.append_map(|map| {
                    for (key, point) in entries {
                        map.append(key);
                        map.append_struct(|fields| fields.append(point.x));
                    }
                }),
            }
            row.finish()?;
        }
        Ok(())
    }
}

#[test]
fn a_record_format_builds_each_type() {
    let read = Read::new([0, 1, 3, 100]).run::<Bytes>().unwrap();
    assert_eq!(read.column::<Decimal128Array, _>("price"), [0, -100, -300].map(Some));
    assert_eq!(read.column::<StringArray, _>("parity"), ["Even", "not even", "not even"].map(Some));
    assert_eq!(read.damage[0].reason, "the unscaled decimal -10000 has more than 4 digits");
    let batch = &read.batches[0];
    assert_eq!(batch["price"].data_type(), &DataType::Decimal128(4, 1));
    let pairs = batch["pair"].as_list::<i32>();
    assert_eq!(pairs.value(2).as_primitive::<Int32Type>().values(), &[3, 65_535]);
    let points = batch["points"].as_map();
    assert_eq!((points.value_offsets(), points.is_null(1)), (&[0, 0, 0, 3][..], true));
    assert_eq!(points.keys().as_string::<i32>(), &StringArray::from(vec!["0", "1", "2"]));
}

#[test]
fn run_time_types_give_the_same_batches() {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..500).map(|_| random.u8(..110)).collect();
    let odd = Filter::Strings { values: vec!["Even".into()], negated: true };
    let read = Read::new(bytes).batch_size(7);
    for read in [read.clone(), read.clone().filter("parity", odd), read.columns(&["points"])] {
        let expected = read.clone().run::<Bytes>().unwrap();
        let actual = read.run::<Sequential<DynamicBytes>>().unwrap();
        let get_offsets = |damage: &[Damage]| damage.iter().map(|d| d.offset).collect::<Vec<_>>();
        assert_eq!(actual.batches, expected.batches);
        assert_eq!(get_offsets(&actual.damage), get_offsets(&expected.damage));
        assert!(actual.batches.iter().map(RecordBatch::num_rows).sum::<usize>() > 200);
    }
}
