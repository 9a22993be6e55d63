//! The times in records and text: wraps, steps, time zones and patterns.

use bowyer::arrow::array::Int64Array;
use bowyer::testing::Read;
use fastrand::Rng;

use crate::packets::parse_micros;
use crate::support::{
    assert_message_contains, assert_warning_contains, create_word_read, expect_error,
    get_timestamps, run_at_split_sizes, run_read,
};

const WORD: u32 = 0x603D_E0C1;
const MILLIS_PER_DAY: i64 = 86_400_000;

fn create_record_read(time_field: &str, times: &[i64]) -> Read {
    let fields = Vec::from_iter(times.iter().flat_map(|&time| [time as u32, WORD]));
    create_word_read(&fields)
        .path("a.arinc429")
        .option("layout", &format!("time:{time_field},word"))
}

fn create_text_read(format: &str, times: &[impl ToString]) -> Read {
    let rows = times.iter().map(|time| format!("{};{WORD:X}\n", time.to_string()));
    let read = Read::new(format!("time;word\n{}", rows.collect::<String>())).path("a.csv");
    read.option("wordOrder", "wire").option("timeColumn", "time").option("timeFormat", format)
}

#[test]
fn generated_times_are_unwrapped_at_any_split_size() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        for (scale, period, ticks_per_unit) in [
            ("us:none", 1 << 32, 10.0),
            ("25ns:none", 1 << 32, 0.25),
            ("ms:none", MILLIS_PER_DAY, 1e4),
        ] {
            // Some words are slightly older than the previous one, also across a wrap.
            let mut times = vec![rng.i64(0..period / 2)];
            for _ in 0..100 {
                let time = times[times.len() - 1] + rng.i64(1..period / 17);
                let boundary = time / period * period;
                let is_near_wrap = boundary > times[times.len() - 1] + 1;
                times.extend(if is_near_wrap {
                    vec![boundary, boundary - 1, time]
                } else {
                    vec![time]
                });
            }
            let stored = Vec::from_iter(times.iter().map(|time| time % period));
            let expected =
                Vec::from_iter(times.iter().map(|&t| Some((t as f64 * ticks_per_unit) as i64)));
            for read in [
                create_record_read(&format!("u32:{scale}"), &stored),
                create_text_read(scale, &stored),
            ] {
                let actual = run_at_split_sizes(read, &[rng.u64(50..500)]);
                assert_eq!(actual.column::<Int64Array, _>("rtc"), expected, "{scale}, seed {seed}");
            }
        }
    }
}

#[test]
fn only_a_step_from_the_last_sixteenth_into_the_first_is_a_wrap() {
    let (sixteenth, day_start) = (MILLIS_PER_DAY / 16, parse_micros("2024-06-12T00:00:00"));
    for (from, to, added_days) in [
        (15 * sixteenth, sixteenth - 1, 1),
        (15 * sixteenth - 1, 0, 0),
        (15 * sixteenth, sixteenth, 0),
    ] {
        let actual = run_at_split_sizes(create_record_read("u32:ms:2024-06-12", &[from, to]), &[8]);
        let expected = day_start + (to + added_days * MILLIS_PER_DAY) * 1000;
        assert_eq!(get_timestamps(&actual)[1], Some(expected));
        assert_eq!(actual.counts["time_steps"] as i64, 1 - added_days);
    }
    let signed = run_read(create_record_read("i32:100ns:none", &[(1 << 31) - 1, 1 << 31]));
    assert_eq!(signed.column::<Int64Array, _>("rtc")[1], Some(1 << 31));
    let clock = run_at_split_sizes(create_text_read("%T%.f", &["23:59:59.9", "00:00:00.1"]), &[9]);
    assert_eq!(clock.column::<Int64Array, _>("rtc")[1], Some(864_001_000_000));
}

