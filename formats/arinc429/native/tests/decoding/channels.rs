//! The channels table.

use std::collections::BTreeMap;

use bowyer::Error;
use bowyer::arrow::array::{
    DurationMicrosecondArray, Int32Array, Int64Array, TimestampMicrosecondArray,
};
use bowyer::testing::{Outcome, Read};

use crate::packets::*;
use crate::support::*;

const MIL_STD_1553: u8 = 0x19;
const MICROS_PER_SECOND: i64 = 1_000_000;

fn create_channel_read(packets: &[Vec<u8>]) -> Read {
    create_recording_read(packets).option("table", "channels")
}

fn get_keys(outcome: &Outcome) -> Vec<(u16, u8)> {
    let [channels, data_types] =
        ["channel", "data_type"].map(|name| outcome.column::<Int32Array, _>(name));
    let keys = channels.into_iter().zip(data_types);
    keys.map(|(channel, data_type)| (channel.unwrap() as u16, data_type.unwrap() as u8)).collect()
}

fn get_counts(outcome: &Outcome, column: &str) -> Vec<i64> {
    outcome.column::<Int64Array, _>(column).into_iter().map(Option::unwrap).collect()
}

fn get_times(outcome: &Outcome, column: &str) -> Vec<Option<i64>> {
    outcome.column::<TimestampMicrosecondArray, _>(column)
}

#[test]
fn each_channel_and_data_type_has_a_named_row() {
    let start = parse_micros("2026-03-03T10:00:00");
    let setup = "R-1\\DSI-1:Nose camera;R-1\\TK1-1:20;r-1\\tk1-2:10;r-1\\dsi-2: Avionics ;\
                 R-1\\TK1-3:5;R-1\\DSI-3:;R-1\\TK1-4:6;R-1\\DSI-4:Never recorded;";
    let actual = run_read(create_channel_read(&[
        encode_setup_packet(0, setup),
        encode_packet(VIDEO, 20, 0, 99 * SECOND, &[0; 100]),
        encode_time_packet(1, IRIG_B, 100 * SECOND, start),
        encode_word_packet(101 * SECOND),
        encode_packet(MIL_STD_1553, 5, 0, 102 * SECOND, &[0; 8]),
        encode_packet(0xF0, 5, 1, 103 * SECOND, &[0; 8]),
    ]));

    assert_eq!(
        get_keys(&actual),
        [(0, 1), (1, 0x11), (5, 0x19), (5, 0xF0), (10, 0x38), (20, 0x40)]
    );
    let type_names = ["Setup record", "Time", "MIL-STD-1553", "", "ARINC 429", "Video"];
    let expected_type_names = type_names.map(|name| Some(name).filter(|name| !name.is_empty()));
    assert_eq!(get_strings(&actual, "data_type_name"), expected_type_names);
    let expected_names = [None, None, None, None, Some("Avionics"), Some("Nose camera")];
    assert_eq!(get_strings(&actual, "name"), expected_names);
    let seconds = [None, Some(0), Some(2), Some(3), Some(1), Some(-1)];
    let expected_times = seconds.map(|seconds| Some(start + seconds? * MICROS_PER_SECOND));
    assert_eq!(get_times(&actual, "first_timestamp"), expected_times);
}

#[test]
fn seeded_recordings_have_the_totals_of_their_generator() {
    let start = parse_micros("2026-03-03T10:00:00");
    for seed in 0..20 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut packets = vec![encode_time_packet(1, IRIG_B, 0, start)];
        // The packet count, byte count, missing packet count, first time and last time.
        let mut expected = BTreeMap::from([((1, 0x11), [1, 36, 0, start, start])]);
        let mut numbers = BTreeMap::<u16, u8>::new();
        for index in 0..1500 {
            let channel = random.u16(2..6);
            let data_type = [PCM, VIDEO, ETHERNET][random.usize(..3)];
            let is_gap = numbers.contains_key(&channel) && random.u8(..20) == 0;
            let missing_count = if is_gap { random.u8(1..=254) } else { 0 };
            let number = numbers.entry(channel).or_insert(random.u8(..));
            *number = number.wrapping_add(1 + missing_count);
            let rtc = index * SECOND / 10 + random.i64(0..8 * SECOND);
            let packet =
                encode_packet(data_type, channel, *number, rtc, &vec![0; random.usize(4..99)]);
            let time = start + rtc / 10;
            let [count, bytes, missing, first, last] =
                expected.entry((channel, data_type)).or_insert([0, 0, 0, time, time]);
            *count += 1;
            *bytes += packet.len() as i64;
            *missing += i64::from(missing_count);
            (*first, *last) = (time.min(*first), time.max(*last));
            packets.push(packet);
        }

        let actual = run_at_split_sizes(create_channel_read(&packets).batch_size(5), &[5000]);

        assert!(get_keys(&actual).iter().eq(expected.keys()), "seed {seed}");
        let get_expected = |index: usize| expected.values().map(move |totals| totals[index]);
        for (index, name) in
            ["packet_count", "byte_count", "missing_packet_count"].iter().enumerate()
        {
            assert!(get_expected(index).eq(get_counts(&actual, name)), "{name}, seed {seed}");
        }
        for (index, name) in [(3, "first_timestamp"), (4, "last_timestamp")] {
            assert!(
                get_expected(index).map(Some).eq(get_times(&actual, name)),
                "{name}, seed {seed}"
            );
        }
    }
}

