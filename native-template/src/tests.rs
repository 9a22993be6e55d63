//! Unit tests of the decoder. They need no JVM: run `cargo test`.

use bowyer::arrow::array::{Float64Array, Int32Array, StringArray, TimestampMicrosecondArray};
use bowyer::testing::Read;

use crate::{Decoder, parser};

fn encode_record(body: &[u8]) -> Vec<u8> {
    let data = [&parser::SYNC[..], &[body.len() as u8], body].concat();
    [&data[..], &crc32fast::hash(&data).to_le_bytes()].concat()
}

fn encode_reading(micros: i64, sensor: &str, value: Option<f64>) -> Vec<u8> {
    let mut body = [&micros.to_le_bytes()[..], &40_000u16.to_le_bytes()].concat();
    body.push(value.is_some().into());
    body.extend(value.into_iter().flat_map(f64::to_le_bytes));
    body.extend(sensor.bytes());
    encode_record(&body)
}

#[test]
fn decodes_each_column() {
    let file = [encode_reading(5, "oil", Some(81.5)), encode_reading(6, "Öl", None)].concat();
    let read = Read::new(file).run::<Decoder>().unwrap();
    assert_eq!(read.column::<TimestampMicrosecondArray, _>("time"), [Some(5), Some(6)]);
    assert_eq!(read.column::<Int32Array, _>("device"), [Some(40_000); 2]);
    assert_eq!(read.column::<StringArray, _>("sensor"), [Some("oil"), Some("Öl")]);
    assert_eq!(read.column::<Float64Array, _>("value"), [Some(81.5), None]);
    assert_eq!(read.counts["missing_values"], 1);
}

#[test]
fn adds_the_clock_offset() {
    let read = Read::new(encode_reading(5, "oil", None)).option("clockOffsetSeconds", "2");
    let read = read.run::<Decoder>().unwrap();
    assert_eq!(read.column::<TimestampMicrosecondArray, _>("time"), [Some(2_000_005)]);
}

#[test]
fn a_flipped_bit_skips_only_one_record() {
    let mut records = ["a", "b", "c"].map(|sensor| encode_reading(0, sensor, None));
    records[1][5] ^= 1;
    let read = Read::new(records.concat()).run::<Decoder>().unwrap();
    assert_eq!(read.column::<StringArray, _>("sensor"), [Some("a"), Some("c")]);
    assert_eq!(read.damage.len(), 1);
    assert_eq!(read.damage[0].offset, records[0].len() as u64);
    assert_eq!(read.damage[0].reason, "the checksum does not match");
}

#[test]
fn a_short_body_is_a_bad_record() {
    let read = Read::new(encode_record(&[0; 9])).run::<Decoder>().unwrap();
    assert_eq!(read.rows(), 0);
    assert_eq!(read.damage[0].reason, "the body is too short");
}
