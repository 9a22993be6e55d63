//! Compares each encoding with a reference formula, and tests the statuses.

use bowyer::testing::Outcome;

use crate::support::{create_icd_read, encode_word, get_strings, get_values, run_read};

const HEADER: &str = "name,label,encoding,msb,lsb,range,resolution,offset,values,ssm\n";

fn decode_words(row: &str, words: &[u32]) -> Outcome {
    run_read(create_icd_read(format!("{HEADER}x,0,{row}"), words).option("checkParity", "false"))
}

/// For every bit range from bit 9 up, decodes boundary and random values with the ICD row that
/// `row(msb, lsb)` returns. Calls `check` with each field as binary text and its decoded value. The
/// bits outside the field are random.
fn check_every_bit_range(row: impl Fn(u32, u32) -> String, check: impl Fn(&str, Option<f64>)) {
    let mut random = fastrand::Rng::with_seed(7);
    for (msb, lsb) in (9..=32).flat_map(|lsb| (lsb + 1..=32).map(move |msb| (msb, lsb))) {
        let field_mask = u32::MAX >> (31 - (msb - lsb));
        let mut fields = vec![
            0,
            1,
            field_mask / 2,
            field_mask / 2 + 1,
            field_mask - 1,
            field_mask,
            0x9999_9999 & field_mask,
        ];
        fields.extend((0..20).map(|i| random.u32(..) & field_mask & [!0, 0x7777_7777][i % 2]));
        let other_bits = !(field_mask << (lsb - 1)) & !255;
        let words: Vec<_> =
            fields.iter().map(|f| f << (lsb - 1) | random.u32(..) & other_bits).collect();
        let icd = format!("{HEADER}x,0,{},,none", row(msb, lsb));
        let actual =
            get_values(&run_read(create_icd_read(icd, &words).option("keepInvalidValues", "true")));
        assert_eq!(actual.len(), words.len());
        for (word, value) in words.iter().zip(actual) {
            check(&format!("{word:032b}")[32 - msb as usize..=32 - lsb as usize], value);
        }
    }
}

fn parse_binary_fraction(bits: &str) -> f64 {
    bits.chars().zip(1..).filter(|&(bit, _)| bit == '1').map(|(_, i)| 0.5f64.powi(i)).sum()
}

#[test]
fn bnr_sign_bit_has_weight_of_negative_range() {
    check_every_bit_range(
        |msb, lsb| format!("bnr,{msb},{lsb},180,,"),
        |bits, value| {
            let sign = if bits.starts_with('1') { -180.0 } else { 0.0 };
            assert_eq!(value, Some(sign + 180.0 * parse_binary_fraction(&bits[1..])), "{bits}");
        },
    );
}

#[test]
fn unsigned_scales_all_bits_to_range() {
    check_every_bit_range(
        |msb, lsb| format!("unsigned,{msb},{lsb},360,,-40.5"),
        |bits, value| assert_eq!(value, Some(360.0 * parse_binary_fraction(bits) - 40.5), "{bits}"),
    );
}

#[test]
fn sign_magnitude_is_symmetric() {
    check_every_bit_range(
        |msb, lsb| format!("sign_magnitude,{msb},{lsb},180,,"),
        |bits, value| {
            let sign = if bits.starts_with('1') { -1.0 } else { 1.0 };
            assert_eq!(value, Some(sign * 180.0 * parse_binary_fraction(&bits[1..])), "{bits}");
        },
    );
}

#[test]
fn bcd_equals_hex_digits_parsed_as_decimal() {
    check_every_bit_range(
        |msb, lsb| format!("bcd,{msb},{lsb},3999.9,0.1,"),
        |bits, value| {
            let digits = format!("{:X}", u32::from_str_radix(bits, 2).unwrap());
            let decimal = digits.parse::<u32>().ok().map(|n| format!("{n}e-1").parse().unwrap());
            assert_eq!(value, decimal, "{digits}");
        },
    );
}

