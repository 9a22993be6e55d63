//! The oracle that the fuzz targets share.

use arbitrary::Arbitrary;
use arrow_array::RecordBatch;
use bowyer::testing::{Outcome, Read};
use bowyer::{Error, Format};

/// More splits add no coverage, and each costs a backward search.
const MAX_SPLIT_COUNT: usize = 12;

/// The split size and the batch size of a read.
#[derive(Arbitrary, Debug)]
pub struct Partitioning {
    split_size: u16,
    batch_size: u8,
}

impl Partitioning {
    /// Asserts that `read`, of a file of `file_len` bytes, returns the same rows, bad records and
    /// counters with and without this partitioning.
    pub fn assert_matches_unsplit_read<F: Format>(&self, read: Read, file_len: usize) {
        let split_size =
            1 + file_len / MAX_SPLIT_COUNT + usize::from(self.split_size) % file_len.max(1);
        let split_read =
            read.clone().split_size(split_size as u64).batch_size(1 + usize::from(self.batch_size));
        match (read.run::<F>(), split_read.run::<F>()) {
            (Ok(mut expected), Ok(mut actual)) => {
                // A gap between two splits is not counted.
                for outcome in [&mut expected, &mut actual] {
                    outcome.counts.remove("missing_packets");
                }
                assert_eq!(expected.damage, actual.damage, "split_size={split_size}");
                assert_eq!(expected.counts, actual.counts, "split_size={split_size}");
                let are_rows_equal = iter_rows(&expected).eq(iter_rows(&actual));
                assert!(are_rows_equal, "rows differ with split_size={split_size}");
            }
            // If the framing is ambiguous, the contract is an error instead of wrong rows.
            (Ok(_), Err(Error::SplitMismatch { .. })) | (Err(_), Err(_)) => {}
            (expected, actual) => {
                panic!("unsplit: {expected:?}\nsplit_size={split_size}: {actual:?}")
            }
        }
    }
}

fn iter_rows(outcome: &Outcome) -> impl Iterator<Item = RecordBatch> {
    outcome.batches.iter().flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1)))
}
