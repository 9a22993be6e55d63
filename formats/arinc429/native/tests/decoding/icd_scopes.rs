//! The ICD columns `bus_name`, `when` and `path_pattern`.

use std::fmt::Write;

use bowyer::arrow::array::Int64Array;
use bowyer::testing::Read;
use bowyer::{Error, Filter};

use crate::support::{
    assert_message_contains, create_icd_read, encode_word, expect_error, generate_words,
    get_strings, get_values, run_read,
};

const FLIGHT: &[u8] = include_bytes!("../../../../../examples/flight.c10");

const FLEET_ICD: &str = "name,label,encoding,lsb,resolution,path_pattern\n\
                         fuel,1,bnr,11,1,tail=N1\n\
                         fuel,1,bnr,11,2,tail=N[23]/*2024*\n\
                         fuel,1,bnr,11,3,*_test.arinc429";

fn create_name_filter(name: &str, negated: bool) -> Filter {
    Filter::Strings { values: vec![name.into()], negated }
}

#[test]
fn bus_name_binds_definition_even_if_column_is_not_projected() {
    let words = run_read(Read::new(FLIGHT).columns(&["bus_name", "label", "file_offset"]));
    let (names, labels) = (get_strings(&words, "bus_name"), get_strings(&words, "label"));
    let offsets = words.column::<Int64Array, _>("file_offset");
    // Label 125 is on one bus, and the other row names the bus of label 203.
    let find_bus = |label| names[labels.iter().position(|&l| l == Some(label)).unwrap()].unwrap();
    let icd = format!(
        "name,label,encoding,bit,Bus Name\na,125,discrete,11,{}\na,125,discrete,11,{1}\n\
         b,310,discrete,11,{1}",
        find_bus("125"),
        find_bus("203")
    );
    let rows = (0..labels.len()).filter(|&i| labels[i] == Some("125"));
    let expected: Vec<_> = rows.map(|i| offsets[i]).collect();
    let read = Read::new(FLIGHT).side_file("icd", icd).columns(&["file_offset"]);
    for read in [read.clone(), read.split_size(200_001)] {
        assert_eq!(run_read(read).column::<Int64Array, _>("file_offset"), expected);
    }
}

#[test]
fn bound_icd_that_matches_no_word_is_logged() {
    let get_warnings = |column: &str, cell: &str| {
        let icd = format!("name,label,encoding,bit,{column}\na,203,discrete,11,{cell}");
        run_read(Read::new(FLIGHT).path("in/a.c10").side_file("icd", icd)).warnings.join("\n")
    };
    for (column, cell) in [("bus_name", "absent"), ("channel", "99"), ("path_pattern", "out")] {
        assert!(get_warnings(column, cell).contains("matches no word of in/a.c10"), "{column}");
    }
    assert_eq!(get_warnings("channel", "10"), "");
    let icd = "name,label,encoding,bit,bus_name\na,1,discrete,11,IRS";
    let actual = run_read(create_icd_read(icd, &[encode_word(1, 0, 0)]));
    assert!(actual.warnings[0].contains("records no bus names"));
}

#[test]
fn when_selects_definitions_of_multiplexed_label() {
    // Label 0 has one candidate, label 1 has two, and so on. Only label 3 has a plain definition.
    let mut icd = "name,label,encoding,bit,when\nplain,3,discrete,29,\n".to_owned();
    for (label, value) in (0..5).flat_map(|label| (0..=label).map(move |value| (label, value))) {
        writeln!(icd, "p{label}{value},{label},discrete,29,13-11={value} & 20=1").unwrap();
    }
    let words: Vec<_> = (generate_words(3000).iter().zip(0u32..))
        .map(|(word, i)| encode_word((i % 6) as u8, 0, word & 0x1FFF_FF00))
        .collect();
    let mut expected = Vec::new();
    for (word, label) in words.iter().zip((0..6).cycle()) {
        let (value, start) = (word >> 10 & 7, expected.len());
        expected.extend((label == 3).then(|| Some("plain".to_owned())));
        let is_match = label < 5 && value <= label && word >> 19 & 1 == 1;
        expected.extend(is_match.then(|| Some(format!("p{label}{value}"))));
        expected.extend((expected.len() == start).then_some(None));
    }
    let mut expected: Vec<_> = expected.iter().map(Option::as_deref).collect();
    let read = create_icd_read(icd, &words).option("includeUndefined", "true").batch_size(100);
    let actual = run_read(read.clone());
    assert_eq!(get_strings(&actual, "parameter"), expected);
    let undefined_count = expected.iter().filter(|name| name.is_none()).count();
    assert_eq!(actual.counts["undefined_words"], undefined_count as u64);

    expected.retain(|name| name.is_some_and(|name| name != "p31"));
    let actual = run_read(read.filter("parameter", create_name_filter("p31", true)));
    assert_eq!(get_strings(&actual, "parameter"), expected);
}

