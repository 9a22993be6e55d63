//! The times of Chapter 10 words: time channels, time scales, recordings and counter resets.

use bowyer::arrow::array::DurationMicrosecondArray;
use bowyer::testing::{Outcome, Read};

use crate::packets::{
    HAS_DATE, INTERNAL_CLOCK, IRIG_B, NATIVE_GPS, SECOND, create_recording_read, create_setup_text,
    encode_ptp_packet, encode_setup_packet, encode_time_packet, encode_word_packet, parse_micros,
};
use crate::support::{
    assert_message_contains, assert_warning_contains, expect_error, get_timestamps,
    run_at_split_sizes, run_read,
};

const MARCH_1: &str = "2026-03-01T10:00:00";
const MARCH_5: &str = "2026-03-05T10:00:00";

fn encode_time(channel: u16, csdw: u32, rtc: i64, time: &str) -> Vec<u8> {
    encode_time_packet(channel, csdw, rtc, parse_micros(time))
}

/// Asserts the timestamps at several split sizes. An empty string is null.
#[track_caller]
fn assert_times(read: Read, expected: &[&str]) -> Outcome {
    let actual = run_at_split_sizes(read, &[1, 37, 100]);
    let expected = expected.iter().map(|time| (!time.is_empty()).then(|| parse_micros(time)));
    assert_eq!(get_timestamps(&actual), Vec::from_iter(expected));
    actual
}

#[test]
fn time_channel_is_lowest_external_one_within_two_seconds() {
    // The clock of each channel is ahead by as many minutes as its number.
    let read = |sources: &[(u16, u32, i64)]| {
        let mut packets = vec![encode_word_packet(0)];
        for &(channel, csdw, seconds) in sources {
            let time = format!("2026-03-01T10:{channel:02}:{seconds:02}");
            packets.push(encode_time(channel, csdw, seconds * SECOND, &time));
        }
        packets.push(encode_word_packet(5 * SECOND));
        create_recording_read(&packets)
    };
    let mixed = read(&[(1, INTERNAL_CLOCK, 0), (4, IRIG_B, 1), (3, IRIG_B, 2), (2, IRIG_B, 3)]);
    for (read, channel) in [
        (mixed.clone(), 3),
        (mixed.clone().option("timeChannel", "1"), 1),
        (mixed.clone().option("timeChannel", "2"), 2),
        (read(&[(5, INTERNAL_CLOCK, 0), (2, INTERNAL_CLOCK, 1), (5, INTERNAL_CLOCK, 1)]), 2),
    ] {
        let times = ["00", "05"].map(|second| format!("2026-03-01T10:0{channel}:{second}"));
        let actual = assert_times(read, &[&times[0], &times[1]]);
        assert_warning_contains(
            &actual,
            &["flight.c10", &format!("only from channel {channel}"), "timeChannel"],
        );
        assert_eq!(actual.counts["time_steps"], 0);
    }
    let absent = assert_times(mixed.option("timeChannel", "9"), &["", ""]);
    assert_eq!(absent.counts["untimed_words"], 2);
}

#[test]
fn only_an_external_date_gives_the_year_to_another_channel() {
    let read = |csdw| {
        let undated = encode_time(1, IRIG_B ^ HAS_DATE, 0, MARCH_1);
        create_recording_read(&[encode_time(2, csdw, 0, MARCH_1), undated, encode_word_packet(0)])
    };
    assert_times(read(IRIG_B), &[MARCH_1]);
    assert_times(read(INTERNAL_CLOCK), &[""]);
}

#[test]
fn ptp_and_native_gps_times_are_converted_to_utc() {
    for (utc, tai_minus_utc) in [
        ("2026-03-03T10:00:00", 37),
        ("2017-01-01T00:00:00", 37),
        ("2016-12-31T23:59:59", 36),
        ("2011-12-09T12:00:00", 34),
        ("1980-01-06T00:00:00", 19),
    ] {
        let tai = parse_micros(utc) + tai_minus_utc * 1_000_000;
        let gps = tai - 19_000_000;
        for (packet, recorded) in
            [(encode_ptp_packet(0, tai), tai), (encode_time_packet(1, NATIVE_GPS, 0, gps), gps)]
        {
            let read = create_recording_read(&[packet, encode_word_packet(0)]);
            assert_times(read.clone(), &[utc]);
            let actual = run_at_split_sizes(read.option("timeScale", "recorded"), &[]);
            assert_eq!(get_timestamps(&actual), [Some(recorded)]);
        }
    }
}

#[test]
fn native_gps_time_without_year_stays_as_recorded() {
    let time = encode_time(1, NATIVE_GPS ^ HAS_DATE, 0, "2026-01-01T00:00:08");
    let read = create_recording_read(&[time, encode_word_packet(0)]);
    let get_time_of_year =
        |outcome: &Outcome| outcome.column::<DurationMicrosecondArray, _>("time_of_year")[0];
    let without_year = assert_times(read.clone(), &[""]);
    assert_eq!(get_time_of_year(&without_year), Some(8_000_000));
    assert_warning_contains(&without_year, &["flight.c10", "GPS", "not converted"]);
    let with_year = assert_times(read.option("year", "2026"), &["2025-12-31T23:59:50"]);
    assert_eq!(get_time_of_year(&with_year), Some((365 * 86_400 - 10) * 1_000_000));
}

