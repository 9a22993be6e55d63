//! Text exports of bus analyzers.

use bowyer::Error;
use bowyer::arrow::array::{DurationMicrosecondArray, Int32Array, Int64Array};
use bowyer::testing::Read;

use crate::support::{
    assert_message_contains, assert_same_outcome, expect_error, generate_words, get_timestamps,
    get_words, run_read,
};

const WORDS: [u32; 3] = [0x603D_E0C1, 0x04C8_440D, 0xE591_C8AA];
const TABLE: &str = "Time,Ch,Bus,Raw word,Note\n\
                     2024-06-12T14:30:00.25Z,7,1,603DE0C1,a\n\
                     2024-06-12T14:30:59.9999999Z,7,,04C8440D,b\n\
                     ,8,0,E591C8AA,c\n";
/// 2024-06-12T14:30:00Z.
const BASE_TIMESTAMP: i64 = 1_718_202_600_000_000;

fn create_text_read(content: impl AsRef<[u8]>) -> Read {
    Read::new(content).path("export.CSV").option("wordOrder", "wire")
}

fn create_table_read(content: impl AsRef<[u8]>) -> Read {
    let read =
        create_text_read(content).option("wordColumn", "raw word").option("timeColumn", "time");
    read.option("channelColumn", "ch").option("busColumn", "bus")
}

fn encode_utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn word_list_variants_decode_identically() {
    for content in [
        "603DE0C1\n04C8440D\nE591C8AA\n",
        "\u{FEFF}603de0c1\r\n4c8440d\r\n\r\ne591c8aa",
        "# capture 7\n 0x603DE0C1 \r\"04C8440D\",,\r,,\rE591C8AAh\r",
        "Bus word log\n\nWord\n603DE0C1\n04C8440D\nWord\nE591C8AA\n",
        "n  word\n1  603DE0C1\n 2 04C8440D\n3  E591C8AA\n",
    ] {
        let actual = run_read(create_text_read(content));
        assert_eq!((get_words(&actual), actual.damage), (WORDS.into(), vec![]), "{content}");
    }
    let decimal =
        create_text_read("1614667969\n80233485\n-443430742\n").option("wordRadix", "decimal");
    assert_eq!(get_words(&run_read(decimal)), WORDS);
    let headerless =
        create_text_read("1,5;603DE0C1\n2;4C8440D\n3;E591C8AA").option("wordColumn", "2");
    assert_eq!(get_words(&run_read(headerless)), WORDS);
}

#[test]
fn table_export_variants_decode_identically() {
    let quoted = TABLE.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")));
    let variants = [
        TABLE.to_owned(),
        format!("\u{FEFF}{}", TABLE.replace('\n', "\r\n")),
        TABLE.replace(',', ";").replace('.', ","),
        TABLE.replace(',', " \t ").to_uppercase(),
        format!("Flight 12, bus log\n\n{}", TABLE.replace('\n', ",,\n,,,,\n")),
        quoted.collect::<String>().replace("\"a\"", "\"a, \"\"b\"\"\""),
        TABLE.replace("T14", " 16").replace('Z', "+02:00"),
        TABLE.replace('Z', ""),
    ];
    let utf16_variants =
        [encode_utf16(TABLE, u16::to_le_bytes), encode_utf16(TABLE, u16::to_be_bytes)];
    for content in variants.map(String::into_bytes).into_iter().chain(utf16_variants) {
        let actual = run_read(create_table_read(&content));
        assert_eq!(actual.damage, []);
        assert_eq!(get_words(&actual), WORDS);
        let times = [Some(BASE_TIMESTAMP + 250_000), Some(BASE_TIMESTAMP + 59_999_999), None];
        assert_eq!(get_timestamps(&actual), times);
        assert_eq!(actual.column::<Int32Array, _>("channel"), [7, 7, 8].map(Some));
        assert_eq!(actual.column::<Int32Array, _>("bus"), [Some(1), None, Some(0)]);
        for split_size in 1..12 {
            assert_same_outcome(
                &run_read(create_table_read(&content).split_size(split_size).batch_size(2)),
                &actual,
            );
        }
    }
}

