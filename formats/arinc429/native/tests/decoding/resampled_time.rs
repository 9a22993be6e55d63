//! The rows and time columns of the resampled table.

use bowyer::testing::{Outcome, Read};

use crate::packets::*;
use crate::resampled_columns::{create_number_icd, create_resampled_read, encode_number};
use crate::support::*;

const SECONDS_PER_DAY: i64 = 86_400;

/// Returns a read of one word at each of `times` in milliseconds, whose value is its index.
fn create_timed_read(times: &[i64]) -> Read {
    let records = times.iter().zip(0..).map(|(&time, index)| (time, 0, encode_number(1, 0, index)));
    create_resampled_read(&create_number_icd("name,label", &["a,001"]), &Vec::from_iter(records))
}

fn read_packets(packets: &[Vec<u8>]) -> Outcome {
    let icd = create_number_icd("name,label", &["a,001"]);
    run_read(create_recording_read(packets).option("table", "resampled").side_file("icd", icd))
}

fn encode_sample_packet(seconds: i64, value: i32) -> Vec<u8> {
    encode_given_word_packet(10, 0, seconds * SECOND, encode_number(1, 0, value))
}

/// Returns a column of whole numbers, with -1 for null.
fn get_integers(outcome: &Outcome, column: &str) -> Vec<i64> {
    get_doubles(outcome, column).iter().map(|value| value.map_or(-1, |v| v as i64)).collect()
}

#[test]
fn rows_are_the_multiples_of_the_period_between_the_first_and_last_word() {
    let (read, minute) = (create_timed_read(&[-700, 900]), 60_000_000);
    let outcome = run_read(read.clone().option("rateHz", "3"));
    assert_eq!(get_timestamps(&outcome), [-666_667, -333_334, 0, 333_333, 666_666].map(Some));
    assert_eq!(get_doubles(&outcome, "elapsed_seconds")[2], Some(0.7));
    assert_eq!(
        get_doubles(&outcome, "seconds_of_year")[1..3],
        [Some(31_535_999.666_666), Some(0.0)]
    );
    assert_eq!(run_read(read.option("rateHz", "1000")).rows(), 1601);

    let start = parse_micros("2024-06-12T14:30:00");
    let read = create_timed_read(&[10, 70, 130].map(|seconds| start / 1000 + seconds * 1000));
    let outcome = run_read(read.option("rateHz", "0.0166667"));
    assert_eq!(get_timestamps(&outcome), [start + minute, start + 2 * minute].map(Some));
}

#[test]
fn only_a_gap_of_over_60_seconds_has_no_rows() {
    assert_eq!(run_read(create_timed_read(&[0, 60_000])).rows(), 61);
    let outcome = run_read(create_timed_read(&[0, 60_001, 62_000, 900_000_000]));
    assert_eq!(get_integers(&outcome, "elapsed_seconds"), [0, 61, 62, 900_000]);
    assert!(outcome.warnings.is_empty());
    let closed_by_a_late_word = create_timed_read(&[0, 100_000, 110_000, 50_000]).batch_size(1);
    let outcome = run_read(closed_by_a_late_word);
    assert_eq!(get_integers(&outcome, "elapsed_seconds"), Vec::from_iter(0..=110));
}

#[test]
fn only_a_step_back_of_over_60_seconds_starts_a_segment() {
    let outcome = run_read(create_timed_read(&[60_000, 0]));
    assert_eq!((outcome.rows(), get_integers(&outcome, "a")[0]), (61, 1));

    let read = create_timed_read(&[61_000, 62_000, 1_000, 2_000]).option("timeoutMs", "86400000");
    let outcome = run_read(read);
    assert_eq!(get_integers(&outcome, "seconds_of_year"), [61, 62, 1, 2]);
    assert_eq!(get_integers(&outcome, "a"), [0, 1, 2, 3]);
    assert_warning_contains(
        &outcome,
        &["words.arinc429", "back by 61 s at offset 28", "new segment", "sort it by time"],
    );
}