#[test]
fn backward_steps_are_counted_once_at_any_split_size() {
    let times = [5, 7, 6, 6, 9, 2, 3, 1].map(|seconds| 1_718_000_000 + seconds);
    let with_gaps = Vec::from_iter(times.iter().flat_map(|t| [t.to_string(), String::new()]));
    for read in [create_record_read("u32:s:unix", &times), create_text_read("s:unix", &with_gaps)] {
        assert_eq!(run_at_split_sizes(read, &[1, 8, 20, 33]).counts["time_steps"], 3);
    }
    let new_year = create_text_read("%j:%T", &["365:23:59:59", "001:00:00:00"]);
    assert_eq!(run_read(new_year).counts["time_steps"], 0);
}

#[test]
fn recorded_time_zone_applies_to_times_without_an_offset() {
    for (format, time, zone, expected) in [
        ("iso", "2024-06-12 14:30:00", "Europe/Berlin", "2024-06-12T12:30:00"),
        ("iso", "2024-01-12T14:30", "Europe/Berlin", "2024-01-12T13:30:00"),
        ("iso", "2024-06-12T14:30:00Z", "Europe/Berlin", "2024-06-12T14:30:00"),
        ("%d.%m.%Y %T", "12.06.2024 14:30:00", "-05:00", "2024-06-12T19:30:00"),
        ("%j:%T", "164:14:30:00", "America/New_York", "2024-06-12T18:30:00"),
        ("%j:%T%z", "164:14:30:00+0100", "America/New_York", "2024-06-12T13:30:00"),
        ("s:2024-06-12", "60", "+02:00", "2024-06-11T22:01:00"),
        ("s:unix", "60", "+02:00", "1970-01-01T00:01:00"),
    ] {
        let read = create_text_read(format, &[time]).option("year", "2024");
        let actual = run_read(read.option("recordedTimeZone", zone));
        assert_eq!(get_timestamps(&actual), [Some(parse_micros(expected))], "{time}");
    }
    let repeated_hour = create_text_read("iso", &["2024-10-27T02:30:00"]);
    let actual = run_read(repeated_hour.clone().option("recordedTimeZone", "Europe/Berlin"));
    assert_eq!(get_timestamps(&actual), [None]);
    assert_warning_contains(&actual, &["recordedTimeZone=+02:00"]);
    let error = expect_error(repeated_hour.option("recordedTimeZone", "UTC+2"));
    assert_message_contains(&error, &["recordedTimeZone", "UTC+2"]);
}

#[test]
fn patterns_are_read_exactly_or_rejected() {
    for (format, time) in [
        ("%j:%H:%M:%S.%3f.%3f", "062:10:00:12.347.123"),
        ("%F %T%.3f %3f %3f", "2026-03-03 10:00:12.347 123 999"),
        ("%d/%m/%y %T%.f", "03/03/26 10:00:12.347123"),
    ] {
        let actual = run_read(create_text_read(format, &[time]).option("year", "2026"));
        assert_eq!(get_timestamps(&actual), [Some(parse_micros("2026-03-03T10:00:12.347123"))]);
    }
    for (format, time, expected_reason) in [
        ("%d/%m/%Y %T", "03/03/26 10:00:00", "%y"),
        ("%T.%3f.%3f", "10:00:12.34.123", "is not a time"),
        ("%T.%3f.%6f", "10:00:12.347.123", "Several fractions"),
    ] {
        assert_message_contains(
            &expect_error(create_text_read(format, &[time])),
            &[expected_reason],
        );
    }
}

#[test]
fn date_column_is_joined_with_time_column() {
    let read = |date: &str, format: &str| {
        let read = Read::new(format!("date,time,word\n{date},23:59:59.9,1\n")).path("a.csv");
        let read = read.option("wordOrder", "wire").option("timeFormat", format);
        read.option("dateColumn", "date").option("timeColumn", "time")
    };
    for (date, format) in
        [("2026-03-04", "iso"), ("2026-03-04", "%T%.f"), ("04/03/2026", "%d/%m/%Y %T%.f")]
    {
        let expected = parse_micros("2026-03-04T23:59:59.9");
        assert_eq!(get_timestamps(&run_read(read(date, format))), [Some(expected)]);
    }
    assert_message_contains(&expect_error(read("", "iso")), &["is not a time"]);
    assert_message_contains(&expect_error(read("2026-03-04", "ms:none")), &["dateColumn"]);
}
