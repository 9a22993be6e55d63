//! The crate's tests. They share one binary, because linking dominates their build time.

mod channels;
mod chapter10_splitting;
mod chapter10_time;
mod encodings;
mod example_flight;
mod flat_time;
mod icd;
mod icd_cells;
mod icd_columns;
mod icd_scopes;
mod icd_workbook;
mod layers;
mod packets;
mod records;
mod resampled_columns;
mod resampled_time;
mod stored_words;
mod support;
mod text;
mod text_layout;
