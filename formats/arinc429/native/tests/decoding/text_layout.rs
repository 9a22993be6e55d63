//! The options and rules that locate the words in a text export.

use bowyer::testing::Read;
use bowyer::{Error, Filter};

use crate::support::{
    assert_message_contains, assert_warning_contains, expect_error, generate_words, get_strings,
    get_timestamps, get_words, run_at_split_sizes, run_read,
};

const WORDS: [u32; 2] = [0x603D_E0C1, 0xE591_C8AA];

/// `options` is a list of `name=value`, separated by `&`.
fn create_read(content: impl AsRef<[u8]>, options: &str) -> Read {
    let options = options.split('&').filter_map(|option| option.split_once('='));
    let read = Read::new(content).path("export.txt").option("wordOrder", "wire");
    options.fold(read, |read, (name, value)| read.option(name, value))
}

#[track_caller]
fn assert_words(content: impl AsRef<[u8]>, options: &str, expected: &[u32]) {
    let actual = run_at_split_sizes(create_read(&content, options), &[7, 30]);
    let text = String::from_utf8_lossy(content.as_ref());
    assert_eq!((&get_words(&actual)[..], &actual.damage[..]), (expected, &[][..]), "{text}");
}

#[test]
fn rows_above_the_first_header_are_data() {
    let words = generate_words(310);
    let rows = Vec::from_iter((0..).zip(&words).map(|(i, word)| format!("{i},{word:08X}\n")));
    let (above, below) = (rows[..300].concat(), rows[300..].concat());
    for title in ["", "Log of bus 1\n", "Flight,12\n", "Serial,12345678\n"] {
        let content = format!("{title}{above}{title}Time,Word\nms,hex\n{below}");
        let actual = run_at_split_sizes(create_read(content, ""), &[500]);
        assert_eq!((get_words(&actual), actual.damage), (words.clone(), vec![]), "{title}");
        assert_eq!(actual.warnings.is_empty(), !title.contains(','));
    }
    assert_words("1,603DE0C1\n2,E591C8AA\nTime,Word\n", "", &WORDS);
    assert_words("603DE0C1\nE591C8AA\nWord\n603DE0C1\n", "", &[WORDS[0], WORDS[1], WORDS[0]]);
    let malformed = run_read(create_read("1,603DE0C1\n2,x\n3,E591C8AA\nTime,Word\n", ""));
    assert_eq!((malformed.rows(), malformed.damage.len()), (2, 1));
}

#[test]
fn unparsable_rows_above_the_first_header_are_bad_records() {
    let table = "t,bus,word\n2026-03-03 10:06:00,1,603DE0C1\n";
    for (row, row_count) in [
        ("0,E591C8AA\n", 1),
        ("0,E591C8AA\n", 300),
        ("03/03/2026 10:00:00,1,E591C8AA\n", 300),
        ("2026-03-03 10:00:00,1,E591C8AG\n", 1),
        ("0;1;E591C8AA\n", 3),
        ("E591C8AA\n", 3),
    ] {
        let content = format!("Log of bus 1\n{}Restarted\n{table}", row.repeat(row_count));
        let actual = run_at_split_sizes(create_read(content, "timeColumn=t"), &[500]);
        assert_eq!((get_words(&actual), actual.damage.len()), (WORDS[..1].into(), row_count));
    }
    for title in ["2026-03-03,Flight 7", "20260303,10:00:00", "Serial,12345678", "429 log"] {
        assert_words(format!("{title}\n{table}"), "timeColumn=t", &WORDS[..1]);
    }
    let actual = run_read(create_read(format!("2026-03-03 unit 12345678\n{table}"), ""));
    assert_warning_contains(&actual, &["export.txt", "skipped as titles"]);
}

#[test]
fn times_in_exponent_notation_are_exact_or_rejected() {
    let times = ["5e-05", "-2.5E-3", "1.772359200000001000e+09", "1e-300", "1.77E+09", "1e", "e-1"];
    let rows = String::from_iter(times.map(|time| format!("{time},603DE0C1\n")));
    let actual = run_read(create_read(format!("t,word\n{rows}"), "timeColumn=t&timeFormat=s:unix"));
    assert_eq!(get_timestamps(&actual), [50, -2500, 1_772_359_200_000_001, 0].map(Some));
    assert_eq!(actual.damage.len(), 3);
}

#[test]
fn units_row_is_skipped_but_a_malformed_first_row_is_not() {
    for units in ["s,hex", "[100ns],[hex]", "(s),"] {
        let export = format!("Time,Word\n{units}\n1,603DE0C1\n2,E591C8AA\n");
        assert_words(export.repeat(2), "", &WORDS.repeat(2));
    }
    assert_eq!(run_read(create_read("Time,Word\n1,oops\n2,E591C8AA\n", "")).damage.len(), 1);
}

#[test]
fn delimiter_and_skip_rows_overrule_detection() {
    assert_words("a;b:word\n1;2:603DE0C1\n3:E591C8AA\n", "delimiter=:", &WORDS);
    assert_words("word;x,Word\n1;2,603DE0C1\n3;4,E591C8AA\n", "delimiter=,", &WORDS);
    assert_words("n\tword\n1\t603DE0C1\n2\tE591C8AA\n", "delimiter=tab", &WORDS);
    assert_words("1,12345678\r\n\r\nn,word\r\n1,603DE0C1\r\n2,E591C8AA\r\n", "skipRows=2", &WORDS);
    assert_words("12345678\n603DE0C1\nE591C8AA\n", "skipRows=1", &WORDS);
    assert_words("title\n1,603DE0C1\n2,E591C8AA\n", "skipRows=1&wordColumn=2", &WORDS);
    let long_title = format!("{}603DE0C1\nE591C8AA\n", "a title\n".repeat(10_000));
    assert_eq!(get_words(&run_read(create_read(long_title, "skipRows=10000"))), WORDS);
    let error = expect_error(create_read("a\nb\nn,raw\n1,1\n", "skipRows=1&wordColumn=raw"));
    assert_message_contains(&error, &["skipRows"]);
    assert_message_contains(
        &expect_error(create_read("1", "delimiter=ab")),
        &["delimiter", "'ab'"],
    );
}

