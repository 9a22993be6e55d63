//! ICD export variants, invalid ICDs, and the matching of definitions to words.

use std::fmt::Write;

use bowyer::testing::Read;
use bowyer::{Error, Filter};

use crate::support::{
    assert_message_contains, assert_same_outcome, create_icd_read, encode_word, expect_error,
    get_strings, get_values, run_read,
};

const CANONICAL_ICD: &str = "name,label,encoding,lsb,range,resolution,unit\n\
                     altitude,203,bnr,12,131072,,ft\n\
                     mach,205,bnr,13,4.096,,\n\
                     distance,001,bcd,11,,0.1,°\n";
const WORDS: [u32; 3] = [0x603D_E0C1, 0x6340_80A1, 0x8048_5480];

#[test]
fn spreadsheet_export_variants_decode_identically() {
    let expected = run_read(create_icd_read(CANONICAL_ICD, &WORDS));
    assert_eq!(get_values(&expected), [1980.0, 0.8325, 121.5].map(Some));
    assert_eq!(get_strings(&expected, "unit"), [Some("ft"), None, Some("°")]);
    let utf16 = format!("\u{FEFF}{}", CANONICAL_ICD.replace(',', "\t"));
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_same_outcome(&run_read(create_icd_read(utf16, &WORDS)), &expected);
    for variant in [
        format!("\u{FEFF}{}", CANONICAL_ICD.replace('\n', "\r\n")),
        CANONICAL_ICD.replace('\n', "\r"),
        CANONICAL_ICD.replace(',', ";").replace('.', ","),
        CANONICAL_ICD.replace(',', ";").replace("131072", "131,072"),
        CANONICAL_ICD.replace(',', " , ").replace("label", "LABEL").replace("bnr", "BNR"),
        format!(
            "sep=,\nAir data, name and label list,,\n\n{}",
            CANONICAL_ICD.replace('\n', "\n,,,\n\n")
        ),
        CANONICAL_ICD
            .replace("001", "1")
            .replace("131072", "±1.31072E+05")
            .replace(",12,", ",12.0,"),
        CANONICAL_ICD.replace('\n', ",\"a note,\nof two lines\"\n"),
        format!("{CANONICAL_ICD}# the end\n{}", CANONICAL_ICD.lines().next().unwrap()),
    ] {
        assert_same_outcome(&run_read(create_icd_read(&variant, &WORDS)), &expected);
    }
}

#[test]
fn error_lists_every_invalid_line_with_column_and_reason() {
    let icd = "Title\r\n\r\nname,label,encoding,msb,lsb,range,resolution,sdi,values\r\n\
               a,389,bnr,29,11,180\r\n\
               b,1,bnr,11,29,180\r\n\r\n\
               a,2,bnr,29,11\r\n\
               c,3,float,29,33\r\n\
               d,4,bnr,29,12,131072,2\r\n\
               e,5,bcd,29,11,7999.9\r\n\
               f,6,bnr,29,9,180,,1\r\n\
               g,7,discrete,11,11,,,,0=UP|2=DOWN\r\n\
               h,10,unsigned,31,11,,1\r\n\
               i,11,iso5,29,11\r\n\
               j,12,bcd,29,11,,0,1,,5\r\n\
               ,13,bnr,29,,many\r\n";
    let error = expect_error(create_icd_read(icd, &WORDS));
    assert!(matches!(error, Error::Options(_)));
    assert_message_contains(
        &error,
        &[
            "line 4, column label: '389' is not an octal label",
            "line 5, column lsb: '29' is above msb 11",
            "line 7, column range: the cell is empty",
            "line 7, column name: 'a' is also the name on line 4",
            "line 8, column encoding: 'float' is not one of bnr,",
            "line 8, column lsb: '33'",
            "line 9, column resolution: '2' is not range / 2^17",
            "line 10, column resolution: the cell is empty",
            "line 11, column sdi",
            "line 12, column values: '0=UP|2=DOWN' has the state '2'",
            "line 13, column msb: '31' overlaps the SSM",
            "line 14, column lsb",
            "line 15: it has more cells",
            "line 16, column name",
            "line 16, column lsb: the cell is empty",
            "line 16, column range: 'many' is not a number",
        ],
    );
}

