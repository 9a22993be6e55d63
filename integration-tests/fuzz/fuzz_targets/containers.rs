//! The records and text containers, with their options.
//!
//! An input consists of three bytes for the partitioning, lines of `option=value`, an empty line and
//! the file's content.

#![no_main]

use arbitrary::Unstructured;
use bowyer::testing::Read;
use bowyer_arinc429::Arinc429;
use bowyer_fuzz::Partitioning;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((partitioning, input)) = input.split_at_checked(3) else { return };
    let Some(separator) = input.windows(2).position(|pair| pair == b"\n\n") else { return };
    let (options, file) = (String::from_utf8_lossy(&input[..separator]), &input[separator + 2..]);
    let options = options.lines().filter_map(|line| line.split_once('='));
    let read = options.fold(Read::new(file), |read, (name, value)| read.option(name, value));
    let partitioning: Partitioning =
        Unstructured::new(partitioning).arbitrary().expect("three bytes suffice");
    partitioning.assert_matches_unsplit_read::<Arinc429>(read, file.len());
});