#[test]
fn binary_words_and_separate_fields_are_assembled() {
    let binary = format!("{:032b}\n1110 0101 1001 0001 1100 1000 1010 1010\n", WORDS[0]);
    assert_words(binary, "wordRadix=binary", &WORDS);

    let words = generate_words(200);
    let format_row = |&word: &u32| {
        let (label, sdi, data) = ((word as u8).reverse_bits(), word >> 8 & 3, word >> 10 & 0x7FFFF);
        format!("062:10:00:00.0   {label:03o} {sdi} {data:#07x} {:02b}\n", word >> 29 & 3)
    };
    let read = Read::new(words.iter().map(format_row).collect::<String>()).path("dump.txt");
    let read = read.option("labelColumn", "2").option("sdiColumn", "3").option("dataColumn", "4");
    assert_message_contains(&expect_error(read.clone()), &["ssmColumn"]);
    assert_eq!(get_words(&run_at_split_sizes(read.option("ssmColumn", "5"), &[999])), words);

    let options = "labelColumn=l&sdiColumn=s&dataColumn=d&ssmColumn=m";
    for (row, option) in
        [("208,0,1,3", "labelColumn"), ("203,4,1,3", "sdiColumn"), ("203,0,80000,3", "19 bits")]
    {
        assert_message_contains(
            &expect_error(create_read(format!("l,s,d,m\n{row}\n"), options)),
            &[option],
        );
    }
}

#[test]
fn bus_names_are_read_and_filtered() {
    let rows = (0..20_000).map(|i| format!("{},603DE0C1\n", ["", "Rx1", "Rx2"][i / 9000]));
    let read = create_read(format!("bus,word\n{}", rows.collect::<String>()), "busNameColumn=bus");
    let actual = run_read(read.clone().split_size(100_000));
    assert_eq!(get_strings(&actual, "bus_name")[8999..9001], [None, Some("Rx1")]);
    let filtered = run_read(
        read.filter("bus_name", Filter::Strings { values: vec!["Rx2".into()], negated: false }),
    );
    assert_eq!(get_strings(&filtered, "bus_name"), [Some("Rx2"); 2000]);
}

#[test]
fn charset_decodes_needed_cells_and_is_named_for_invalid_bytes() {
    let content = b"Zeit (\xB5s),Bus,W\xF6rter,Word\n1,H\xF6he,603DE0C1,E591C8AA\n";
    assert_words(content, "", &WORDS[1..]);
    for options in
        ["wordColumn=Wörter", "timeColumn=Zeit (µs)&timeFormat=us:none", "busNameColumn=bus"]
    {
        assert_message_contains(&expect_error(create_read(content, options)), &["charset"]);
        assert_eq!(run_read(create_read(content, options).option("charset", "cp1252")).rows(), 1);
    }
    let named = run_read(create_read(content, "busNameColumn=bus&charset=windows-1252"));
    assert_eq!(get_strings(&named, "bus_name"), [Some("Höhe")]);
    let utf16 =
        Vec::from_iter("x\r\n603DE0C1\r\nE591C8AA".encode_utf16().flat_map(u16::to_be_bytes));
    assert_words(utf16, "charset=UTF-16BE&skipRows=1", &WORDS);
    assert_message_contains(
        &expect_error(create_read("1", "charset=ebcdic")),
        &["charset", "ebcdic"],
    );
}

#[test]
fn quoted_line_break_is_named() {
    let actual = run_read(create_read("word,note\n603DE0C1,5\" tall\nE591C8AA,\"a\nb\"\n", ""));
    assert_eq!((get_words(&actual), actual.damage.len()), (WORDS[..1].into(), 2));
    assert!(actual.damage.iter().all(|record| record.reason.contains("line break")));
    for header in ["\"Time\n(s)\",Word", "Time,\"Raw\nword\""] {
        let read = create_read(format!("{header}\n1,603DE0C1\n"), "timeColumn=time");
        assert_message_contains(&expect_error(read), &["line break"]);
    }
}

#[test]
fn text_that_is_not_an_export_is_a_bad_file() {
    for (name, content) in [
        ("README", "ok\r\n"),
        ("done", "done"),
        ("notes.md", "飞行记录\n"),
        ("done.txt", "done\n"),
        ("notes.txt", "Flight notes\nPilot: Ada\n12\nNo faults\n"),
        (
            "README.txt",
            "One word each\nis a rule\nof these files, which\nare described elsewhere.\n",
        ),
    ] {
        let error = expect_error(create_read(content, "").path(name));
        assert!(matches!(error, Error::BadFile(_)), "{name}");
        assert_message_contains(&error, &["pathGlobFilter"]);
    }
}

#[test]
fn a_word_without_a_file_name_is_not_taken_for_text() {
    let actual = run_read(create_read("done", "checkParity=false").path("<value>"));
    assert_eq!(get_words(&actual), [u32::from_le_bytes(*b"done")]);
}