#[test]
fn packet_of_another_type_is_no_gap_in_the_words_table() {
    let packets = [
        encode_numbered_word_packet(10, 0, 0),
        encode_packet(PCM, 10, 1, 0, &[0; 4]),
        encode_numbered_word_packet(10, 2, 0),
        encode_numbered_word_packet(10, 4, 0),
    ];

    assert_eq!(run_read(create_recording_read(&packets)).counts["missing_packets"], 1);
    assert_eq!(
        get_counts(&run_read(create_channel_read(&packets)), "missing_packet_count"),
        [0, 1]
    );
}

#[test]
fn times_of_year_cross_new_year_without_a_year() {
    let start = parse_micros("2025-12-31T23:59:59");
    let read = create_channel_read(&[
        encode_time_packet(1, IRIG_B & !HAS_DATE, 0, start),
        encode_word_packet(2 * SECOND),
        encode_word_packet(0),
        encode_word_packet(3 * SECOND),
    ]);

    let actual = run_read(read.clone());

    assert_eq!(get_times(&actual, "first_timestamp"), [None, None]);
    let get_seconds =
        |name| actual.column::<DurationMicrosecondArray, _>(name)[1].unwrap() / MICROS_PER_SECOND;
    assert_eq!(["first_time_of_year", "last_time_of_year"].map(get_seconds), [365 * 86_400 - 1, 2]);
    let last_times = get_times(&run_read(read.option("year", "2025")), "last_timestamp");
    assert_eq!(last_times[1], Some(parse_micros("2026-01-01T00:00:02")));
}

#[test]
fn no_time_or_sequence_number_crosses_a_new_recording_or_a_counter_reset() {
    let [first, second] = ["2026-03-03T10:00:00", "2026-03-20T10:00:00"].map(parse_micros);
    let actual = run_read(create_channel_read(&[
        encode_time_packet(1, IRIG_B, 1000 * SECOND, first),
        encode_packet(VIDEO, 20, 7, 1000 * SECOND, &[0; 4]),
        encode_packet(PCM, 21, 0, 0, &[0; 4]),
        encode_setup_packet(0, "R-1\\TK1-1:20;R-1\\DSI-1:Camera;"),
        encode_packet(VIDEO, 20, 99, 0, &[0; 4]),
        encode_time_packet(1, IRIG_B, 0, second),
    ]));

    assert_eq!(get_counts(&actual, "missing_packet_count"), [0; 4]);
    assert_eq!(get_strings(&actual, "name"), [None, None, Some("Camera"), None]);
    assert_eq!(get_times(&actual, "first_timestamp"), [None, Some(first), Some(first), None]);
    assert_eq!(get_times(&actual, "last_timestamp"), [None, Some(second), Some(second), None]);
}

#[test]
fn corrupt_ranges_are_those_of_the_words_table() {
    let mut packets: Vec<_> = (0..9).map(|n| encode_numbered_word_packet(10, n, 0)).collect();
    packets[3][22] ^= 1;
    packets.push(encode_packet(VIDEO, 20, 0, 0, &[0x55; 500])[..100].to_vec());

    let actual = run_read(create_channel_read(&packets));

    assert_eq!(actual.damage, run_read(create_recording_read(&packets)).damage);
    assert_eq!((actual.damage.len(), actual.counts["cut_off_files"]), (2, 1));
    assert_eq!(get_counts(&actual, "packet_count"), [8]);
    assert_eq!(get_counts(&actual, "missing_packet_count"), [1]);
    assert_eq!(run_read(create_channel_read(&packets).columns(&[])).rows(), 1);
}

#[test]
fn other_containers_are_rejected() {
    for path in ["words.arinc429", "words.csv"] {
        let read = create_word_read(&generate_words(9)).path(path).option("table", "channels");
        let error = expect_error(read);
        assert!(matches!(error, Error::BadFile(_)));
        assert_message_contains(&error, &["table=channels requires a Chapter 10", "table=words"]);
    }
    let error = expect_error(create_channel_read(&[]).option("container", "text"));
    assert!(matches!(error, Error::Options(_)));
    assert_message_contains(&error, &["table=channels", "container=text"]);
}

#[test]
fn file_with_too_many_channels_is_a_bad_file() {
    let packets: Vec<_> = (0..=16_384).map(|n| encode_packet(PCM, n, 0, 0, &[0; 4])).collect();

    let error = expect_error(create_channel_read(&packets));

    assert!(matches!(error, Error::BadFile(_)));
    assert_message_contains(&error, &["offset 458752", "more than 16384 pairs"]);
}