#[test]
fn elapsed_seconds_is_continuous_across_a_clock_step() {
    let start = parse_micros("2000-01-01T00:01:00");
    for step in [26 * 365 * SECONDS_PER_DAY, 18, -3].map(|seconds| seconds * 1_000_000) {
        let outcome = read_packets(&[
            encode_time_packet(1, INTERNAL_CLOCK, 0, start),
            encode_sample_packet(0, 5),
            encode_sample_packet(1, 6),
            encode_time_packet(1, IRIG_B, 2 * SECOND, start + step + 2_000_000),
            encode_word_packet(2 * SECOND),
            encode_sample_packet(3, 7),
        ]);
        let times = [0, 1_000_000, step + 2_000_000, step + 3_000_000];
        assert_eq!(get_timestamps(&outcome), times.map(|time| Some(start + time)));
        assert_eq!(get_integers(&outcome, "elapsed_seconds"), [0, 1, 2, 3]);
        assert_eq!(get_integers(&outcome, "a"), [5, 6, 6, 7]);
    }
}

#[test]
fn late_words_after_a_clock_step_keep_their_rows() {
    let start = parse_micros("2024-01-01T00:01:00");
    for step in [3_600_000_000, -30_000_000] {
        let outcome = read_packets(&[
            encode_time_packet(1, IRIG_B, 0, start),
            encode_sample_packet(1, 1),
            encode_sample_packet(3, 3),
            encode_time_packet(1, IRIG_B, 4 * SECOND, start + step + 4_000_000),
            encode_sample_packet(2, 2),
            encode_sample_packet(5, 5),
            encode_sample_packet(0, 0),
        ]);
        let times = (0..6).map(|i| Some(start + i * 1_000_000 + if i < 4 { 0 } else { step }));
        assert_eq!(get_timestamps(&outcome), Vec::from_iter(times));
        assert_eq!(get_integers(&outcome, "elapsed_seconds"), [0, 1, 2, 3, 4, 5]);
        assert_eq!(get_integers(&outcome, "a"), [0, 1, 2, 3, 3, 5]);
        assert_warning_contains(&outcome, &["flight.c10", "Use elapsed_seconds"]);
    }
}

#[test]
fn rows_follow_the_new_clock_after_a_fractional_step() {
    // One word every 10 ms, whose value is its index. The clock steps by 10.25 s at index 9,950.
    let start = parse_micros("2024-01-01T00:00:00");
    let mut packets = vec![encode_time_packet(1, IRIG_B, 0, start)];
    for index in 0..20_000 {
        let rtc = i64::from(index) * SECOND / 100;
        if index == 9950 {
            packets.push(encode_time_packet(1, IRIG_B, rtc, start + 109_750_000));
        }
        packets.push(encode_given_word_packet(10, 0, rtc, encode_number(1, 0, index)));
    }
    let icd = create_number_icd("name,label", &["a,001"]);
    let read = create_recording_read(&packets).option("table", "resampled").side_file("icd", icd);
    let expected = Vec::from_iter((0..9950).step_by(100).chain((9975..20_000).step_by(100)));
    for batch_size in [1, 7, 4096] {
        let outcome = run_read(read.clone().batch_size(batch_size));
        assert_eq!(get_integers(&outcome, "a"), expected);
        assert_eq!(get_integers(&outcome, "seconds_of_year")[99..101], [99, 110]);
        assert_eq!(get_doubles(&outcome, "elapsed_seconds")[99..101], [Some(99.0), Some(99.75)]);
    }
}

#[test]
fn a_clock_step_changes_only_the_clock_columns_of_the_example_flight() {
    let flight = include_bytes!("../../../../../examples/flight.c10");
    let read_flight = |step: i64| {
        let (mut packets, mut remaining, mut second) = (Vec::new(), &flight[..], 0);
        while !remaining.is_empty() {
            let len = u32::from_le_bytes(remaining[4..8].try_into().unwrap());
            let mut packet = remaining.split_off(..len as usize).unwrap().to_vec();
            if packet[15] == 0x11 {
                let rtc = i64::from_le_bytes(packet[16..24].try_into().unwrap()) & ((1 << 48) - 1);
                let time = 1_718_000_000 + second + if second < 600 { 0 } else { step };
                packet = encode_time_packet(1, IRIG_B, rtc, time * 1_000_000);
                second += 1;
            }
            packets.push(packet);
        }
        let icd = include_bytes!("../../../../../examples/icd.csv");
        run_read(create_recording_read(&packets).option("table", "resampled").side_file("icd", icd))
    };
    let baseline = read_flight(0);
    assert_eq!(baseline.rows(), 1680);
    for step in [3600, -30] {
        let outcome = read_flight(step);
        for column in ["elapsed_seconds", "mach", "gnss_altitude", "pressure_altitude"] {
            assert_eq!(get_doubles(&outcome, column), get_doubles(&baseline, column), "{column}");
        }
        let times = get_timestamps(&outcome).into_iter().flatten();
        let steps = times.zip(get_timestamps(&baseline)).map(|(a, b)| (a - b.unwrap()) / 1_000_000);
        assert_eq!(Vec::from_iter(steps), [vec![0; 599], vec![step; 1081]].concat());
    }
}

