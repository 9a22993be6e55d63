use bowyer::Error;
use bowyer::arrow::array::{
    Float64Array, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray,
};
use bowyer::testing::{Outcome, Read};
use bowyer_arinc429::Arinc429;

/// Returns a read of a file of `words` with the given ICD.
pub fn create_icd_read(icd: impl AsRef<[u8]>, words: &[u32]) -> Read {
    create_word_read(words).path("words.arinc429").side_file("icd", icd)
}

/// Returns a read of a file of little-endian `words`.
pub fn create_word_read(words: &[u32]) -> Read {
    Read::new(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

pub fn run_read(read: Read) -> Outcome {
    read.run::<Arinc429>().unwrap()
}

pub fn expect_error(read: Read) -> Error {
    read.run::<Arinc429>().unwrap_err()
}

pub fn get_strings<'a>(outcome: &'a Outcome, column: &str) -> Vec<Option<&'a str>> {
    outcome.column::<StringArray, _>(column)
}

pub fn get_values(outcome: &Outcome) -> Vec<Option<f64>> {
    get_doubles(outcome, "value")
}

pub fn get_doubles(outcome: &Outcome, column: &str) -> Vec<Option<f64>> {
    outcome.column::<Float64Array, _>(column)
}

pub fn get_words(outcome: &Outcome) -> Vec<u32> {
    outcome.column::<Int64Array, _>("word").into_iter().map(|word| word.unwrap() as u32).collect()
}

pub fn get_timestamps(outcome: &Outcome) -> Vec<Option<i64>> {
    outcome.column::<TimestampMicrosecondArray, _>("timestamp")
}

/// Asserts equal rows, bad records and counters, regardless of batch boundaries.
pub fn assert_same_outcome(actual: &Outcome, expected: &Outcome) {
    fn iter_rows(outcome: &Outcome) -> impl Iterator<Item = RecordBatch> {
        let batches = outcome.batches.iter();
        batches.flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1)))
    }
    assert_eq!(actual.rows(), expected.rows());
    for (actual, expected) in iter_rows(actual).zip(iter_rows(expected)) {
        assert_eq!(actual, expected);
    }
    assert_eq!(actual.damage, expected.damage);
    assert_eq!(actual.counts, expected.counts);
}

/// Reads the file in one range, and asserts that each of `split_sizes` has the same outcome.
pub fn run_at_split_sizes(read: Read, split_sizes: &[u64]) -> Outcome {
    let expected = run_read(read.clone());
    for &split_size in split_sizes {
        assert_same_outcome(&run_read(read.clone().split_size(split_size)), &expected);
    }
    expected
}

#[track_caller]
pub fn assert_warning_contains(outcome: &Outcome, fragments: &[&str]) {
    let is_match = |warning: &String| fragments.iter().all(|fragment| warning.contains(fragment));
    assert!(
        outcome.warnings.iter().any(is_match),
        "{fragments:?} is not in {:?}",
        outcome.warnings
    );
}

#[track_caller]
pub fn assert_message_contains(error: &Error, fragments: &[&str]) {
    for fragment in fragments {
        assert!(error.to_string().contains(fragment), "'{fragment}' is not in: {error}");
    }
}

/// Returns a word with odd parity. `bits` holds bits 29-9, already shifted to their positions.
pub fn encode_word(label: u8, ssm: u32, bits: u32) -> u32 {
    let word = u32::from(label.reverse_bits()) | ssm << 29 | bits;
    word | (word.count_ones() + 1) << 31
}

pub fn generate_words(count: usize) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(429);
    (0..count)
        .map(|_| encode_word(random.u8(..), random.u32(0..4), random.u32(0..1 << 21) << 8))
        .collect()
}