#[test]
fn malformed_file_is_rejected_with_reason() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "has no header"),
        (b"name,label,kind\n", "no column encoding in its header on line 1"),
        (b"name,label,encoding\n", "no definitions"),
        (b"name,label,encoding,Label\n", "two columns label"),
        (b"name,label,encoding,note\na,1,bcd_date,\"5 inch\nb,2,bcd_date,\n", "quote on line 2"),
        (b"name,label,encoding,unit\na,1,bcd_position,\xB0\n", "Set icdCharset"),
        (b"name;label;encoding;lsb;range\na;1;bnr;13;4.096\n", "Write 4.0960 or 4096"),
        (b"name,label,encoding,lsb,range\na,1,bnr,13,\"4,096\"\n", "Write 4,0960 or 4096"),
    ];
    for (icd, expected_reason) in cases {
        assert_message_contains(
            &expect_error(create_icd_read(icd, &WORDS)),
            &["Invalid ICD icd: ", expected_reason],
        );
    }
}

#[test]
fn range_takes_precedence_over_rounded_resolution() {
    let icd = "name,label,encoding,lsb,range,resolution\nlatitude,310,bnr,9,180,0.000172";
    assert_eq!(
        get_values(&run_read(create_icd_read(icd, &[0xE73E_A813]))),
        [Some(474_792.0 * 180.0 / 1_048_576.0)]
    );
}

#[test]
fn word_has_one_row_per_matching_definition_in_icd_order() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut icd = "name,label,encoding,bit,channel,bus,sdi\n".to_owned();
    let mut random_or_none = |limit: u32| (random.u8(..3) > 0).then(|| random.u32(..limit));
    let scopes: Vec<_> = (0..200)
        .map(|i| (i % 9, [random_or_none(40), random_or_none(40), random_or_none(4)]))
        .collect();
    for (i, (label, scope)) in scopes.iter().enumerate() {
        let cells = scope.map(|cell| cell.map(|n| n.to_string()).unwrap_or_default()).join(",");
        writeln!(icd, "p{i},{label:o},discrete,11,{cells}").unwrap();
    }
    let (mut bytes, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..5000 {
        let (label, location) = (random.u8(..10), [40, 40, 4].map(|limit| random.u32(..limit)));
        bytes.extend(
            [location[0], location[1], encode_word(label, 0, location[2] << 8)]
                .map(u32::to_le_bytes)
                .concat(),
        );
        let matches_scope =
            |scope: &[Option<u32>; 3]| (0..3).all(|i| scope[i].is_none_or(|n| n == location[i]));
        let matches = (0..200).filter(|&i| scopes[i].0 == label && matches_scope(&scopes[i].1));
        let names: Vec<_> = matches.map(|i| Some(format!("p{i}"))).collect();
        expected.extend(if names.is_empty() { vec![None] } else { names });
    }
    let mut expected: Vec<_> = expected.iter().map(Option::as_deref).collect();
    let undefined = expected.iter().filter(|name| name.is_none()).count();
    let read = Read::new(bytes).path("a.arinc429").option("layout", "channel:u32,bus:u32,word");
    let read = read.side_file("icd", icd);

    for batch_size in [1, 7, 8192] {
        let actual =
            run_read(read.clone().option("includeUndefined", "true").batch_size(batch_size));
        assert_eq!(get_strings(&actual, "parameter"), expected);
        let statuses = get_strings(&actual, "status");
        assert_eq!(statuses.iter().filter(|&&s| s == Some("undefined")).count(), undefined);
    }
    expected.retain(Option::is_some);
    let actual = run_read(read.clone());
    assert_eq!(get_strings(&actual, "parameter"), expected);
    assert_eq!(actual.counts["undefined_words"], undefined as u64);
    expected.retain(|&name| name != Some("p0"));
    let filter = Filter::Strings { values: vec!["p0".into()], negated: true };
    assert_eq!(get_strings(&run_read(read.filter("parameter", filter)), "parameter"), expected);
}

#[test]
fn batch_size_is_bounded_for_any_number_of_matches() {
    let rows: String = (0..1000).map(|i| format!("p{i},0,discrete,11\n")).collect();
    let actual = run_read(create_icd_read(
        format!("name,label,encoding,bit\n{rows}"),
        &[encode_word(0, 0, 0); 300],
    ));
    assert_eq!(actual.rows(), 300_000);
    assert!(actual.batches.iter().all(|batch| batch.num_rows() < 2 * 8192));
}

