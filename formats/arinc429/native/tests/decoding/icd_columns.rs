//! Header names, column mappings and character encodings of an ICD.

use bowyer::testing::Read;

use crate::support::{
    assert_message_contains, assert_warning_contains, create_icd_read, encode_word, expect_error,
    get_strings, get_values, run_read,
};

/// Creates a read of label 206 with 250 kt in bits 29-15.
fn create_airspeed_read(icd: impl AsRef<[u8]>, options: &[(&str, &str)]) -> Read {
    let read = create_icd_read(icd, &[encode_word(0o206, 3, 4000 << 14)]);
    options.iter().fold(read, |read, (name, value)| read.option(name, value))
}

#[test]
fn headers_with_qualifiers_change_values() {
    let icd = "name,label,SDI (9-10),encoding,lsb,range,resolution,Offset (MHz)\n\
               left,346,01,bnr,15,256,,\nright,346,10,bnr,15,256,,\nvhf,030,,bcd,11,,0.001,100";
    let words = [
        encode_word(0o346, 3, 6080 << 14 | 1 << 8),
        encode_word(0o346, 3, 1280 << 14 | 2 << 8),
        encode_word(0o030, 0, 0x21500 << 10),
    ];
    let actual = run_read(create_icd_read(icd, &words));
    assert_eq!(get_strings(&actual, "parameter"), ["left", "right", "vhf"].map(Some));
    assert_eq!(get_values(&actual), [95.0, 20.0, 121.5].map(Some));
    assert!(actual.warnings.is_empty());
}

#[test]
fn vendor_layouts_give_same_field() {
    let vendor = "Parameter Name,Label (Octal),SDI,Start Bit,Number of Bits,Parameter Type,Scale\n";
    let base = "name,label,encoding";
    let cases: [(String, &[_]); 12] = [
        (format!("{vendor}a,206,All,14,15,BNR,0.0625"), &[("icdFirstBit", "0")]),
        (format!("{vendor}a,206,All,15,15,BNR,0.0625"), &[("icdFirstBit", "1")]),
        (format!("{base},Start Bit,End Bit,range\na,206,bnr,14,28,1024"), &[("icdFirstBit", "0")]),
        (format!("{base},Sig Bits,range\na,206,bnr,14,1024"), &[]),
        (format!("{base},Number of Bits,range\na,206,bnr,15,1024"), &[]),
        (format!("{base},msb,Sig Bits,range\na,206,unsigned,28,14,1024"), &[]),
        (format!("{base},msb,lsb,Sig Bits,# Bits,range\na,206,bnr,29,15,14,15,1024"), &[]),
        (format!("{base},Bits,range\na,206,bnr,15-29,1024"), &[]),
        (format!("{base},lsb,Bits,range\na,206,bnr,15,14,1024"), &[]),
        (format!("{base},lsb,resolution,Scale\na,206,bnr,15,0.063,1/16"), &[]),
        (
            format!("{base},lsb,Range,Scale Factor,Gain\na,206,bnr,15,450,1024,high"),
            &[("icdColumns", "range=scale factor, ignore=Gain")],
        ),
        (
            "Mnemonic,Label,Type,LSB,\"Weight, kt\"\na,206,BNR,15,0.0625".into(),
            &[("icdColumns", "name=Mnemonic,resolution=Weight, kt")],
        ),
    ];
    for (icd, options) in cases {
        assert_eq!(
            get_values(&run_read(create_airspeed_read(&icd, options))),
            [Some(250.0)],
            "{icd}"
        );
    }
}

