//! Unit tests of the decoder. They need no JVM: run `cargo test`.

use bowyer::Sequential;
use bowyer::arrow::array::{Float64Array, StringArray, TimestampMicrosecondArray};
use bowyer::testing::{Outcome, Read};

use crate::{Decoder, parser};

fn encode_message(kind: u8, table_id: u8, body: &[u8]) -> Vec<u8> {
    [&[kind, table_id][..], &(body.len() as u16).to_le_bytes(), body].concat()
}

fn encode_reading(micros: i64, value: f64) -> Vec<u8> {
    encode_message(b'R', 1, &[micros.to_le_bytes(), value.to_le_bytes()].concat())
}

fn encode_log() -> Vec<u8> {
    [
        parser::MAGIC.to_vec(),
        encode_message(b'T', 1, b"readings time:time value:f64"),
        encode_reading(5, 81.5),
        encode_message(b'T', 2, b"events message:text"),
        encode_message(b'R', 2, b"\x02ok"),
        encode_reading(6, f64::NAN),
    ]
    .concat()
}

fn run_read(read: Read) -> Outcome {
    read.run::<Sequential<Decoder>>().unwrap()
}

#[test]
fn decodes_the_default_table() {
    let read = run_read(Read::new(encode_log()));
    assert_eq!(read.column::<TimestampMicrosecondArray, _>("time"), [Some(5), Some(6)]);
    assert_eq!(read.column::<Float64Array, _>("value"), [Some(81.5), None]);
    assert_eq!(read.counts["missing_values"], 1);
}

#[test]
fn decodes_the_selected_table() {
    let read = run_read(Read::new(encode_log()).option("table", "events"));
    assert_eq!(read.column::<StringArray, _>("message"), [Some("ok")]);
}

#[test]
fn lists_the_tables() {
    let read = run_read(Read::new(encode_log()).option("listTables", "true"));
    assert_eq!(read.column::<StringArray, _>("table"), [Some("readings"), Some("events")]);
}

#[test]
fn adds_the_clock_offset() {
    let read = run_read(Read::new(encode_log()).option("clockOffsetSeconds", "2"));
    assert_eq!(read.column::<TimestampMicrosecondArray, _>("time")[0], Some(2_000_005));
}

#[test]
fn a_truncated_log_keeps_its_earlier_rows() {
    let log = encode_log();
    let read = run_read(Read::new(&log[..log.len() - 1]));
    assert_eq!(read.rows(), 1);
    assert!(read.damage[0].reason.contains("truncated"));
}