#[test]
fn a_file_with_words_but_no_rows_logs_a_warning() {
    for (times, span) in [([100, 400], "span 0.3 s"), ([500, 120_500], "span 120 s")] {
        let outcome = run_read(create_timed_read(&times));
        assert_eq!(outcome.rows(), 0);
        assert_warning_contains(&outcome, &["words.arinc429", "no rows", "rateHz=1.", span]);
    }
}

#[test]
fn words_without_a_clock_after_a_counter_reset_keep_their_rows() {
    let start = parse_micros("2024-01-01T00:00:00");
    let outcome = read_packets(&[
        encode_time_packet(1, IRIG_B, 100 * SECOND, start),
        encode_sample_packet(100, 5),
        encode_sample_packet(0, 6),
        encode_time_packet(1, IRIG_B, SECOND, start + 30_000_000),
        encode_sample_packet(1, 7),
    ]);
    assert_eq!(get_integers(&outcome, "seconds_of_year"), [0, -1, 30]);
    assert_eq!(get_integers(&outcome, "elapsed_seconds"), [0, -1, 30]);
    assert_eq!(get_integers(&outcome, "a"), [5, 6, 7]);
}

#[test]
fn the_time_of_year_is_the_axis_without_a_year() {
    let start = parse_micros("2023-12-31T23:59:58");
    let mut packets = vec![encode_time_packet(1, IRIG_B & !HAS_DATE, 0, start)];
    packets.extend([0, 3, 1].map(|seconds| encode_sample_packet(seconds, seconds as i32)));
    let (outcome, year_len) = (read_packets(&packets), 365 * SECONDS_PER_DAY);
    assert_eq!(get_timestamps(&outcome), [None; 4]);
    assert_eq!(get_integers(&outcome, "seconds_of_year"), [year_len - 2, year_len - 1, 0, 1]);
    assert_eq!(get_integers(&outcome, "elapsed_seconds"), [0, 1, 2, 3]);
    assert_eq!(get_integers(&outcome, "a"), [0, 1, 1, 3]);
}

#[test]
fn the_counter_is_the_axis_without_a_clock() {
    let outcome = read_packets(&[encode_sample_packet(7, 1), encode_sample_packet(5, 2)]);
    assert_eq!(get_timestamps(&outcome), [None; 3]);
    assert_eq!(get_doubles(&outcome, "seconds_of_year"), [None; 3]);
    assert_eq!(get_integers(&outcome, "elapsed_seconds"), [0, 1, 2]);
    assert_eq!(get_integers(&outcome, "a"), [2, 2, 1]);
}

#[test]
fn words_without_a_time_are_counted_and_a_file_without_any_is_an_error() {
    let outcome = run_read(create_timed_read(&[0, i64::MAX, 1000]));
    assert_eq!((get_integers(&outcome, "a"), outcome.counts["untimed_words"]), (vec![0, 2], 1));
    assert_warning_contains(&outcome, &["without a time"]);

    let read = create_timed_read(&[0]).option("layout", "pad:10,word");
    assert_message_contains(
        &expect_error(read),
        &["words.arinc429", "have no time", "timeColumn", "pathGlobFilter"],
    );
}

#[test]
fn dense_samples_are_compacted_without_changing_a_row() {
    let mut random = fastrand::Rng::with_seed(19);
    let times: Vec<_> = (0..200_000).map(|_| random.i64(0..50) * 1000 + 500).collect();
    let icd = create_number_icd("name,label,interpolation", &["a,001,linear"]);
    let outcome = run_read(create_timed_read(&times).side_file("icd", icd));
    let expected = (1..50).map(|second| {
        let latest = times.iter().rposition(|&time| time == second * 1000 - 500)?;
        let next = times.iter().position(|&time| time == second * 1000 + 500)?;
        Some((latest + next) as f64 / 2.0)
    });
    assert_eq!(get_doubles(&outcome, "a"), Vec::from_iter(expected));
}
