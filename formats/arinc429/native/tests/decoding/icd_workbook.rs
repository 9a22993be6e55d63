//! ICDs in .xlsx workbooks. The wheel's tests read workbooks that openpyxl writes.

use std::io::{Cursor, Write};

use bowyer::testing::Read;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{
    assert_message_contains, create_icd_read, encode_word, expect_error, get_strings, get_values,
    run_read,
};

const HEADER: &str = "name|label|encoding|lsb|resolution";

/// Style 1 is a date, and style 2 a percentage.
const STYLES: &str = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/>
    <xf numFmtId="10"/></cellXfs></styleSheet>"#;

/// Returns the XML of a sheet. `|` separates cells, which are numbers, XML or text. A leading
/// apostrophe forces text.
fn format_sheet(rows: &[&str], merged_regions: &[&str]) -> String {
    let format_cell = |text: &str| match text {
        "" => "<c/>".to_owned(),
        _ if text.starts_with('<') => text.to_owned(),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{}</t></is></c>"#, text.trim_start_matches('\'')),
    };
    let format_row =
        |row: &&str| format!("<row>{}</row>", String::from_iter(row.split('|').map(format_cell)));
    let rows: String = rows.iter().map(format_row).collect();
    let regions: String =
        merged_regions.iter().map(|r| format!(r#"<mergeCell ref="{r}"/>"#)).collect();
    format!(
        "<worksheet><sheetData>{rows}</sheetData><mergeCells>{regions}</mergeCells></worksheet>"
    )
}

/// Returns a read of labels 010 and 203, each with 1000 in bits 29-11. The sheets are named `s0`,
/// `s1` and so on.
fn create_workbook_read(sheets: &[String]) -> Read {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add_entry = |name: &str, content: &str| {
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    };
    let format_link = |id: &str, kind: &str, target: &str| {
        let prefix = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="{id}" Type="{prefix}/{kind}" Target="{target}"/>"#)
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (index, sheet) in sheets.iter().enumerate() {
        let (id, path) = (format!("s{index}"), format!("worksheets/{index}.xml"));
        list += &format!(r#"<sheet name="{id}" r:id="{id}"/>"#);
        links += &format_link(&id, "worksheet", &path);
        add_entry(&format!("xl/{path}"), sheet);
    }
    let root_link = format_link("root", "officeDocument", "xl/workbook.xml");
    add_entry("_rels/.rels", &format!("<Relationships>{root_link}</Relationships>"));
    add_entry("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add_entry("xl/workbook.xml", &format!("<workbook><sheets>{list}</sheets></workbook>"));
    add_entry("xl/styles.xml", STYLES);
    let words = [0o010, 0o203].map(|label| encode_word(label, 3, 1000 << 10));
    create_icd_read(zip.finish().unwrap().into_inner(), &words)
}

#[test]
fn typed_cells_have_their_stored_values() {
    let rows = [
        HEADER,
        "number|10|bnr|11|4.096",
        "text|'010|bnr|'11|'0,5",
        "formula|203|bnr|11|<c><f>1/16</f><v>6.25E-2</v></c>|<c t=\"e\"><v>#REF!</v></c>",
    ];
    let actual = run_read(create_workbook_read(&[format_sheet(&rows, &[])]));
    assert_eq!(get_values(&actual), [4096.0, 500.0, 62.5].map(Some));
}

#[test]
fn cells_that_lost_their_typed_value_are_rejected() {
    for (cell, expected_reason) in [
        (r#"<c s="1"><v>46038</v></c>"#, "is stored as a date"),
        (r#"<c s="2"><v>0.001</v></c>"#, "is formatted as a percentage"),
        (r#"<c t="e"><f>A0</f><v>#REF!</v></c>"#, "is a formula error"),
        ("<c><f>1/16</f><v/></c>", "is a formula with no stored value"),
        ("'4.096", "Write 4.0960 or 4096"),
    ] {
        let sheet = format_sheet(&["Title", HEADER, &format!("a|10|bnr|11|{cell}")], &[]);
        assert_message_contains(
            &expect_error(create_workbook_read(&[sheet])),
            &["in the sheet 's0'", "line 3, column resolution", expected_reason],
        );
    }
}

#[test]
fn merged_cells_apply_to_each_row() {
    let rows = [
        "Air data computer",
        "Name|Label|Type|Bits||Scale|Offset",
        "|||MSB|LSB||(ft)",
        "Altitudes",
        "low|203|unsigned|14|11|1|100",
        "high|||29|15|16|",
    ];
    let regions = ["A1:G1", "A2:A3", "B2:B3", "C2:C3", "D2:E2", "A4:G4", "B5:B6", "C5:C6"];
    let actual = run_read(create_workbook_read(&[format_sheet(&rows, &regions)]));
    assert_eq!(get_strings(&actual, "parameter"), ["low", "high"].map(Some));
    assert_eq!(get_values(&actual), [108.0, 992.0].map(Some));
}

#[test]
fn sheet_must_be_selected_only_if_several_have_definitions() {
    let sheets =
        [&["Revision history"][..], &[HEADER, "a|10|bnr|11|1"], &[HEADER, "b|10|bnr|11|2"]];
    let sheets = sheets.map(|rows| format_sheet(rows, &[]));
    assert_eq!(get_values(&run_read(create_workbook_read(&sheets[..2]))), [Some(1000.0)]);

    let read = create_workbook_read(&sheets);
    assert_eq!(get_values(&run_read(read.clone().option("icdSheet", "S2"))), [Some(2000.0)]);
    assert_message_contains(&expect_error(read.clone()), &["'s1', 's2'", "icdSheet"]);
    for (name, expected_reason) in [("s0", "no header"), ("s3", "one of 's0', 's1', 's2'")] {
        let error = expect_error(read.clone().option("icdSheet", name));
        assert_message_contains(&error, &[expected_reason]);
    }
}

#[test]
fn second_table_or_incomplete_sheet_is_not_ignored() {
    let rows = [HEADER, "a|10|bnr|11|1", "", "name|label|encoding|lsb|range", "b|203|bnr|11|1"];
    let error = expect_error(create_workbook_read(&[format_sheet(&rows, &[])]));
    assert_message_contains(&error, &["header on line 4 has other columns"]);

    let sheets = [&rows[..2], &["Label|Parameter Name|Bit", "270|gear|11"]];
    let read = create_workbook_read(&sheets.map(|rows| format_sheet(rows, &[])));
    assert_message_contains(&expect_error(read.clone()), &["'s0'", "'s1'", "icdSheet"]);
    assert_eq!(get_values(&run_read(read.option("icdSheet", "s0"))), [Some(1000.0)]);
}

#[test]
fn oversized_or_unreadable_workbook_is_rejected() {
    let distant_cells: Vec<_> =
        (1..200).map(|row| format!(r#"<c r="XFD{row}"><v>1</v></c>"#)).collect();
    for (sheet, expected_reason) in [
        (" ".repeat(65 << 20), "more than 64 MiB"),
        (format_sheet(&["1"], &["A1:XFD1048576"]), "more than 2000000 cells"),
        (format_sheet(&[&"x".repeat(1 << 20)], &["A1:A100"]), "64 MiB of text"),
        (format_sheet(&[&distant_cells.join("|")], &[]), "more than 2000000 cells"),
        ("<worksheet><sheetData><row>".to_owned(), "cannot read the sheet 's0'"),
    ] {
        assert_message_contains(&expect_error(create_workbook_read(&[sheet])), &[expected_reason]);
    }
    for icd in [&b"PK\x03\x04truncated"[..], b"\xD0\xCF\x11\xE0"] {
        assert_message_contains(&expect_error(create_icd_read(icd, &[0])), &["Save it as .xlsx"]);
    }
}
