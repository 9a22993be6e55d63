//! The function that decodes stored words, compared with the parameters table.

use std::sync::Arc;

use bowyer::arrow::array::{
    ArrayRef, BooleanArray, Int32Array, Int64Array, RecordBatch, StringArray,
};
use bowyer::testing::{Outcome, Read, call_function};
use bowyer::{Options, Result, SideFile};
use bowyer_arinc429::DecodeWord;

use crate::support::{
    assert_message_contains, assert_warning_contains, create_icd_read, encode_word, generate_words,
    get_strings, get_values, run_read,
};

const FLIGHT: &[u8] = include_bytes!("../../../../../examples/flight.c10");
const SIMPLE_ICD: &str = "name,label,encoding,lsb,resolution\nfuel,1,bnr,11,2";

fn create_options(icd: &str) -> Options {
    Options::default().with_side_file("icd", SideFile { path: "icd".into(), content: icd.into() })
}

fn decode_columns(options: &Options, columns: &[(&str, ArrayRef)]) -> Result<Outcome> {
    call_function::<DecodeWord>(options, &RecordBatch::try_from_iter(columns.to_vec()).unwrap())
}

fn create_bigints(values: impl IntoIterator<Item = impl Into<i64>>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values.into_iter().map(Into::into)))
}

fn create_strings<'a>(values: impl IntoIterator<Item = Option<&'a str>>) -> ArrayRef {
    Arc::new(StringArray::from_iter(values))
}

#[track_caller]
fn assert_same_readings(actual: &Outcome, expected: &Outcome) {
    assert!(expected.rows() > 0);
    assert!(get_values(actual) == get_values(expected), "value differs");
    for name in ["parameter", "text", "unit", "status"] {
        assert!(get_strings(actual, name) == get_strings(expected, name), "{name} differs");
    }
}

#[test]
fn random_words_equal_parameters_table_for_every_encoding() {
    let definitions = [
        "bnr,11,0.1,,,ft",
        "unsigned,11,2,,,",
        "sign_magnitude,11,1,,,deg",
        "bcd,11,0.01,,,MHz",
        "discrete,29,,1=DOWN,,",
        "iso5,9,,,,",
        "bcd_time,,,,,",
        "binary_time,,,,,",
        "bcd_date,,,,,",
        "bcd_position,,,,,",
        "bnr,15,1,,13-11=2,",
    ];
    let mut icd = "name,label,encoding,lsb,resolution,values,when,unit\n".to_owned();
    // A label has up to four definitions, and the labels from 0o360 have none.
    for (label, copy) in (0..0o360).flat_map(|label| (0..=label % 4).map(move |copy| (label, copy)))
    {
        icd += &format!("p{label}_{copy},{label:o},{}\n", definitions[(label + copy) % 11]);
    }
    let mut words = generate_words(30_000);
    words.iter_mut().step_by(50).for_each(|word| *word ^= 1 << 31);
    let ints = Int32Array::from_iter_values(words.iter().map(|&word| word as i32));

    for (flag, column) in [("false", create_bigints(words.clone())), ("true", Arc::new(ints))] {
        let read = create_icd_read(&icd, &words);
        let read = read.option("keepInvalidValues", flag).option("includeUndefined", flag);
        let options =
            create_options(&icd).with("keepInvalidValues", flag).with("includeUndefined", flag);
        assert_same_readings(
            &decode_columns(&options, &[("WORD", column)]).unwrap(),
            &run_read(read),
        );
    }
}

#[test]
fn words_table_equals_parameters_table_for_icd_bound_to_buses() {
    let words = run_read(Read::new(FLIGHT).batch_size(1 << 20)).batches.remove(0);
    let table = Outcome { batches: vec![words.clone()], ..Outcome::default() };
    let row = get_strings(&table, "label").iter().position(|&l| l == Some("203")).unwrap();
    let get_number = |name| table.column::<Int32Array, _>(name)[row].unwrap();
    let (channel, bus) = (get_number("channel"), get_number("bus"));
    let name = get_strings(&table, "bus_name")[row].unwrap();
    let icd = format!(
        "name,label,encoding,lsb,resolution,channel,bus,bus_name\n\
         a,203,bnr,11,1,{channel},{bus},\nb,203,bnr,11,2,,,{name}\nc,203,bnr,11,3,99,,\n\
         d,310,bnr,11,4,,,{name}\ne,310,bnr,11,5,,,absent\nf,310,bnr,11,6,,,"
    );

    let actual = call_function::<DecodeWord>(&create_options(&icd), &words).unwrap();

    assert_same_readings(&actual, &run_read(Read::new(FLIGHT).side_file("icd", icd)));
    assert_eq!(actual.warnings, [""; 0]);
}

