//! Files of fixed-size records.

use bowyer::Error;
use bowyer::arrow::array::{BooleanArray, DurationMicrosecondArray, Int32Array, Int64Array};
use bowyer::testing::Read;

use crate::support::{
    assert_message_contains, assert_same_outcome, create_word_read, expect_error, generate_words,
    get_timestamps, get_words, run_read,
};

const ALTITUDE_WORD: u32 = 0x603D_E0C1;
const MICROS_PER_DAY: i64 = 86_400_000_000;

/// Returns a read of one record for each of `times`, whose unit and epoch are in `format`.
fn create_timed_read(format: &str, times: &[i64]) -> Read {
    let record = |time: &i64| [&time.to_le_bytes()[..], &ALTITUDE_WORD.to_le_bytes()].concat();
    let read = Read::new(times.iter().flat_map(record).collect::<Vec<_>>()).path("a.arinc429");
    read.option("layout", &format!("time:i64:{format},word"))
}

#[test]
fn arinc429_suffix_requires_no_options() {
    let words = generate_words(3000);
    let actual = run_read(create_word_read(&words).path("dump.ARINC429"));
    assert_eq!(get_words(&actual), words);
    assert_eq!(get_timestamps(&actual), [None; 3000]);
    assert_eq!(actual.column::<Int32Array, _>("bus"), [None; 3000]);
}

#[test]
fn word_orders_convert_to_wire_order_and_preserve_parity() {
    let mut words = generate_words(200);
    words[5] ^= 1 << 31;
    let label = |word: u32| u32::from((word as u8).reverse_bits());
    let bits = |word: u32, msb: u32, lsb: u32| (word >> (lsb - 1)) % (1 << (msb - lsb + 1));
    let natural: Vec<_> = words.iter().map(|&word| word / 256 * 256 + label(word)).collect();
    let dei1016 = words.iter().map(|&w| {
        let even = u32::from(w.count_ones() % 2 == 0);
        label(w)
            + (even << 8)
            + (bits(w, 31, 30) << 9)
            + (bits(w, 10, 9) << 11)
            + (bits(w, 29, 11) << 13)
    });
    let reversed = words.iter().map(|&word| (0..32).map(|i| (word >> i & 1) << (31 - i)).sum());
    for (order, stored) in
        [("natural", natural), ("dei1016", dei1016.collect()), ("reversed", reversed.collect())]
    {
        let actual = run_read(create_word_read(&stored).option("wordOrder", order));
        assert_eq!((get_words(&actual), actual.counts["parity_errors"]), (words.clone(), 1));
    }
}

#[test]
fn parity_option_defines_bit_32() {
    let mut words = generate_words(200);
    words[5] ^= 1 << 31;
    let even = Vec::from_iter(words.iter().map(|word| word ^ 1 << 31));
    let cleared = Vec::from_iter(words.iter().map(|word| word % (1 << 31)));
    let mut status = cleared.clone();
    status[5] |= 1 << 31;
    for (parity, stored, expected_words, error_index) in [
        ("even", &even, &even, Some(5)),
        ("status", &status, &words, Some(5)),
        ("ignore", &cleared, &cleared, None),
    ] {
        let read = create_word_read(stored).option("wordOrder", "wire");
        assert_message_contains(&expect_error(read.clone()), &["and parity"]);
        let actual = run_read(read.option("parity", parity));
        let expected_flags = Vec::from_iter((0..200).map(|i| Some(Some(i) != error_index)));
        assert_eq!(&get_words(&actual), expected_words);
        assert_eq!(actual.column::<BooleanArray, _>("parity_ok"), expected_flags);
        assert_eq!(actual.counts["parity_errors"], u64::from(error_index.is_some()));
    }
}

#[test]
fn missing_word_order_error_lists_labels_in_both_orders() {
    let error =
        expect_error(create_word_read(&[0x631A_9D13, ALTITUDE_WORD, ALTITUDE_WORD, 0, 0, 0]));
    assert!(matches!(error, Error::BadFile(_)));
    assert_message_contains(
        &error,
        &["203, 310 with wordOrder=wire", "301, 023 with wordOrder=natural"],
    );
}

#[test]
fn file_with_over_five_percent_parity_errors_is_rejected() {
    let read = |valid_count: usize, invalid_count: usize| {
        create_word_read(
            &[
                vec![ALTITUDE_WORD; valid_count],
                vec![0; 500],
                vec![ALTITUDE_WORD ^ 1024; invalid_count],
            ]
            .concat(),
        )
        .option("wordOrder", "wire")
    };
    assert_eq!(run_read(read(95, 5)).rows(), 600);
    assert_eq!(run_read(read(0, 99)).rows(), 599);
    assert_eq!(run_read(read(16_384, 9000)).rows(), 25_884);
    let error = expect_error(read(94, 6));
    assert!(matches!(error, Error::BadFile(_)));
    assert_message_contains(&error, &["6 of the first 100 words", "layout", "checkParity=false"]);
    assert_eq!(run_read(read(94, 6).option("checkParity", "false")).rows(), 600);
}