#[test]
fn bus_scoped_definition_warns_if_file_has_no_buses() {
    let actual =
        run_read(create_icd_read("name,label,encoding,bit,bus\na,203,discrete,11,1", &WORDS));
    assert_eq!((actual.rows(), actual.counts["undefined_words"]), (0, 3));
    assert!(actual.warnings[0].contains("records none"));
}

#[test]
fn bundled_icds_define_each_label_once() {
    let words: Vec<_> = (0..=255).map(|label| encode_word(label, 3, 0)).collect();
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../icd")).unwrap();
    let icds: Vec<_> =
        files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!icds.is_empty());
    for icd in icds {
        let actual = run_read(create_icd_read(&icd, &words).option("includeUndefined", "true"));
        assert_eq!(actual.rows(), 256);
        assert_eq!(actual.counts["undefined_words"] as usize, 256 - (icd.lines().count() - 1));
    }
}

fn decode_altitude(icd: &str) -> Vec<Option<f64>> {
    get_values(&run_read(create_icd_read(icd, &WORDS[..1])))
}

#[test]
fn ambiguous_definitions_are_rejected() {
    let sign_column_icd = "name,label,encoding,Sign Bit,msb,lsb,range\nalt,203,BNR";
    let note_column_header = "name,label,encoding,lsb,range,unit,note\n";
    for (icd, expected_reason) in [
        (format!("{sign_column_icd},29,28,12,131072"), "msb includes the sign"),
        (format!("{sign_column_icd},28,,12,131072"), "set msb to 28"),
        ("name,label,encoding,lsb,values\ngear,270,discrete,11,0=UP|1=DOWN".into(), "Set msb"),
        ("name\tlabel\tencoding\tlsb\trange\na\t203\tbnr\t12\t131.072".into(), "or 131072"),
        ("name;label;encoding;lsb;range\na;203;bnr;12;131,072".into(), "or 131072"),
        (format!("{note_column_header}a,203,bnr,12,131,072,ft,"), "131,072 is read as two cells"),
        (format!("{note_column_header}a,203,bnr,12,131,072,ft"), "131,072 is read as two cells"),
        (
            format!("{note_column_header}a,1,bnr,12,0,5,ft,\nb,2,bnr,12,1,ft,"),
            "line 2: it has more cells",
        ),
        (format!("{note_column_header}#1 engine,203,bnr,12,1,,"), "a name or a comment"),
        ("name,label,encoding,Bus ID,Bus No.\n".into(), "two columns bus"),
    ] {
        assert_message_contains(&expect_error(create_icd_read(icd, &WORDS)), &[expected_reason]);
    }
}

#[test]
fn unambiguous_definitions_are_accepted() {
    for icd in [
        "name,label,encoding,sign,msb,lsb,range\nalt,203,bnr,29,29,12,131072",
        "name,label,encoding,sign,lsb,range\nalt,203,bnr,1,12,131072,,",
        "name;label;encoding;lsb;resolution\nalt;203;bnr;9;0,125",
        "name;label;encoding;lsb;range\nalt;203;bnr;12;131.072\nb;1;bnr;12;0,5",
        "name,label,encoding,lsb,range\n#old,203,bnr,12,65536\n# rev B, 2024-05-01, checked\n\
         alt,203,bnr,12,131072",
    ] {
        assert_eq!(decode_altitude(icd), [Some(1980.0)], "{icd}");
    }
    let icd = "name,label,encoding,lsb,values\na,203,discrete,28,0=A|3=B";
    assert_eq!(
        get_strings(&run_read(create_icd_read(icd, &[encode_word(0o203, 0, 3 << 27)])), "text"),
        [Some("B")]
    );
}

#[test]
fn suffixed_column_name_is_used_if_exact_name_is_absent() {
    let icd = "Name,Label #,Encoding,LSB,Range,Units,SDI Code\n\
               left,203,bnr,12,131072,ft,0\nright,203,bnr,12,131072,m,1";
    assert_eq!(get_strings(&run_read(create_icd_read(icd, &WORDS)), "unit"), [Some("ft")]);
    assert_eq!(decode_altitude("name,label,encoding,bit,Bus_ID\na,203,discrete,11,1"), []);
    let exact_and_loose = "name,label,encoding,lsb,range,Bus ID,bus\na,203,bnr,12,131072,left,";
    assert_eq!(decode_altitude(exact_and_loose), [Some(1980.0)]);
}