#[test]
fn stored_flags_override_computed_parity() {
    let (odd, even) = (encode_word(1, 3, 0), encode_word(1, 3, 0) ^ 1 << 31);
    let parity = BooleanArray::from(vec![Some(false), Some(true), None, None, Some(true)]);
    let format = BooleanArray::from(vec![None, Some(false), None, None, Some(true)]);
    let columns = [
        ("format_error", Arc::new(format) as ArrayRef),
        ("parity_ok", Arc::new(parity)),
        ("word", create_bigints([odd, even, even, odd, odd])),
    ];
    let actual = decode_columns(&create_options(SIMPLE_ICD), &columns).unwrap();
    let expected = ["parity_error", "normal", "parity_error", "normal", "format_error"];
    assert_eq!(get_strings(&actual, "status"), expected.map(Some));
}

#[test]
fn null_word_gives_null_and_undefined_word_gives_no_row() {
    let words = [Some(encode_word(2, 3, 0)), None, Some(encode_word(1, 3, 3 << 10))];
    let words = Arc::new(Int64Array::from_iter(words.map(|word| word.map(i64::from))));
    let actual = decode_columns(&create_options(SIMPLE_ICD), &[("word", words)]).unwrap();
    assert_eq!(actual.column::<Int64Array, _>("input_index"), [Some(1), Some(2)]);
    assert_eq!(get_strings(&actual, "status"), [None, Some("normal")]);
    assert_eq!(get_values(&actual), [None, Some(6.0)]);
}

#[test]
fn alternating_paths_select_their_own_definitions() {
    // There are more patterns than caches, and more paths than patterns.
    let rows = (1..=300).map(|tail| format!("\nfuel,1,bnr,11,{tail}/1,tail=N{tail}"));
    let icd = format!("name,label,encoding,lsb,resolution,path_pattern{}", String::from_iter(rows));
    let tails: Vec<_> = (0..450).flat_map(|i| [7, 7, i % 301]).collect();
    let paths: Vec<_> =
        tails.iter().enumerate().map(|(i, tail)| format!("/tail=N{tail}/{}.c10", i % 2)).collect();
    let columns = [
        ("word", create_bigints(vec![encode_word(1, 3, 1 << 10); paths.len()])),
        ("file_path", create_strings(paths.iter().map(|path| Some(&**path)))),
    ];

    let actual = decode_columns(&create_options(&icd), &columns).unwrap();

    let expected = tails.iter().filter(|&&tail| tail > 0).map(|&tail| Some(f64::from(tail)));
    assert_eq!(get_values(&actual), Vec::from_iter(expected));
    assert_warning_contains(&actual, &["No path_pattern", "/tail=N0/"]);
}

#[test]
fn icd_that_is_bound_by_absent_field_is_rejected() {
    let fields = [
        ("channel", "channel"),
        ("bus", "bus"),
        ("bus_name", "bus_name"),
        ("path_pattern", "file_path"),
    ];
    for (column, field) in fields {
        let options =
            create_options(&format!("name,label,encoding,bit,{column}\ngear,1,discrete,11,7"));
        let error = decode_columns(&options, &[("word", create_bigints([0]))]).unwrap_err();
        assert_message_contains(
            &error,
            &[&format!("gear by {column},"), &format!("field {field}.")],
        );
    }
}

#[test]
fn invalid_input_is_rejected() {
    let word = || ("word", create_bigints([0]));
    let bound_icd = "name,label,encoding,bit,bus,path_pattern\ngear,1,discrete,11,1,a";
    let bind = |bus: i64, path| {
        vec![word(), ("bus", create_bigints([bus])), ("file_path", create_strings([path]))]
    };
    let cases = [
        (SIMPLE_ICD, vec![("word", create_bigints([-1]))], "Invalid word: -1."),
        (SIMPLE_ICD, vec![("word", create_bigints([1i64 << 32]))], "Invalid word: 4294967296."),
        (SIMPLE_ICD, vec![("word", create_strings([None]))], "Cast it to int or bigint."),
        (SIMPLE_ICD, vec![("data", create_bigints([0]))], "no field word. Its fields are [data]"),
        (SIMPLE_ICD, vec![word(), ("Word", create_bigints([0]))], "several fields named word"),
        (bound_icd, bind(1 << 32 | 1, Some("a")), "Invalid bus: 4294967297."),
        (bound_icd, bind(1, None), "its file_path is null"),
    ];
    for (icd, columns, message) in cases {
        let error = decode_columns(&create_options(icd), &columns).unwrap_err();
        assert_message_contains(&error, &[message]);
    }
    let error = decode_columns(&Options::default(), &[word()]).unwrap_err();
    assert_message_contains(&error, &["without an ICD"]);
}