#[test]
fn layout_is_independent_of_splits_and_partial_record_is_bad_record() {
    let (words, mut bytes) = (generate_words(300), b"HEAD:".to_vec());
    for (i, word) in (0..).zip(&words) {
        let time = (1u64 << 40) + 55 * i;
        bytes.extend([&[0, 7, i as u8, 9][..], &time.to_be_bytes(), &word.to_be_bytes()].concat());
    }
    bytes.extend([1, 2, 3]);
    let read = Read::new(bytes).option("wordOrder", "wire").option("byteOrder", "big");
    let read = read.option("headerBytes", "5");
    let with_time_type = |time: &str| {
        read.clone()
            .option("layout", &format!("Channel:u16, bus:u8, pad:1, time:{time}:20ns:none, word"))
    };
    let unsplit = run_read(with_time_type("u64"));
    assert_eq!(get_words(&unsplit), words);
    assert_eq!(unsplit.column::<Int32Array, _>("channel")[2], Some(7));
    assert_eq!(unsplit.column::<Int32Array, _>("bus")[2], Some(2));
    assert_eq!(unsplit.column::<Int64Array, _>("rtc")[2], Some(((1 << 40) + 110) / 5));
    assert_eq!(unsplit.column::<Int64Array, _>("file_offset")[2], Some(37));
    assert_eq!((unsplit.damage[0].offset, unsplit.damage[0].length), (4805, 3));
    assert_eq!(unsplit.counts["cut_off_files"], 1);
    for split_size in [3, 16, 1001] {
        assert_same_outcome(
            &run_read(with_time_type("u32x2").split_size(split_size).batch_size(7)),
            &unsplit,
        );
    }
}

#[test]
fn channel_or_bus_above_i32_max_is_bad_record() {
    for field in ["channel", "bus"] {
        let numbers = [1 << 31, 7, (1 << 31) - 1, u32::MAX, u32::MAX, 8];
        let read = create_word_read(numbers.map(|number| [number, ALTITUDE_WORD]).as_flattened());
        let read = read.option("wordOrder", "wire").option("layout", &format!("{field}:u32,word"));
        let unsplit = run_read(read.clone());
        assert_eq!(unsplit.column::<Int32Array, _>(field), [7, i32::MAX, 8].map(Some));
        let ranges: Vec<_> =
            unsplit.damage.iter().map(|record| (record.offset, record.length)).collect();
        assert_eq!(ranges, [(0, 8), (24, 8), (32, 8)]);
        assert_same_outcome(&run_read(read.split_size(13).batch_size(2)), &unsplit);
    }
}

#[test]
fn times_are_converted_by_unit_and_epoch() {
    for (format, time, expected) in [
        ("ms:unix", 1_718_202_600_123, Some(1_718_202_600_123_000)),
        ("ns:unix", -1, Some(-1)),
        ("s:1970-01-02", 1, Some(MICROS_PER_DAY + 1_000_000)),
        ("us:1970-01-01T02:00:00+01:00", 5, Some(3_600_000_005)),
        ("100ns:0001-01-01", 638_537_994_000_000_019, Some(1_718_202_600_000_001)),
        ("s:unix", i64::MAX, None),
        ("us:unix", i64::MIN, None),
    ] {
        let actual = run_read(create_timed_read(format, &[time]));
        assert_eq!(get_timestamps(&actual), [expected], "{format}");
        assert_eq!(actual.warnings.is_empty(), expected.is_some());
    }
}

#[test]
fn time_of_year_uses_year_option_and_rolls_over() {
    let times = [365 * MICROS_PER_DAY - 1, 2];
    let without_year = run_read(create_timed_read("us:year", &times));
    assert_eq!((get_timestamps(&without_year), without_year.warnings.len()), (vec![None; 2], 1));
    let with_year =
        run_read(create_timed_read("us:year", &times).option("year", "1971").split_size(12));
    assert_eq!(
        get_timestamps(&with_year),
        [Some(730 * MICROS_PER_DAY - 1), Some(730 * MICROS_PER_DAY + 2)]
    );
    for actual in [without_year, with_year] {
        assert_eq!(actual.column::<DurationMicrosecondArray, _>("time_of_year"), times.map(Some));
    }
}

#[test]
fn invalid_layout_is_rejected_with_reason() {
    for (layout, expected_reason) in [
        ("pad:4", "needs the field word"),
        ("word,word", "word twice"),
        ("word,crc", "'crc' is not word"),
        ("word,bus:f32", "'f32' is not one of u8"),
        ("word,time:u32:ms", "The epoch ''"),
        ("word,time:u32:0ms:unix", "The unit '0ms'"),
        ("word,pad:5000", "5004 bytes, and the maximum is 4096"),
    ] {
        assert_message_contains(
            &expect_error(create_word_read(&[]).option("layout", layout)),
            &[layout, expected_reason],
        );
    }
    assert_message_contains(
        &expect_error(create_word_read(&[1]).option("headerBytes", "5")),
        &["shorter than its header"],
    );
}