#[test]
fn invalid_or_overlapping_scopes_are_rejected() {
    for (cells, expected_reason) in [
        (",13-11=8,", "0 to 7"),
        (",8=1,", "bits of the label"),
        (",always,", "not a condition"),
        (",14=1 & 14=0,", "contradict each other"),
        ("1,10-9=2,", "contradicts SDI 1"),
        (",12=1,", "also the name on line 2"),
        (",13-11=2,a", "also the name on line 2"),
        (",11=1,[a", "is not a glob"),
        (",11=1,\"{a,b}\"", "has a brace"),
    ] {
        let icd = format!(
            "name,label,encoding,bit,sdi,when,path_pattern\na,1,dis,29,,13-11=2,\na,1,dis,29,{cells}"
        );
        assert_message_contains(&expect_error(create_icd_read(icd, &[0])), &[expected_reason]);
    }
}

#[test]
fn path_pattern_selects_version_for_each_file() {
    let read = create_icd_read(FLEET_ICD, &[encode_word(1, 3, 1 << 10)]);
    for (path, expected) in [
        ("s3a://bucket/tail=N1/day=1/a.arinc429", &[Some(1.0)][..]),
        ("file:/data/tail=N3/spring/2024-03.arinc429", &[Some(2.0)]),
        ("/a_test.arinc429", &[Some(3.0)]),
        ("/data/tail=N12/a.arinc429", &[]),
    ] {
        let read = read.clone().path(path).filter("parameter", create_name_filter("fuel", false));
        let actual = run_read(read);
        assert_eq!(get_values(&actual), expected, "{path}");
        let is_logged = actual.warnings.iter().any(|text| text.starts_with("No path_pattern"));
        assert_eq!(is_logged, expected.is_empty());
    }
    let error = expect_error(read.path("/tail=N1/a_test.arinc429"));
    assert!(matches!(error, Error::Options(_)));
    assert_message_contains(
        &error,
        &["two versions of the parameter fuel", "'tail=N1' and '*_test"],
    );
}

#[test]
fn definitions_table_lists_scopes_with_arinc_bit_numbers() {
    let icd = "name,label,encoding,bit,bus_name,when,path_pattern\n\
               a,1,dis,28,IRS,10-12=010 & 19=1,tail=N1\nb,1,dis,28,,,";
    let read = create_icd_read(icd, &[0]).option("listDefinitions", "true");
    let actual = run_read(read.option("icdFirstBit", "0"));
    assert_eq!(get_strings(&actual, "bus_name"), [Some("IRS"), None]);
    assert_eq!(get_strings(&actual, "when"), [Some("13-11=2 & 20=1"), None]);
    assert_eq!(get_strings(&actual, "path_pattern"), [Some("tail=N1"), None]);
}

#[test]
fn bus_name_binds_definition_in_text_export() {
    // The buses have no numbers, and their name indices collide in the definition cache.
    let names = (0..900).map(|i| format!("bus{}", i % 300));
    let rows: String = names.map(|name| format!("{name},{:08X}\n", encode_word(1, 0, 0))).collect();
    let icd = "name,label,encoding,bit,bus_name\na,1,dis,11,bus3\nb,1,dis,11,bus131\n\
               c,1,dis,11,bus299";
    let read = Read::new(format!("source,word\n{rows}")).path("a.csv").side_file("icd", icd);
    let read = read.option("wordOrder", "wire").option("busNameColumn", "source");
    let actual = run_read(read.columns(&["parameter"]));
    assert_eq!(get_strings(&actual, "parameter"), ["a", "b", "c"].map(Some).repeat(3));
}