#[test]
fn discrete_equals_raw_field() {
    check_every_bit_range(
        |msb, lsb| format!("discrete,{msb},{lsb},,,"),
        |bits, value| assert_eq!(value, Some(u32::from_str_radix(bits, 2).unwrap().into())),
    );
}

#[test]
fn field_can_span_all_32_bits() {
    assert_eq!(get_values(&decode_words("bnr,32,1,,1,,,none", &[1 << 31])), [Some(-2147483648.0)]);
    assert_eq!(
        get_values(&decode_words("unsigned,32,1,,1,,,none", &[1 << 31])),
        [Some(2147483648.0)]
    );
}

fn encode_bcd(number: u32) -> u32 {
    u32::from_str_radix(&number.to_string(), 16).unwrap()
}

#[test]
fn time_encodings_decode_valid_times_and_reject_invalid_ones() {
    let times = |step| (0..86_400u32).step_by(step).map(|s| (s, s / 3600, s / 60 % 60, s % 60));
    let check = |encoding: &str, step, bits: fn(u32, u32, u32) -> u32, invalid_fields: &[u32]| {
        let words: Vec<_> =
            times(step).map(|(_, h, m, s)| encode_word(0, 3, bits(h, m, s))).collect();
        let actual = decode_words(encoding, &words);
        let rows = get_values(&actual).into_iter().zip(get_strings(&actual, "text"));
        assert_eq!(rows.len(), words.len());
        for ((seconds, h, m, s), row) in times(step).zip(rows) {
            assert_eq!(row, (Some(seconds.into()), Some(&*format!("{h:02}:{m:02}:{s:02}"))));
        }
        for &bits in invalid_fields {
            let actual = decode_words(encoding, &[encode_word(0, 3, bits)]);
            assert_eq!(get_strings(&actual, "status"), [Some("invalid_digit")]);
            assert_eq!(
                (get_values(&actual), get_strings(&actual, "text")),
                (vec![None], vec![None])
            );
        }
    };
    let bcd = |h, m, s| encode_bcd(h * 1000 + m * 10 + s / 6) << 10;
    check("bcd_time", 6, bcd, &[0x24000 << 10, 0x00600 << 10, 0x0000A << 10]);
    check("binary_time", 1, |h, m, s| h << 23 | m << 17 | s << 11, &[24 << 23, 60 << 17, 60 << 11]);
}

#[test]
fn bcd_date_decodes_valid_dates_to_iso_text() {
    for (day, month, year, expected) in [
        (9, 12, 11, Some("2011-12-09")),
        (29, 2, 24, Some("2024-02-29")),
        (31, 12, 69, Some("2069-12-31")),
        (1, 1, 70, Some("1970-01-01")),
        (29, 2, 23, None),
        (0, 1, 11, None),
        (1, 13, 11, None),
    ] {
        let bits = encode_bcd(day) << 23 | encode_bcd(month) << 18 | encode_bcd(year) << 10;
        let actual = decode_words("bcd_date", &[encode_word(0, 0, bits)]);
        assert_eq!(
            (get_strings(&actual, "text"), get_values(&actual)),
            (vec![expected], vec![None])
        );
    }
}

#[test]
fn bcd_position_decodes_degrees_and_minutes_with_ssm_sign() {
    for degrees in 0..=199 {
        for (tenths, ssm, sign) in [(0, 0, 1.0), (599, 3, -1.0), (258, 0, 1.0), (600, 0, 1.0)] {
            let actual = decode_words(
                "bcd_position",
                &[encode_word(0, ssm, encode_bcd(degrees * 1000 + tenths) << 8)],
            );
            let magnitude = f64::from(degrees) + f64::from(tenths) / 10.0 / 60.0;
            let is_close =
                get_values(&actual)[0].map(|value| (value - sign * magnitude).abs() < 1e-12);
            assert_eq!(
                is_close,
                (tenths < 600 && magnitude <= 180.0).then_some(true),
                "{degrees} {tenths}"
            );
        }
    }
}