#[test]
fn ambiguous_or_contradictory_columns_are_rejected() {
    for (headers, cells, expected_reason) in [
        ("lsb,Scale Factor", "15,1024", "Add range=Scale Factor or resolution=Scale Factor"),
        ("Start Bit,range", "15,1024", "Set icdFirstBit=0"),
        ("msb,lsb,sig bits,range", "28,15,14,1024", "'sig bits': '14' contradicts the field 28-15"),
        ("lsb,Number of Bits,range", "15,14,1024", "puts the sign at bit 28"),
        ("lsb,Sig Bits,range", "11,14,1024", "puts the sign at bit 25"),
        ("Sig Bits,Number of Bits,range", "14,14,1024", "contradicts '14' in the column"),
        ("lsb,Number of Bits,range", "29,15,1024", "beyond bits 1 to 32"),
        ("lsb,Bits,range", "15,29-14,1024", "contradicts '15' in the column lsb"),
        ("lsb,Bits,range", "15,9,1024", "contradicts the field 29-15"),
        ("lsb,resolution,Scale", "15,0.0625,1024", "contradicts '0.0625'"),
        ("lsb,range,Offset (bits)", "15,1024,14", "ignore=Offset (bits)"),
        ("lsb,range,Rx SDI", "15,1024,1", "sdi=Rx SDI"),
        ("lsb,range,Source Bus", "15,1024,1", "bus_name=Source Bus"),
        ("lsb,range,Length", "15,1024,8", "bit_count=Length"),
        ("lsb,range,Offset (kt),Offset (m/s)", "15,1024,1,2", "two columns offset"),
        ("lsb,range,signed,Sign", "15,1024,true,no", "contradicts the column sign"),
    ] {
        let icd = format!("name,label,encoding,{headers}\na,206,bnr,{cells}");
        assert_message_contains(&expect_error(create_airspeed_read(icd, &[])), &[expected_reason]);
    }
}

#[test]
fn invalid_options_are_rejected() {
    let icd = "name,label,encoding,lsb,range,Label (Hex),Start Bit\na,206,bnr,15,1024,86,15";
    for (name, value, expected_reason) in [
        ("icdColumns", "Signal", "a list such as"),
        ("icdColumns", "title=Signal", "Replace 'title' with one of name, label"),
        ("icdColumns", "name=a,name=b", "the column name twice"),
        ("icdColumns", "msb=a,lsb=A", "the header 'A' twice"),
        ("icdColumns", "unit=Dimension", "lacks 'Dimension'"),
        ("icdColumns", "label=Label (Hex)", "is not octal"),
        ("icdColumns", "lsb=Start Bit", "Set icdFirstBit=0"),
        ("icdCharset", "ansi", "Option icdCharset is 'ansi'"),
        ("icdSheet", "Labels", "Remove icdSheet=Labels"),
    ] {
        let error = expect_error(create_airspeed_read(icd, &[(name, value)]));
        assert_message_contains(&error, &[expected_reason]);
    }
}

#[test]
fn signed_column_selects_or_confirms_sign() {
    let create_read = |row: &str| {
        let icd = format!("name,label,encoding,msb,lsb,resolution,signed\na,314,{row}");
        create_icd_read(icd, &[encode_word(0o314, 3, 3 << 27)])
    };
    for (row, expected) in [
        ("bnr,29,14,180/2^15,false", 270.0),
        ("bnr,29,14,180/2^15,Yes", -90.0),
        ("bcd,29,27,1,1", -6.0),
        ("bcd,29,27,1,0", 6.0),
    ] {
        assert_eq!(get_values(&run_read(create_read(row))), [Some(expected)], "{row}");
    }
    let icd = "Field Name,label,encoding,lsb,range,Field Type,msb\na,314,BNR,14,360,UINT,29";
    let read = create_icd_read(icd, &[encode_word(0o314, 3, 3 << 27)]);
    assert_eq!(get_values(&run_read(read)), [Some(270.0)]);
    for row in ["unsigned,29,14,1,true", "sign_magnitude,29,14,1,no"] {
        assert_message_contains(&expect_error(create_read(row)), &["contradicts the encoding"]);
    }
}

#[test]
fn ignored_columns_are_logged() {
    let icd = "name,label,encoding,lsb,range,Rate (Hz),Owner,note,Gain\na,206,bnr,15,1024,8,x,y,z";
    let read = create_airspeed_read(icd, &[("icdColumns", "ignore=Gain")]);
    for read in [read.clone(), read.option("listDefinitions", "true")] {
        let warnings = run_read(read).warnings;
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].starts_with("Ignoring the columns 'Rate (Hz)', 'Owner' of the ICD"));
    }
}