#[test]
fn malformed_line_is_bad_record_regardless_of_projection() {
    for (line, expected_reason) in [
        (",7,1,6.03E+07,", "'6.03E+07' is not a hexadecimal word"),
        (",7,1,1603DE0C1,", "word of 32 bits"),
        ("2024-02-30T14:30:00Z,7,1,1,", "is not a time"),
        ("#N/A,7,1,1,", "is not a time"),
        (",Rx1,1,1,", "'Rx1' is not a channel or bus number"),
        (",7,1", "no cell 4"),
        (",7,1,1,1,a", "more cells than the header's 5"),
    ] {
        let actual = run_read(create_table_read(format!("{TABLE}{line}\r\n,7,1,1\n")).columns(&[]));
        let [bad_record] = &actual.damage[..] else { panic!("{line}: {:?}", actual.damage) };
        assert_eq!((bad_record.offset, bad_record.length), (TABLE.len() as u64, line.len() as u64));
        assert!(bad_record.reason.contains(expected_reason), "{}", bad_record.reason);
        assert_eq!(actual.rows(), 4);
    }
}

#[test]
fn splits_agree_around_malformed_and_oversized_lines() {
    let words = generate_words(30_000);
    let line = |(i, word): (usize, &u32)| match i % 10_000 {
        77 => format!("{}\n{word:X}\n", "A".repeat(65_535 + i * i / 1000)),
        5000 => format!("oops\r\n{word:X}\r"),
        _ => format!("{word:X}\n"),
    };
    let content: String = words.iter().enumerate().map(line).collect();
    let unsplit = run_read(create_text_read(&content));
    assert_eq!((get_words(&unsplit), unsplit.damage.len()), (words, 6));
    assert!(unsplit.damage[2].reason.contains("longer than"));
    assert_same_outcome(
        &run_read(create_text_read(&content).split_size(50_021).batch_size(999)),
        &unsplit,
    );
}

#[test]
fn time_format_accepts_numbers_and_patterns() {
    let read = |format: &str, time: &str| {
        let read = create_text_read(format!("t;word\n{time};1")).option("timeColumn", "t");
        run_read(read.option("timeFormat", format))
    };
    for (format, time, expected) in [
        ("s:unix", "1718202600,0000019", BASE_TIMESTAMP + 1),
        ("ms:2024-06-12T14:30Z", "-1.25", BASE_TIMESTAMP - 1250),
        ("%d/%m/%Y %H:%M:%S%.f", "12/06/2024 14:30:00.5", BASE_TIMESTAMP + 500_000),
        ("iso", "20240612T143001Z", BASE_TIMESTAMP + 1_000_000),
    ] {
        assert_eq!(get_timestamps(&read(format, time)), [Some(expected)], "{format}");
    }
    let irig = read("%j:%H:%M:%S%.f", "002:00:00:01.5");
    assert_eq!(irig.column::<DurationMicrosecondArray, _>("time_of_year"), [Some(86_401_500_000)]);
    assert_eq!(read("%T%.f", "00:00:01.5").column::<Int64Array, _>("rtc"), [Some(15_000_000)]);
    assert_message_contains(
        &expect_error(create_text_read("1").option("timeFormat", "yyyy-MM-dd")),
        &["timeFormat"],
    );
}

#[test]
fn file_that_does_not_match_options_is_bad_file() {
    let decimal: String = (0..500).map(|i| format!("{}\n", 1_000_000 + i * 7919)).collect();
    for (read, expected_reason) in [
        (create_text_read(TABLE), "Check wordColumn"),
        (create_text_read(TABLE).option("wordColumn", "data"), "has the column 'data'"),
        (
            create_table_read(TABLE).option("busColumn", "port"),
            "no column 'port' among 'Time', 'Ch'",
        ),
        (create_table_read(TABLE.replace("Note", "bus")), "several columns 'bus'"),
        (create_text_read(decimal), "wordRadix"),
        (Read::new("603DE0C1").option("container", "text"), "203 with wordOrder=wire"),
    ] {
        let error = expect_error(read);
        assert!(matches!(error, Error::BadFile(_)));
        assert_message_contains(&error, &[expected_reason]);
    }
}

