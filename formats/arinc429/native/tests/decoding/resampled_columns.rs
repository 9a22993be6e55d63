//! The options, columns and cells of the resampled table.

use bowyer::arrow::schema::Schema;
use bowyer::testing::Read;
use bowyer::{Format, Options, SideFile};
use bowyer_arinc429::Arinc429;

use crate::support::*;

const FLIGHT: &[u8] = include_bytes!("../../../../../examples/flight.c10");
const FLIGHT_ICD: &str = include_str!("../../../../../examples/icd.csv");

/// Returns a read of records of a time in milliseconds, a bus of channel 7, and a word.
pub fn create_resampled_read(icd: &str, records: &[(i64, u8, u32)]) -> Read {
    let encode_record = |&(time, bus, word): &(i64, u8, u32)| {
        [&time.to_le_bytes()[..], &[7, bus], &word.to_le_bytes()].concat()
    };
    Read::new(records.iter().flat_map(encode_record).collect::<Vec<_>>())
        .path("tail=1/words.arinc429")
        .option("layout", "time:i64:ms:unix,channel:u8,bus:u8,word")
        .option("table", "resampled")
        .side_file("icd", icd)
}

/// Returns a word with SSM 3 and `value` in bits 29-11.
pub fn encode_number(label: u8, sdi: u32, value: i32) -> u32 {
    encode_word(label, 3, (value as u32 & 0x7FFFF) << 10 | sdi << 8)
}

fn encode_characters(label: u8, sdi: u32, [first, second]: [u8; 2]) -> u32 {
    encode_word(label, 0, u32::from(second) << 17 | u32::from(first) << 10 | sdi << 8)
}

/// Returns an ICD of `rows`, each of which has the cells of `columns` and describes `encode_number`.
pub fn create_number_icd(columns: &str, rows: &[&str]) -> String {
    let rows: String = rows.iter().map(|row| format!("bnr,11,1,{row}\n")).collect();
    format!("encoding,lsb,resolution,{columns}\n{rows}")
}

fn create_schema(icd: &str) -> Schema {
    let icd = SideFile { path: "icd.csv".into(), content: icd.into() };
    let options = Options::default().with("table", "resampled").with_side_file("icd", icd);
    Arinc429::new(&options).unwrap().schema().unwrap()
}

fn get_parameter_names(icd: &str) -> Vec<String> {
    create_schema(icd).fields().iter().skip(3).map(|field| field.name().clone()).collect()
}

#[test]
fn an_option_without_effect_on_the_table_is_an_error() {
    let icd = create_number_icd("name,label", &["a,001"]);
    let read = create_resampled_read(&icd, &[(0, 0, encode_number(1, 0, 1))]);
    for (table, name, value, expected) in [
        ("words", "year", "2024", "icd=icd with table=words"),
        ("parameters", "rateHz", "1", "rateHz=1 with table=parameters"),
        ("parameters", "timeoutMs", "5", "set table to resampled"),
        ("resampled", "includeUndefined", "true", "set table to parameters"),
        ("resampled", "keepInvalidValues", "true", "keepInvalidValues=true"),
        ("resampled", "listDefinitions", "true", "listDefinitions=true"),
        ("resampled", "rateHz", "1000.5", "from 0.0001 to 1000"),
        ("resampled", "rateHz", "0", "rateHz is '0'"),
        ("resampled", "timeoutMs", "0", "from 1 to 86400000"),
    ] {
        let error = expect_error(read.clone().option("table", table).option(name, value));
        assert_message_contains(&error, &[expected]);
    }
    assert_eq!(run_read(read.option("includeUndefined", "false")).rows(), 1);
    let words = create_word_read(&[1]).path("words.arinc429");
    assert_message_contains(&expect_error(words.clone().option("rateHz", "2")), &["table=words"]);
    let error = expect_error(words.clone().option("table", "resampled"));
    assert_message_contains(&error, &["table=resampled without an ICD"]);
    assert_eq!(run_read(words.option("includeUndefined", "true")).rows(), 1);
}