#[test]
fn iso5_starts_at_lowest_bits_and_strips_padding() {
    let pack = |text: &[u8; 3]| text.iter().rev().fold(0, |bits, &c| bits << 7 | u32::from(c)) << 8;
    let actual = decode_words(
        "iso5,29,9",
        &[b"KJF", b"K\0\0", b"\0\0\0"].map(|t| encode_word(0, 0, pack(t))),
    );
    assert_eq!(get_strings(&actual, "text"), ["KJF", "K", ""].map(Some));
    assert_eq!(get_values(&actual), [None; 3]);
}

#[test]
fn states_accept_numbers_or_bit_patterns() {
    for names in ["0=OFF|2=ON", "00 = OFF | 10 = ON |"] {
        let actual = decode_words(
            &format!("discrete,12,11,,,,{names}"),
            &[0, 1, 2].map(|s| encode_word(0, 0, s << 10)),
        );
        assert_eq!(get_strings(&actual, "text"), [Some("OFF"), None, Some("ON")]);
        assert_eq!(get_values(&actual), [0.0, 1.0, 2.0].map(Some));
    }
}

#[test]
fn ssm_table_determines_status_and_nulls_invalid_values() {
    let (positive, negative, failure) =
        (("normal", Some(1.0)), ("normal", Some(-1.0)), ("failure_warning", None));
    for (row, for_ssm_0, for_ssm_3) in [
        ("bnr,29,11,,1", failure, positive),
        ("unsigned,29,11,,1", failure, positive),
        ("sign_magnitude,29,11,,1", failure, positive),
        ("bcd,29,11,,1", positive, negative),
        ("discrete,11,11", positive, failure),
        ("unsigned,29,11,,1,,,bcd", positive, negative),
        ("bcd,29,11,,1,,,bnr", failure, positive),
        ("bcd,29,11,,1,,,no_sign", positive, positive),
    ] {
        let actual = decode_words(row, &[0, 1, 2, 3].map(|ssm| encode_word(0, ssm, 1 << 10)));
        let expected =
            [for_ssm_0, ("no_computed_data", None), ("functional_test", None), for_ssm_3];
        assert_eq!(
            get_strings(&actual, "status"),
            expected.map(|(status, _)| Some(status)),
            "{row}"
        );
        assert_eq!(get_values(&actual), expected.map(|(_, value)| value), "{row}");
    }
}

#[test]
fn binary_time_with_ssm_0_is_failure_warning() {
    let words = [0, 3].map(|ssm| encode_word(0, ssm, 10 << 23));
    let actual = decode_words("binary_time", &words);
    assert_eq!(get_strings(&actual, "status"), ["failure_warning", "normal"].map(Some));
    assert_eq!(get_values(&actual), [None, Some(36_000.0)]);
    assert_eq!(get_values(&decode_words("binary_time,,,,,,,no_sign", &words)), [Some(36_000.0); 2]);
}

#[test]
fn keep_invalid_values_returns_values_of_any_status() {
    let words = [encode_word(0, 0, 1 << 10) ^ 1 << 31, encode_word(0, 3, 1 << 10)];
    let read = create_icd_read(format!("{HEADER}x,0,discrete,11,11,,,,1=ON"), &words);
    let (default_outcome, kept_outcome) =
        (run_read(read.clone()), run_read(read.option("keepInvalidValues", "true")));
    assert_eq!(
        (get_values(&default_outcome), get_strings(&default_outcome, "text")),
        (vec![None; 2], vec![None; 2])
    );
    assert_eq!(
        (get_values(&kept_outcome), get_strings(&kept_outcome, "text")),
        (vec![Some(1.0); 2], vec![Some("ON"); 2])
    );
    assert_eq!(get_strings(&kept_outcome, "status"), ["parity_error", "failure_warning"].map(Some));
}
