//! Replays `test-vectors/record-splitting.json`, as the Java SDK does.

mod packets;

use std::collections::HashMap;

use bowyer::arrow::array::Int64Array;
use bowyer::stream::{FixedRecords, Framing, Item, Records};
use bowyer::testing::Read;
use bowyer::{Damage, DamageKind, Error, File, Frame, Options, RecordFormat};
use packets::Packets;
use serde::Deserialize;

#[derive(Deserialize)]
struct TestVectors {
    cases: Vec<TestCase>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct TestCase {
    name: String,
    options: HashMap<String, String>,
    content: String,
    split_size: Option<u64>,
    offsets: Vec<i64>,
    damage: Vec<ExpectedDamage>,
    error: Option<ExpectedError>,
}

#[derive(Deserialize)]
struct ExpectedDamage {
    #[serde(with = "DamageKindName")]
    kind: DamageKind,
    offset: u64,
    length: u64,
    reason: String,
}

#[derive(Deserialize)]
#[serde(remote = "DamageKind", rename_all = "camelCase")]
enum DamageKindName {
    BadRecord,
    BadFile,
    Harmless,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(tag = "type", content = "message", rename_all = "camelCase")]
enum ExpectedError {
    BadFile(String),
    SplitMismatch(String),
}

fn parse_content(content: &str) -> Vec<u8> {
    let parse_group = |group: &str| {
        let (hex, count) = group.split_once('*').unwrap_or((group, "1"));
        let parse_byte = |index| u8::from_str_radix(&hex[index..index + 2], 16).unwrap();
        let bytes: Vec<_> = (0..hex.len()).step_by(2).map(parse_byte).collect();
        bytes.repeat(count.parse().unwrap())
    };
    content.split_whitespace().flat_map(parse_group).collect()
}

fn check_case(case: &TestCase, read: Read, split_size: u64) {
    let context = format!("{}, with split size {split_size}", case.name);
    let actual_error = match read.split_size(split_size).run::<Packets>() {
        Ok(outcome) => {
            let offsets = outcome.column::<Int64Array, _>("offset");
            assert_eq!(Vec::from_iter(offsets.into_iter().flatten()), case.offsets, "{context}");
            let expected = case.damage.iter().map(|damage| Damage {
                kind: damage.kind,
                ..Damage::bad_record(damage.offset, damage.length, &damage.reason)
            });
            assert_eq!(outcome.damage, Vec::from_iter(expected), "{context}");
            None
        }
        Err(Error::BadFile(reason)) => Some(ExpectedError::BadFile(reason)),
        Err(error @ Error::SplitMismatch { .. }) => {
            Some(ExpectedError::SplitMismatch(error.to_string()))
        }
        Err(error) => panic!("{context}: {error}"),
    };
    assert_eq!(actual_error, case.error, "{context}");
}

#[test]
fn every_case_has_the_expected_result_at_every_split_size() {
    let json = include_str!("../../test-vectors/record-splitting.json");
    for case in serde_json::from_str::<TestVectors>(json).unwrap().cases {
        let content = parse_content(&case.content);
        let options = case.options.iter();
        let read =
            options.fold(Read::new(&content), |read, (name, value)| read.option(name, value));
        let split_sizes = case.split_size.map_or(1..=content.len() as u64 + 1, |size| size..=size);
        split_sizes.for_each(|split_size| check_case(&case, read.clone(), split_size));
    }
}

struct PacketFraming(Packets);

impl Framing for PacketFraming {
    fn max_len(&self) -> usize {
        Packets::MAX_RECORD_LEN
    }

    fn frame(&self, bytes: &[u8]) -> Frame {
        self.0.frame(bytes)
    }
}

#[test]
fn is_truncated_is_true_only_if_the_file_ends_inside_the_record() {
    for (content, expected) in [
        ("A50200 00 A50200 A50209 00", &[false, true][..]),
        ("A50200 A50309 00", &[true]),
        ("A50200 A50220 A50200", &[false]),
        ("A50200 00", &[false]),
    ] {
        let file = File::new("file", "file", parse_content(content));
        let framing = PacketFraming(Packets::new(&Options::default()).unwrap());
        let mut records = Records::new(file, 0..u64::MAX, 0, framing).unwrap();
        let mut actual = Vec::new();
        while let Some(item) = records.next_item().unwrap() {
            if let Item::Damage(_) = item {
                actual.push(records.is_truncated());
            }
        }
        assert_eq!(actual, expected, "{content}");
    }
}

#[test]
fn fixed_records_are_truncated_only_after_a_partial_record() {
    for (file_len, expected) in [(8, false), (9, true)] {
        let file = File::new("file", "file", vec![0; file_len]);
        let mut records = FixedRecords::new(file, 0..u64::MAX, 0, 4);
        while records.next_run(1).unwrap().is_some() {}
        assert_eq!(records.is_truncated(), expected, "{file_len} bytes");
    }
}