#[test]
fn invalid_resampling_cells_fail_only_the_resampled_table() {
    let icd = "name,label,encoding,msb,lsb,resolution,unit,Timeout (ms),Interpolation
        a,001,bnr,29,11,1,ft,never,cubic
        b,002,discrete,11,11,,,,linear
        c,003,bnr,29,11,1,ft,,angle";
    let read = create_resampled_read(icd, &[(0, 0, encode_number(1, 0, 1))]);
    assert_message_contains(
        &expect_error(read.clone()),
        &["'never' is not an integer", "hold, linear, angle", "line 3", "Use hold", "not 'ft'"],
    );
    assert_eq!(run_read(read.option("table", "parameters")).rows(), 1);
}

#[test]
fn column_names_are_valid_in_delta_and_unique() {
    let names = ["a b", "a_b", "A_B", "a_b_2", "Timestamp", "\"x,;{}()=\t\ny.z\""];
    let rows = names.map(|name| format!("{name},001"));
    let icd = create_number_icd("name,label", &rows.each_ref().map(String::as_str));
    assert_eq!(
        get_parameter_names(&icd),
        ["a_b_4", "a_b", "A_B_3", "a_b_2", "Timestamp_2", "x_________y.z"]
    );
}

#[test]
fn a_name_with_several_sources_has_a_column_for_each() {
    let rows = ["n1,001,7,1,1,", "n1,001,7,1,2,", "alt,002,7,1,,", "x,003,,,,ADC 1", "x,003,,,,B"];
    let icd = create_number_icd("name,label,channel,bus,sdi,bus_name", &rows);
    assert_eq!(get_parameter_names(&icd), ["n1_c7_b1_s1", "n1_c7_b1_s2", "alt", "x_ADC_1", "x_B"]);
    let records = [(0, 1, encode_number(1, 1, 95)), (0, 1, encode_number(1, 2, 20))];
    let read = create_resampled_read(&icd, &records);
    let outcome = run_read(read.clone());
    assert_eq!(get_doubles(&outcome, "n1_c7_b1_s1"), [Some(95.0)]);
    assert_eq!(get_doubles(&outcome, "alt"), [None]);
    let outcome = run_read(read.columns(&["n1_c7_b1_s2"]));
    assert_eq!(get_doubles(&outcome, "n1_c7_b1_s2"), [Some(20.0)]);
}

#[test]
fn columns_have_their_type_and_unit() {
    let schema = create_schema(FLIGHT_ICD);
    let get_field = |name| schema.field_with_name(name).unwrap();
    assert_eq!(get_field("pressure_altitude").metadata()["unit"], "ft");
    assert_eq!(get_field("landing_gear").metadata()["comment"], "Label 270: 0=UP|1=DOWN.");
    assert!(get_field("utc").data_type().is_floating());
    assert_eq!(get_field("date").data_type(), &bowyer::Vocabulary::data_type());
}

#[test]
fn a_cell_is_null_if_its_latest_sample_is_invalid_or_timed_out() {
    let icd = create_number_icd("name,label,timeout_ms", &["a,001,", "b,001,1000"]);
    let records = [
        (0, 0, encode_number(1, 0, 1)),
        (4500, 0, encode_number(1, 0, 2)),
        (4600, 0, encode_word(1, 0, 0)),
        (6000, 0, encode_number(1, 0, 3)),
        (6000, 0, encode_number(1, 0, 4)),
        (7000, 0, encode_number(1, 0, 5) ^ 1 << 31),
    ];
    let read = create_resampled_read(&icd, &records);
    let (outcome, one, four) = (run_read(read.clone()), Some(1.0), Some(4.0));
    assert_eq!(get_doubles(&outcome, "a"), [one, one, one, one, None, None, four, None]);
    assert_eq!(get_doubles(&outcome, "b"), [one, one, None, None, None, None, four, None]);
    let outcome = run_read(read.option("timeoutMs", "999"));
    assert_eq!(get_doubles(&outcome, "a")[..2], [one, None]);
    assert_eq!(get_doubles(&outcome, "b")[..2], [one, one]);
}