/// Asserts the words and the number of bad records in `content`, for several split sizes.
#[track_caller]
fn assert_words_in_any_split(content: &str, words: &[u32], bad_record_count: usize) {
    let actual = run_read(create_text_read(content));
    assert_eq!(
        (&get_words(&actual)[..], actual.damage.len()),
        (words, bad_record_count),
        "{content}"
    );
    for split_size in [1, 5, 16] {
        assert_same_outcome(&run_read(create_text_read(content).split_size(split_size)), &actual);
    }
}

#[test]
fn space_delimiters_never_shift_the_word_column() {
    assert_words_in_any_split("Time (s)  Word  Label\n0.010  603DE0C1  203\n", &WORDS[..1], 0);
    assert_words_in_any_split("Time (s)  Word\n\"1 a\" b  603DE0C1\n", &WORDS[..1], 0);
    assert_words_in_any_split(
        "Err  Word  Label\nno  603DE0C1  203\n    04C8440D  260\n",
        &WORDS[..1],
        1,
    );
    assert_words_in_any_split("Err Word Label\nno 603DE0C1 203\n 04C8440D 260\n", &WORDS[..1], 1);
    assert_message_contains(
        &expect_error(create_text_read("Time (s) Word Label\n0.010 603DE0C1 203\n")),
        &["exactly 4 cells"],
    );
}

#[test]
fn truncated_last_line_is_bad_record() {
    assert_words_in_any_split("Time,Word,Label\n1,603DE0C1,203\n2,631A9", &WORDS[..1], 1);
    assert_words_in_any_split("Time,Word\n1,603DE0C1\n2,631A9", &WORDS[..1], 1);
    assert_words_in_any_split("603DE0C1\n631A9", &WORDS[..1], 1);
    assert_words_in_any_split("Time,Word\n1,603DE0C1\n2,04C8440D", &WORDS[..2], 0);
    assert_words_in_any_split("603DE0C1\n4C8440D\nC1", &[WORDS[0], WORDS[1], 0xC1], 0);
}

#[test]
fn titles_are_skipped_and_malformed_first_word_is_bad_record() {
    let list = "603DE0C1\n04C8440D\nE591C8AA\n";
    for title in ["A429", "Capture of bus 1", "2024\nWord log\n2024-06-12", "Word log"] {
        assert_words_in_any_split(&format!("{title}\n{list}"), &WORDS, 0);
    }
    for malformed in ["631A9D1G", "9D13", "631A9D13 late", "Title\n631A 9D13"] {
        assert_words_in_any_split(&format!("{malformed}\n{list}"), &WORDS, 1);
    }
    assert_words_in_any_split(
        "Display,Word,,\nTime,Label,Word,Data\n1,203,603DE0C1,5\n",
        &WORDS[..1],
        0,
    );
    assert_words_in_any_split("Display,Word,\nTime,Dec,Word\n1,203,603DE0C1\n", &WORDS[..1], 0);
    for export in ["Log 1\nTime,Word\n1,603DE0C1\n", "A429\n603DE0C1\n"] {
        assert_words_in_any_split(&format!("\u{FEFF}{export}").repeat(2), &[WORDS[0]; 2], 0);
    }
}

#[test]
fn text_with_unknown_suffix_is_not_read_as_records() {
    let lines = "603DE0C1\n04C8440D\n";
    for content in [lines.into(), TABLE.into(), encode_utf16(lines, u16::to_le_bytes)] {
        assert_message_contains(
            &expect_error(create_text_read(content).path("e.hex")),
            &["container=text"],
        );
    }
    assert_eq!(run_read(create_text_read("Ab=`\nxy`").path("e.arinc429")).rows(), 2);
    assert_eq!(
        run_read(create_text_read("603DE0C1").path("e.dat").option("container", "records")).rows(),
        2
    );
}

#[test]
fn day_366_requires_leap_year() {
    let read = create_text_read("t,word\n366:10:00:00.0,603DE0C1\n").option("timeColumn", "t");
    let read = read.option("timeFormat", "%j:%H:%M:%S%.f");
    assert_eq!(
        get_timestamps(&run_read(read.clone().option("year", "2024"))),
        [Some(1_735_639_200_000_000)]
    );
    assert_message_contains(
        &expect_error(read.option("year", "2023").columns(&[])),
        &["day 366", "2023"],
    );
}
