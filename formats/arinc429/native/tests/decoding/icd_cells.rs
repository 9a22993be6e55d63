//! The forms of an ICD's cells, and the defaults that would give wrong values.

use bowyer::testing::Read;

use crate::support::{
    assert_message_contains, assert_warning_contains, create_icd_read, encode_word, expect_error,
    get_strings, get_values, run_read,
};

/// Creates a read of one word whose bits 29-11 are `data`. `row` starts with the encoding.
fn create_row_read(row: &str, ssm: u32, data: u32) -> Read {
    let icd = format!("name,label,encoding,msb,lsb,range,resolution,unit,values,stride\na,1,{row}");
    create_icd_read(icd, &[encode_word(1, ssm, data << 10)])
}

#[test]
fn scale_accepts_intervals_fractions_and_powers() {
    for (range, resolution) in [
        ("-1024 to 1024", ""),
        ("−1024 .. +1024", "N/A"),
        ("-1024/1024", "-"),
        ("-1024 - 1024", "1/16"),
        ("+/-1024 kt", ""),
        ("2^10", ""),
        ("-1024 to 1023.94", ""),
        ("1023.94", "0.0625"),
        ("1023.9375", "1/16"),
        ("±1023.9", "0.063"),
        ("N/A", "1 / 16"),
        ("", "1024/2^14"),
        ("", "2^-4"),
        ("30 to 450", "0.0625"),
        ("-40/85", "0.0625 kt"),
    ] {
        let read = create_row_read(&format!("BNR,,15,{range},{resolution},kt"), 3, 4000 << 4);
        assert_eq!(get_values(&run_read(read)), [Some(250.0)], "{range} {resolution}");
    }
}

#[test]
fn rows_that_would_give_plausible_wrong_values_are_rejected() {
    for (row, expected_reason) in [
        ("discrete,,11", "Set msb or bit_count"),
        ("unsigned,,15,1024", "column msb: the cell is empty"),
        ("unsigned,29,15,-180 to 180", "gives operating limits"),
        ("bnr,,15,30 to 450", "gives operating limits"),
        ("bnr,,15,-40/85", "gives operating limits"),
        ("bnr,,15,-2 to 1", "gives operating limits"),
        ("bnr,,12,100000,1", "set it to the full scale, 131072."),
        ("bnr,,12,130000,1", "set it to the full scale, 131072."),
        ("bnr,,12,±99999,1.0", "set it to the full scale, 131072."),
        ("bnr,,15,8000,0.5", "set it to the full scale, 8192."),
        ("bnr,,15,180°,,rad", "is not a number"),
        ("discrete,11,11,,,,0: UP 1: DOWN", "needs a | or ;"),
        ("bnr,,18,30,0.016", "set it to the full scale, 32."),
        (
            "bnr,,9,,0.000172",
            "Write 180/2^20, or set range. If the number is exact, write 172/1000000",
        ),
        ("bnr,,9,,0.00017200", "Write 180/2^20"),
        ("bnr,,9,,0.000171", "Write 180/2^20"),
        ("bnr,,9,,1.71661E-04", "Write 180/2^20"),
        ("bnr,,9,0 to 90,0.000172", "Write 180/2^20"),
        ("unsigned,,9,,0.35", "write 35/100"),
        ("sign_magnitude,,9,,-0.063", "Write -1/2^4"),
        ("bnr,,9,,1 1/2", "is not a number"),
        ("bnr,,9,,1/0", "is not a number"),
        ("bnr,,9,,16-Jan", "is not a number"),
        ("iso5,25,11", "set stride to 7 or 8"),
        ("bnr,,9,,1,,,8", "applies only to iso5"),
    ] {
        assert_message_contains(&expect_error(create_row_read(row, 3, 0)), &[expected_reason]);
    }
}

#[test]
fn literal_resolutions_are_accepted() {
    for (row, expected) in [
        ("bnr,,11,,35/100", 0.35),
        ("bnr,,11,,0.001", 0.001),
        ("bnr,,11,,0.001000", 0.001),
        ("bnr,,11,,0.015", 0.015),
        ("bnr,,11,,0.25", 0.25),
        ("bnr,,11,,0.043945313", 0.043945313),
        ("bcd,,11,,0.35,,,,", 0.35),
        ("unsigned,,11,524288,1", 1.0),
        ("unsigned,18,11,255,1", 1.0),
        ("bnr,25,11,163.83,0.01", 0.01),
        ("bnr,26,11,1000,0.0305", 1000.0 / 32768.0),
        ("bnr,25,11,±180°,,deg", 180.0 / 16384.0),
        ("bnr,25,11,-180° to 180°", 180.0 / 16384.0),
        ("bnr,25,11,-180 to 179.989", 180.0 / 16384.0),
        ("Bool,11,11", 1.0),
    ] {
        let read = create_row_read(row.trim_end_matches(','), 0, 1);
        let actual = run_read(read.option("keepInvalidValues", "true"));
        assert_eq!(get_values(&actual), [Some(expected)], "{row}");
    }
}

#[test]
fn single_bit_or_bit_count_bounds_discrete() {
    for (headers, cells, expected) in [
        ("Bit", "11", 1.0),
        ("Bit(s)", "12", 0.0),
        ("Bit(s)", "13-11", 5.0),
        ("lsb,Number of Bits", "11,1", 1.0),
        ("lsb,Sig Bits", "12,2", 2.0),
    ] {
        let icd = format!("name,label,sdi,encoding,{headers}\na,1,XX,DIS,{cells}");
        let actual = run_read(create_icd_read(icd, &[encode_word(1, 0, 0b1101 << 10)]));
        assert_eq!(get_values(&actual), [Some(expected)], "{headers} {cells}");
    }
}

#[test]
fn states_accept_several_separators() {
    for (states, expected) in [
        ("0=UP;1=DOWN", "DOWN"),
        ("0: UP; 1: DOWN", "DOWN"),
        ("0=UP|1=DOWN: locked", "DOWN: locked"),
        ("0 = UP, 1 = DOWN", "DOWN"),
        ("0=UP\r\n1=DOWN; locked", "DOWN; locked"),
        ("0=UP; 1=DOWN, locked", "DOWN, locked"),
        ("0=UP|1=DOWN; locked", "DOWN; locked"),
        ("1=DOWN; locked", "DOWN; locked"),
    ] {
        let actual =
            run_read(create_row_read(&format!("ENUM,11,11,N/A,N/A,N/A,\"{states}\""), 0, 1));
        assert_eq!(get_strings(&actual, "text"), [Some(expected)]);
        assert_eq!(get_strings(&actual, "unit"), [None]);
    }
}

#[test]
fn stride_skips_bit_between_characters() {
    let data = u32::from(b'X') | 1 << 7 | u32::from(b'Y') << 8 | 1 << 15;
    for row in ["ASCII,25,11,,,,,8", "iso5,26,11,,,,,8"] {
        assert_eq!(get_strings(&run_read(create_row_read(row, 0, data)), "text"), [Some("XY")]);
    }
}

#[test]
fn sign_in_bit_28_is_logged() {
    let actual = run_read(create_row_read("bnr,28,15,1024", 3, 4000 << 4));
    assert_eq!(get_values(&actual), [Some(500.0)]);
    assert_warning_contains(&actual, &["bit 28 as the sign of 'a'", "set msb to 29"]);
    for row in ["bnr,29,15,1024", "unsigned,28,15,1024"] {
        assert!(run_read(create_row_read(row, 3, 0)).warnings.is_empty());
    }
}
