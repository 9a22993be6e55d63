//! The columns `timestamp`, `seconds_of_year` and `elapsed_seconds`.

use std::sync::Arc;

use bowyer::arrow::array::{ArrayRef, Float64Array, TimestampMicrosecondArray};
use bowyer::arrow::schema::{DataType, Field, TimeUnit};

use super::timeline::{Axis, RowTime};
use crate::container::find_year_range;
use crate::table::words::create_field;

pub const NAMES: [&str; 3] = ["timestamp", "seconds_of_year", "elapsed_seconds"];

pub fn create_fields() -> [Field; 3] {
    let [timestamp, seconds_of_year, elapsed_seconds] = NAMES;
    let timestamp_type = DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()));
    [
        create_field(timestamp, timestamp_type, "Null if the time or year is unknown."),
        create_field(seconds_of_year, DataType::Float64, "Since January 1 00:00."),
        create_field(elapsed_seconds, DataType::Float64, "Since the file's earliest word."),
    ]
}

/// Returns `None` if `name` is not one of [`NAMES`].
pub fn build_column(name: &str, rows: &[RowTime]) -> Option<ArrayRef> {
    let rows = rows.iter();
    Some(match name {
        "timestamp" => {
            let times = rows.map(|row| (row.axis == Axis::Timestamp).then_some(row.time));
            Arc::new(times.collect::<TimestampMicrosecondArray>().with_timezone("UTC"))
        }
        "seconds_of_year" => {
            let mut year = 0..0;
            build_seconds(rows.map(|row| match row.axis {
                Axis::Timestamp => {
                    if !year.contains(&row.time) {
                        year = find_year_range(row.time)?;
                    }
                    Some(row.time - year.start)
                }
                Axis::TimeOfYear => Some(row.time),
                Axis::Counter => None,
            }))
        }
        "elapsed_seconds" => build_seconds(rows.map(|row| row.elapsed)),
        _ => return None,
    })
}

fn build_seconds(micros: impl Iterator<Item = Option<i64>>) -> ArrayRef {
    Arc::new(micros.map(|micros| Some(micros? as f64 / 1e6)).collect::<Float64Array>())
}
