//! Seeded property tests of splitting and resynchronization, on files with nested records.

use bowyer::arrow::array::Int64Array;
use bowyer::testing::{Outcome, Read};
use bowyer::{
    Damage, Frame, Opt, OptionSpec, Options, Output, Record, RecordFormat, Result, Splitting,
};
use fastrand::Rng;

const FRAMING: Opt<&str> = Opt::choice("framing", "", &["verified", "unverified", "fixed"]);
const HEADER_LEN: usize = 8;
const DATA: u8 = 1;
const CONTAINER: u8 = 2;

bowyer::row! {
    struct OffsetRow {
        offset: i64,
    }
}

/// A record is a 2-byte sync marker, a type, the record's length, a 4-byte hash and a payload.
#[derive(Clone)]
struct HashedFormat {
    framing: &'static str,
}

impl RecordFormat for HashedFormat {
    type Row<'a> = OffsetRow;
    const MAX_RECORD_LEN: usize = 255;
    const OPTIONS: &'static [OptionSpec] = &[FRAMING.spec()];

    fn new(options: &Options) -> Result<Self> {
        Ok(HashedFormat { framing: options.get(FRAMING)? })
    }

    fn splitting(&self) -> Splitting {
        if self.framing == "fixed" { Splitting::Fixed(12) } else { Splitting::Markers }
    }

    fn frame(&self, bytes: &[u8]) -> Frame {
        match bytes {
            [0xB0] | [0xB0, 0x3E, ..] if bytes.len() < HEADER_LEN => Frame::NeedMore,
            [0xB0, 0x3E, record_type, len, rest @ ..] if rest[..4] == hash_header(bytes) => {
                match (self.framing, *record_type) {
                    ("verified", DATA) => Frame::Verified(usize::from(*len)),
                    ("verified", _) => Frame::Skip(usize::from(*len)),
                    _ => Frame::Record(usize::from(*len)),
                }
            }
            _ => Frame::Invalid("no header"),
        }
    }

    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
        if record.bytes[2] == DATA {
            out.push(OffsetRow { offset: record.offset as i64 });
        }
        Ok(())
    }
}

fn hash_header(header: &[u8]) -> [u8; 4] {
    u32::from_le_bytes(header[..4].try_into().unwrap()).wrapping_mul(0x9E37_79B1).to_be_bytes()
}

fn encode_record(record_type: u8, payload: &[u8]) -> Vec<u8> {
    let header = [0xB0, 0x3E, record_type, (HEADER_LEN + payload.len()) as u8];
    [&header, &hash_header(&header), payload].concat()
}

/// Returns random bytes that contain no sync marker.
fn generate_noise(rng: &mut Rng, max_len: usize) -> Vec<u8> {
    (0..rng.usize(1..=max_len)).map(|_| rng.u8(..0xB0)).collect()
}

/// Returns a file in which some payloads contain records, and the offsets of its own data records.
fn generate_nested_file(rng: &mut Rng) -> (Vec<u8>, Vec<i64>) {
    let (mut file, mut offsets) = (Vec::new(), Vec::new());
    while file.len() < 12_000 {
        if rng.bool() {
            offsets.push(file.len() as i64);
            file.extend(encode_record(DATA, &generate_noise(rng, 60)));
        } else {
            let mut payload = generate_noise(rng, 9);
            for _ in 0..rng.usize(1..8) {
                payload.extend(encode_record(DATA, &generate_noise(rng, 20)));
            }
            payload.extend(generate_noise(rng, 9));
            file.extend(encode_record(CONTAINER, &payload));
        }
    }
    (file, offsets)
}

fn get_offsets(outcome: &Outcome) -> Vec<i64> {
    outcome.column::<Int64Array, _>("offset").into_iter().flatten().collect()
}

/// Reads `file` in one range, and asserts that each of `split_sizes` has the same result.
fn read_at_split_sizes(framing: &str, file: &[u8], split_sizes: &[u64]) -> Outcome {
    let read = Read::new(file).option("framing", framing);
    let expected = read.clone().run::<HashedFormat>().unwrap();
    for &size in split_sizes {
        let actual = read.clone().split_size(size).run::<HashedFormat>().unwrap();
        assert_eq!(get_offsets(&actual), get_offsets(&expected), "rows at split size {size}");
        assert_eq!(actual.damage, expected.damage, "corrupt ranges at split size {size}");
    }
    expected
}

#[test]
fn records_inside_a_payload_are_not_decoded() {
    for seed in 0..20 {
        let (file, offsets) = generate_nested_file(&mut Rng::with_seed(seed));
        for framing in ["verified", "unverified"] {
            let outcome = read_at_split_sizes(framing, &file, &[37, 100, 511, 1024]);
            assert_eq!(get_offsets(&outcome), offsets);
            assert_eq!(outcome.damage, []);
        }
    }
}

#[test]
fn a_corrupt_file_has_the_same_result_at_every_split_size() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (mut file, _) = generate_nested_file(&mut rng);
        for _ in 0..rng.usize(1..12) {
            let offset = rng.usize(..file.len());
            match rng.u8(..4) {
                0 => file[offset] ^= 1 << rng.u8(..8),
                1 => drop(file.splice(offset..offset, generate_noise(&mut rng, 2000))),
                2 => drop(file.drain(offset..file.len().min(offset + rng.usize(1..300)))),
                _ => file.truncate(file.len() - rng.usize(..40)),
            }
        }
        for framing in ["verified", "unverified", "fixed"] {
            read_at_split_sizes(framing, &file, &[rng.u64(30..200), rng.u64(200..3000)]);
        }
    }
}

#[test]
fn every_verified_record_between_corrupt_ranges_is_decoded() {
    let mut rng = Rng::with_seed(1);
    let (mut file, mut offsets, mut damage) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..50 {
        let noise = generate_noise(&mut rng, 1500);
        damage.push(Damage::bad_record(file.len() as u64, noise.len() as u64, "no header"));
        file.extend(noise);
        offsets.push(file.len() as i64);
        file.extend(encode_record(DATA, b"data"));
    }
    let outcome = read_at_split_sizes("verified", &file, &[64, 1000]);
    assert_eq!(get_offsets(&outcome), offsets);
    assert_eq!(outcome.damage, damage);
}