#[test]
fn angles_take_the_shorter_arc_and_keep_their_range() {
    let icd = create_number_icd("name,label,interpolation", &["a,001,angle", "b,001,linear"]);
    for (start, end, angles, values) in [
        (170, -170, [170, 175, -180, -175], [170, 85, 0, -85]),
        (10, 350, [10, 5, 0, 355], [10, 95, 180, 265]),
        (-10, 10, [-10, -5, 0, 5], [-10, -5, 0, 5]),
    ] {
        let records = [(0, 0, encode_number(1, 0, start)), (1000, 0, encode_number(1, 0, end))];
        let outcome = run_read(create_resampled_read(&icd, &records).option("rateHz", "4"));
        assert_eq!(get_doubles(&outcome, "a")[..4], angles.map(|angle| Some(f64::from(angle))));
        assert_eq!(get_doubles(&outcome, "b")[..4], values.map(|value| Some(f64::from(value))));
    }
}

#[test]
fn numbers_add_and_a_part_of_another_aircraft_is_left_out() {
    let icd = "name,label,encoding,lsb,resolution,sdi,part_of,path_pattern
        coarse,110,bnr,9,1,,latitude,
        fine,120,bnr,11,0.25,1,latitude,
        fine,120,bnr,11,0.25,2,latitude,
        extra,130,bnr,11,1,,latitude,tail=2";
    assert_eq!(get_parameter_names(icd), ["latitude_s1", "latitude_s2"]);
    let records = [(0, 0, encode_number(0o110, 1, 10)), (1000, 0, encode_number(0o120, 2, 1))];
    let outcome = run_read(create_resampled_read(icd, &records));
    assert_eq!(get_doubles(&outcome, "latitude_s1"), [None, None]);
    assert_eq!(get_doubles(&outcome, "latitude_s2"), [None, Some(41.25)]);
}

#[test]
fn text_joins_in_the_order_of_the_icd() {
    let icd = "name,label,encoding,msb,lsb,sdi,part_of
        first,233,iso5,24,11,2,flight
        second,233,iso5,24,11,1,flight";
    let records = [
        (0, 0, encode_characters(0o233, 1, *b"7\0")),
        (1000, 0, encode_characters(0o233, 2, *b"XY")),
        (3000, 0, encode_characters(0o233, 1, *b"89")),
    ];
    let outcome = run_read(create_resampled_read(icd, &records));
    assert_eq!(get_strings(&outcome, "flight"), [None, Some("XY7"), Some("XY7"), Some("XY89")]);
}

#[test]
fn parts_must_have_one_type_and_unit() {
    for (row, expected) in
        [("b,002,iso5,17,11,,,a", "other is text"), ("b,002,bnr,29,11,1,m,a", "'ft' and 'm'")]
    {
        let icd = format!(
            "name,label,encoding,msb,lsb,resolution,unit,part_of\na,1,bnr,29,11,1,ft,\n{row}"
        );
        assert_message_contains(&expect_error(create_resampled_read(&icd, &[])), &[expected]);
    }
}

#[test]
fn a_column_never_mixes_sources() {
    let icd = create_number_icd("name,label,part_of", &["a,001,", "b,002,sum", "c,003,sum"]);
    let first = [(0, 1, encode_number(1, 1, 5)), (0, 1, encode_number(2, 1, 5))];
    for ((bus, word), expected) in [
        (
            (2, encode_number(1, 1, 6)),
            "buses: a from (channel=7, bus=1), and a from (channel=7, bus=2)",
        ),
        ((1, encode_number(1, 2, 6)), "sdi=1), and a from (channel=7, bus=1, sdi=2) at offset 28"),
        ((2, encode_number(3, 1, 6)), "b from (channel=7, bus=1), and c from (channel=7, bus=2)"),
    ] {
        let read = create_resampled_read(&icd, &[first[0], first[1], (0, bus, word)]);
        assert_message_contains(&expect_error(read.clone()), &["words.arinc429", expected]);
        assert_eq!(run_read(read.columns(&["timestamp"])).rows(), 1);
    }
}