#[test]
fn recorded_time_zone_applies_to_irig_time_but_not_to_gps_time() {
    for (csdw, expected) in [(IRIG_B, "2026-03-01T09:00:00"), (NATIVE_GPS, "2026-03-01T09:59:42")] {
        let read =
            create_recording_read(&[encode_time(1, csdw, 0, MARCH_1), encode_word_packet(0)]);
        assert_times(read.option("recordedTimeZone", "Europe/Berlin"), &[expected]);
    }
}

#[test]
fn no_time_reference_crosses_a_later_setup_record() {
    let setup = |rtc| encode_setup_packet(rtc, &create_setup_text("ADC"));
    let first = [setup(0), encode_time(1, IRIG_B, 0, MARCH_1), encode_word_packet(SECOND)].concat();
    let later_time = encode_time(1, IRIG_B, 3 * SECOND, MARCH_5);
    let read = |setup: Vec<u8>, end: &[u8]| {
        create_recording_read(&[first.clone(), setup, encode_word_packet(2 * SECOND), end.into()])
    };
    let first_time = "2026-03-01T10:00:01";
    let other_text = encode_setup_packet(SECOND, &format!("{}G\\PN:2;", create_setup_text("ADC")));
    for new_setup in [setup(0), setup(100 * SECOND), other_text] {
        let actual = assert_times(
            read(new_setup.clone(), &later_time),
            &[first_time, "2026-03-05T09:59:59"],
        );
        assert_eq!(actual.counts["time_steps"], 0);
        assert_times(read(new_setup.clone(), &first), &[first_time, "", first_time]);
    }
    let repeated =
        assert_times(read(setup(SECOND), &later_time), &[first_time, "2026-03-01T10:00:02"]);
    assert_eq!(repeated.counts["time_steps"], 1);
}

#[test]
fn counter_reset_gives_null_times_until_the_next_time_packet() {
    let mut packets = vec![encode_time(1, IRIG_B, 200 * SECOND, MARCH_1)];
    packets.extend([141, 80, 201].map(|seconds| encode_word_packet(seconds * SECOND)));
    packets
        .extend([encode_time(1, IRIG_B, 202 * SECOND, MARCH_5), encode_word_packet(202 * SECOND)]);
    let actual =
        assert_times(create_recording_read(&packets), &["2026-03-01T09:59:01", "", "", MARCH_5]);
    assert_eq!((actual.counts["untimed_words"], actual.counts["time_steps"]), (2, 0));
    assert_warning_contains(&actual, &["flight.c10", "counter steps back"]);
}

#[test]
fn counter_wrap_is_not_a_reset() {
    for (seconds_before_wrap, expected) in [(1, "2026-03-01T10:00:01"), (86_400, "")] {
        let time = encode_time(1, IRIG_B, (1 << 48) - seconds_before_wrap * SECOND, MARCH_1);
        assert_times(create_recording_read(&[time, encode_word_packet(0)]), &[expected]);
    }
}

#[test]
fn clock_step_of_over_one_second_is_kept_counted_and_logged() {
    for (csdw, time, expected_count) in [
        (IRIG_B, "2026-01-01T00:00:01", 0),
        (IRIG_B, "2026-01-01T00:00:01.01", 1),
        (IRIG_B, "2025-12-31T23:59:58", 1),
        (IRIG_B ^ HAS_DATE, "2026-01-01T00:00:00", 0),
        (IRIG_B ^ HAS_DATE, "2026-01-01T00:00:02", 1),
    ] {
        let first = encode_time(1, csdw, 0, "2025-12-31T23:59:59");
        let packets = [first, encode_time(1, csdw, SECOND, time), encode_word_packet(SECOND)];
        let actual = assert_times(create_recording_read(&packets).option("year", "2025"), &[time]);
        assert_eq!(actual.counts["time_steps"], expected_count, "{time}");
        assert_eq!(actual.warnings.len() as u64, expected_count);
    }
}

#[test]
fn year_that_contradicts_the_leap_year_flag_is_rejected() {
    let time = encode_time(1, IRIG_B ^ HAS_DATE, 0, "2024-06-12T00:00:00");
    let read = create_recording_read(&[time, encode_word_packet(0)]);
    assert_times(read.clone().option("year", "2024"), &["2024-06-12T00:00:00"]);
    assert_message_contains(
        &expect_error(read.option("year", "2025")),
        &["2025", "leap-year flag"],
    );
}

#[test]
fn absent_time_channel_is_logged() {
    let packets = [encode_time_packet(1, IRIG_B, 0, 0), encode_word_packet(0)];
    let actual = run_read(create_recording_read(&packets).option("timeChannel", "7"));
    assert_eq!(get_timestamps(&actual), [None]);
    assert_warning_contains(&actual, &["flight.c10", "timeChannel is 7", "no time packet"]);
}
