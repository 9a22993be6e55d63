//! Columns built from a `row!`.

use bowyer::arrow::array::cast::AsArray;
use bowyer::arrow::array::types::Int32Type;
use bowyer::arrow::array::{Array, BooleanArray, Decimal128Array, Int16Array, StringArray};
use bowyer::arrow::schema::DataType;
use bowyer::testing::Read;
use bowyer::{
    Counter, Damage, Error, Filter, Format, Frame, List, Options, Output, Record, RecordFormat,
    Result, Splitting,
};

const ODD: Counter = Counter::new("odd", "");

bowyer::row! {
    struct Inner {
        square: u16,
    }
}

bowyer::row! {
    struct AllTypes<'a> {
        /// The record's
        /// byte.
        id: u8,
        even: bool,
        r#type: Option<&'a str>,
        big: u64,
        items: List<u16>,
        inner: Option<Inner>,
    }
}

/// After the header `V1`, each byte is a record. The record 255 fails after it has pushed a row.
#[derive(Clone)]
struct ByteFormat;

impl RecordFormat for ByteFormat {
    type Row<'a> = AllTypes<'a>;
    const MAX_RECORD_LEN: usize = 1;
    const COUNTERS: &'static [Counter] = &[ODD];

    fn new(_: &Options) -> Result<Self> {
        Ok(ByteFormat)
    }

    fn read_header(&mut self, head: &[u8]) -> Result<usize, String> {
        if head.starts_with(b"V1") { Ok(2) } else { Err("no V1".into()) }
    }

    fn splitting(&self) -> Splitting {
        Splitting::Fixed(1)
    }

    fn frame(&self, _: &[u8]) -> Frame {
        Frame::Record(1)
    }

    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
        let id = record.bytes[0];
        let even = id.is_multiple_of(2);
        out.count(ODD, u64::from(!even));
        out.push(AllTypes {
            id,
            even,
            r#type: (!even).then_some("odd"),
            big: u64::MAX - u64::from(id),
            items: List((0..id.into()).collect()),
            inner: even.then(|| Inner { square: u16::from(id).pow(2) }),
        });
        if id == 255 { Err("out of range".into()) } else { Ok(()) }
    }
}

#[test]
fn the_struct_is_the_schema() {
    let schema = Format::schema(&ByteFormat).unwrap();
    let names: Vec<_> = schema.fields().iter().map(|field| field.name().as_str()).collect();
    assert_eq!(names, ["id", "even", "type", "big", "items", "inner"]);
    assert_eq!(schema.field(0).data_type(), &DataType::Int16);
    assert_eq!(schema.field(0).metadata()["comment"], "The record's byte.");
}

#[test]
fn a_bad_record_discards_its_values_in_every_column() {
    let outcome = Read::new(b"V1\x02\xFF\x03").run::<ByteFormat>().unwrap();
    assert_eq!(outcome.damage, [Damage::bad_record(3, 1, "out of range")]);
    assert_eq!(outcome.column::<Int16Array, _>("id"), [Some(2), Some(3)]);
    assert_eq!(outcome.column::<BooleanArray, _>("even"), [Some(true), Some(false)]);
    assert_eq!(outcome.column::<StringArray, _>("type"), [None, Some("odd")]);
    let big = [2, 3].map(|id| Some(i128::from(u64::MAX - id)));
    assert_eq!(outcome.column::<Decimal128Array, _>("big"), big);
    let [first, second] = &outcome.batches[..] else { panic!("a bad record must end a batch") };
    assert_eq!(
        first["items"].as_list::<i32>().values().as_primitive::<Int32Type>().values(),
        &[0, 1]
    );
    assert_eq!(first["inner"].as_struct()["square"].as_primitive::<Int32Type>().values(), &[4]);
    assert!(second["inner"].is_null(0));
}

#[test]
#[expect(clippy::single_range_in_vec_init, reason = "a filter holds ranges")]
fn only_requested_columns_and_rows_are_built_and_all_are_counted() {
    let outcome = Read::new(b"V1\x01\x02\x03\x04\x05\x07")
        .columns(&["id"])
        .filter("id", Filter::Integers(vec![2..=5]))
        .filter("type", Filter::Strings { values: vec!["even".into()], negated: true })
        .batch_size(1)
        .run::<ByteFormat>()
        .unwrap();
    assert_eq!(outcome.column::<Int16Array, _>("id"), [Some(3), Some(5)]);
    assert_eq!((outcome.batches.len(), outcome.batches[0].num_columns()), (2, 1));
    assert_eq!(outcome.counts["odd"], 4);
}

#[test]
fn a_rejected_header_makes_a_bad_file() {
    let error = Read::new(b"V2\x01").run::<ByteFormat>().unwrap_err();
    assert!(matches!(error, Error::BadFile(reason) if reason == "no V1"));
}
