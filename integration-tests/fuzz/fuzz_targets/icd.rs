//! ICD parsing: any input is either an option error, or decodes the start of the example flight.
//! An input that starts with the zip signature is read as a workbook.

#![no_main]

use bowyer::Error;
use bowyer::testing::Read;
use bowyer_arinc429::Arinc429;

const FLIGHT: &[u8] = include_bytes!("../../../examples/flight.c10");

libfuzzer_sys::fuzz_target!(|icd: &[u8]| {
    let read = Read::new(&FLIGHT[..8000])
        .side_file("icd", icd)
        .option("icdFirstBit", "1")
        .option("keepInvalidValues", "true")
        .option("includeUndefined", "true");
    match read.run::<Arinc429>() {
        Ok(outcome) => {
            assert!(outcome.rows() as u64 >= outcome.counts["words"], "words are missing")
        }
        Err(error) => assert!(matches!(error, Error::Options(_)), "{error:?}"),
    }
});