#[test]
fn charset_is_required_only_for_cells_that_are_used() {
    let icd = b"name,label,encoding,lsb,range,unit\r\na,206,bnr,15,\xB11024,\xB0\r\n";
    let actual = run_read(create_airspeed_read(icd, &[("icdCharset", "windows-1252")]));
    assert_eq!(
        (get_values(&actual), get_strings(&actual, "unit")),
        (vec![Some(250.0)], vec![Some("°")])
    );
    let error = expect_error(create_airspeed_read(icd, &[]));
    assert_message_contains(&error, &["line 2, column range", "column unit", "Set icdCharset"]);

    let icd = b"name,label,encoding,lsb,range,Offset (\xB0)\na,206,bnr,15,1024,1";
    assert_message_contains(&expect_error(create_airspeed_read(icd, &[])), &["Set icdCharset"]);
    let icd = b"name,label,encoding,lsb,range,R\xE9f\na,206,bnr,15,1024,\xE9";
    assert_eq!(get_values(&run_read(create_airspeed_read(icd, &[]))), [Some(250.0)]);
}

#[test]
fn definitions_under_another_header_are_rejected() {
    let table = "name,label,encoding,lsb,range,note\na,206,bnr,15,1024,\n";
    for header in [
        "name,label,encoding,lsb,resolution,note",
        "name,label,encoding,lsb,range,SDI",
        "name,label,encoding,lsb,range,note,offset",
        "label,name,encoding,lsb,range,note",
        "#,name,label,encoding,lsb,range",
    ] {
        let error = expect_error(create_airspeed_read(format!("{table}{header}\n"), &[]));
        assert_message_contains(&error, &["header on line 3 has other columns", "on line 1"]);
    }
    for above in [
        "Label,Description,Format,LSB\n203,alt,BNR,12",
        "Label,Name,Bit\n270,gear,11",
        "alt,203,bnr,12,131072",
    ] {
        let error = expect_error(create_airspeed_read(format!("{above}\n{table}"), &[]));
        assert_message_contains(&error, &["label table on line 1"]);
    }
    let icd = format!("Revision,2\n# b,1,bnr\n{table}Parameter,LABEL,Type,LSB,Range,Note,\n");
    assert_eq!(get_values(&run_read(create_airspeed_read(icd, &[]))), [Some(250.0)]);
}

#[test]
fn other_names_of_sdi_offset_and_signed_are_not_notes() {
    let create_read = |header: &str, cell: &str, options: &[_]| {
        let icd = format!("name,label,encoding,lsb,range,{header}\na,206,bnr,15,1024,{cell}");
        create_airspeed_read(icd, options)
    };
    for header in
        ["Source/Destination Identifier", "Source Dest ID", "Src/Dest", "S/D", "Bits 9-10"]
    {
        let row_counts = ["00", "01"].map(|sdi| run_read(create_read(header, sdi, &[])).rows());
        assert_eq!(row_counts, [1, 0], "{header}");
    }
    for header in ["Intercept", "Offs"] {
        assert_eq!(get_values(&run_read(create_read(header, "100", &[]))), [Some(350.0)]);
    }
    for (header, column) in [
        ("2's Complement", "signed"),
        ("Src Dst Code", "sdi"),
        ("Bit 9/10", "sdi"),
        ("Y Intercept", "offset"),
        ("Constant", "offset"),
    ] {
        let error = expect_error(create_read(header, "1", &[]));
        assert_message_contains(&error, &[&format!("Add {column}={header} to icdColumns")]);
    }
    let read = create_read("2's Complement", "Y", &[("icdColumns", "signed=2's Complement")]);
    assert_eq!(get_values(&run_read(read)), [Some(250.0)]);
}

#[test]
fn units_row_and_section_headings_are_skipped() {
    let create_read = |row: &str| {
        let icd = format!("Name,Label,Format,LSB,Range\n{row}\na,206,BNR,15,1024");
        create_airspeed_read(icd, &[])
    };
    for row in [",(octal),,(bit),", ",octal,,,kt", "AIR DATA,,,,", ",AIR DATA"] {
        assert_eq!(get_values(&run_read(create_read(row))), [Some(250.0)], "{row}");
    }
    assert_warning_contains(&run_read(create_read("AIR DATA")), &["lines 2 ", "section headings"]);
    for row in [",(hex),,,", ",,,(deg),", ",203,,,", "b,203,,,", "b;203;BNR;12;1"] {
        assert_message_contains(&expect_error(create_read(row)), &["line 2, column"]);
    }
}

#[test]
fn error_for_missing_column_names_ignored_headers() {
    let read = create_airspeed_read("name,label,encoding,lsb,Res.\na,030,BCD,11,0.001", &[]);
    assert_message_contains(&expect_error(read), &["no such column", "'Res.'", "icdColumns"]);
}