#[test]
fn buses_that_have_only_a_name_are_distinct_sources() {
    let word = encode_number(1, 0, 1);
    let read = Read::new(format!("time,source,word\n0,left,{word:08X}\n1,right,{word:08X}\n"))
        .path("export.csv")
        .side_file("icd", create_number_icd("name,label", &["a,001"]));
    let options =
        "table=resampled wordOrder=wire timeColumn=time timeFormat=s:unix busNameColumn=source";
    let options = options.split(' ').filter_map(|option| option.split_once('='));
    let error = expect_error(options.fold(read, |read, (name, value)| read.option(name, value)));
    assert_message_contains(
        &error,
        &["(bus_name=left)", "(bus_name=right)", "definition's bus_name in", "label inventory"],
    );
}

#[test]
fn a_word_with_a_parity_error_is_no_second_source() {
    let icd = create_number_icd("name,label", &["a,001"]);
    let flipped = encode_number(1, 0, 9) ^ 1 << 8;
    let records = [(900, 1, flipped), (0, 1, encode_number(1, 0, 5)), (1000, 1, flipped)];
    let outcome = run_read(create_resampled_read(&icd, &records));
    assert_eq!(get_doubles(&outcome, "a"), [Some(5.0), Some(5.0)]);
}

#[test]
fn bits_9_and_10_are_no_source_if_a_field_of_the_label_uses_them() {
    let create_read = |bits: &str| {
        let icd = format!("name,label,encoding,bit\nlow,270,discrete,{bits}\ngear,270,discrete,11");
        let [first, second] = [1, 6].map(|bits| encode_word(0o270, 0, bits << 8));
        create_resampled_read(&icd, &[(0, 0, first), (1000, 0, second)])
    };
    assert_eq!(get_doubles(&run_read(create_read("9")), "gear"), [Some(0.0), Some(1.0)]);
    assert_message_contains(&expect_error(create_read("10-9")), &["two SDIs: gear"]);
}

#[test]
fn rows_do_not_depend_on_columns_batch_size_or_split_size() {
    let icd =
        FLIGHT_ICD.replace("unit,values", "unit,interpolation").replace(",deg,", ",deg,angle");
    let icd: Vec<_> = icd.lines().filter(|line| !line.contains("discrete")).take(12).collect();
    let read = Read::new(FLIGHT).side_file("icd", icd.join("\n")).option("table", "resampled");
    let expected = run_at_split_sizes(read.clone(), &[100_000]);
    assert_eq!((expected.rows(), expected.counts["words"]), (1680, 108_000));
    assert_same_outcome(&run_read(read.clone().batch_size(7)), &expected);
    for column in ["elapsed_seconds", "pressure_altitude", "true_heading"] {
        let actual = run_read(read.clone().columns(&[column]).batch_size(100));
        assert_eq!(get_doubles(&actual, column), get_doubles(&expected, column));
    }
    assert_eq!(run_read(read.columns(&[])).rows(), expected.rows());
}

#[test]
fn the_included_gnss_icd_adds_coarse_and_fine_position() {
    let names = get_parameter_names(include_str!("../../../icd/gnss.csv"));
    assert_eq!(names[2..5], ["gnss_latitude", "gnss_longitude", "gnss_ground_speed"]);
    assert!(!names.iter().any(|name| name.ends_with("_fine")));
    for icd in [
        include_str!("../../../icd/flight-management.csv"),
        include_str!("../../../icd/inertial-reference.csv"),
    ] {
        let encode_heading = |eighths: u32| encode_word(0o314, 3, eighths << 26);
        let records = [(0, 0, encode_heading(3)), (2000, 0, encode_heading(5))];
        let outcome = run_read(create_resampled_read(icd, &records));
        assert_eq!(get_doubles(&outcome, "true_heading"), [135.0, -180.0, -135.0].map(Some));
    }
}
