//! Reads the synthetic example flight with its ICD.

use bowyer::Filter;
use bowyer::testing::Read;

use crate::support::{assert_same_outcome, get_strings, get_values, run_read};

fn create_flight_read() -> Read {
    Read::new(include_bytes!("../../../../../examples/flight.c10"))
        .side_file("icd", include_bytes!("../../../../../examples/icd.csv"))
}

#[test]
fn rows_are_independent_of_split_size_and_batch_size() {
    let baseline = run_read(create_flight_read());
    assert!(baseline.rows() > 100_000);
    assert_same_outcome(
        &run_read(create_flight_read().split_size(200_001).batch_size(100)),
        &baseline,
    );
}

#[test]
fn projection_does_not_change_column_values() {
    let baseline = run_read(create_flight_read());
    for column in ["parameter", "text", "unit", "status", "label", "bus_name"] {
        assert_eq!(
            get_strings(&run_read(create_flight_read().columns(&[column])), column),
            get_strings(&baseline, column)
        );
    }
    assert_eq!(
        get_values(&run_read(create_flight_read().columns(&["value"]))),
        get_values(&baseline)
    );
    assert_eq!(run_read(create_flight_read().columns(&[])).rows(), baseline.rows());
}

#[test]
fn parameter_filter_drops_other_parameters_of_same_word() {
    let baseline = run_read(create_flight_read());
    let names_and_texts =
        get_strings(&baseline, "parameter").into_iter().zip(get_strings(&baseline, "text"));
    let phases =
        names_and_texts.filter(|(name, _)| *name == Some("flight_phase")).map(|(_, text)| text);

    let filter = Filter::Strings { values: vec!["flight_phase".into()], negated: false };
    let filtered = run_read(create_flight_read().filter("parameter", filter));
    let mut texts = get_strings(&filtered, "text");
    assert_eq!(texts, phases.collect::<Vec<_>>());
    assert_eq!(filtered.counts["undefined_words"], 0, "other labels are dropped before matching");
    texts.retain(Option::is_some);
    texts.dedup();
    assert_eq!(texts, ["TAXI", "CLIMB", "CRUISE", "DESCENT", "TAXI"].map(Some));
}
