//! Logs that are corrupt or have appended data. `ci/ulog` compares the values with pyulog's.

use bowyer::arrow::array::{Int16Array, StringArray};
use bowyer::testing::{Outcome, Read};
use bowyer::{DamageKind, Error, Sequential};
use bowyer_ulog::Decoder;

const SAMPLE: &[u8] = include_bytes!("../../samples/synthetic.ulg");
const CYCLE_COUNT: usize = 200;
/// The length of an `esc_status` message, which ends each cycle.
const ESC_LEN: usize = 39;
const CYCLE_LEN: usize = 42 + 3 * 53 + ESC_LEN;
/// The offset of the `esc_status` message in the cycle before the last.
const ESC_OFFSET: usize = SAMPLE.len() - CYCLE_LEN - ESC_LEN;

fn read_esc_status(log: &[u8]) -> Outcome {
    Read::new(log).option("table", "esc_status").run::<Sequential<Decoder>>().unwrap()
}

#[test]
fn rebuilds_arrays_and_nested_messages() {
    let read = Read::new(SAMPLE).option("listTables", "true").run::<Sequential<Decoder>>().unwrap();
    assert_eq!(
        read.column::<StringArray, _>("schema")[2].unwrap(),
        "timestamp DECIMAL(20,0),energy BIGINT,counter INT,armed BOOLEAN,tag ARRAY<TINYINT>,\
         esc ARRAY<STRUCT<rpm: SMALLINT, temperature: TINYINT>>,\
         mean STRUCT<rpm: SMALLINT, temperature: TINYINT>,multi_id SMALLINT"
    );
}

#[test]
fn the_instances_of_a_topic_share_a_table() {
    let expected: Vec<_> = (0..CYCLE_COUNT).map(|index| Some(index as i16 % 2)).collect();
    assert_eq!(read_esc_status(SAMPLE).column::<Int16Array, _>("multi_id"), expected);
}

#[test]
fn a_rejected_message_is_one_bad_record() {
    let mut log = SAMPLE.to_vec();
    log[ESC_OFFSET + 3] = 99;
    let read = read_esc_status(&log);
    assert_eq!((read.rows(), read.damage.len()), (CYCLE_COUNT - 1, 1));
    assert_eq!((read.damage[0].offset, read.damage[0].length), (ESC_OFFSET as u64, ESC_LEN as u64));
    assert!(read.damage[0].reason.contains("unregistered msg_id: 99"));
}

#[test]
fn a_truncated_or_zero_filled_tail_is_one_bad_record() {
    for tail in [&SAMPLE[ESC_OFFSET..][..9], &[0; 5000]] {
        let read = read_esc_status(&[&SAMPLE[..ESC_OFFSET], tail].concat());
        assert_eq!((read.rows(), read.damage.len()), (CYCLE_COUNT - 2, 1));
        assert_eq!(read.damage[0].kind, DamageKind::BadRecord);
    }
}

#[test]
fn appended_data_may_start_inside_a_message() {
    for cut_len in 1..ESC_LEN {
        let end = ESC_OFFSET + cut_len;
        let mut log = [&SAMPLE[..end], &SAMPLE[ESC_OFFSET + ESC_LEN..]].concat();
        log[27] = 1;
        log[35..43].copy_from_slice(&(end as u64).to_le_bytes());
        let read = read_esc_status(&log);
        assert_eq!((read.rows(), read.damage.len()), (CYCLE_COUNT - 1, 0));
    }
}

#[test]
fn another_format_is_a_bad_file() {
    let read = Read::new([7; 100]).option("table", "esc_status").run::<Sequential<Decoder>>();
    assert!(
        matches!(read, Err(Error::BadFile(reason)) if reason.contains("header does not match"))
    );
}
