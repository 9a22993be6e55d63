//! The channels table: one row for each channel and data type of a Chapter 10 file.

mod data_types;

use std::sync::Arc;

use bowyer::arrow::array::{
    ArrayRef, DurationMicrosecondArray, Int32Array, Int64Array, RecordBatch, StringArray,
    TimestampMicrosecondArray,
};
use bowyer::arrow::schema::{DataType, Schema, TimeUnit};
use bowyer::{Error, Options, Reader, Report, Request, Result};

use super::words::create_field;
use crate::container::{
    CONTAINER, ChannelScanner, ChannelSummary, ContainerOptions, PacketInstant,
};
use data_types::get_data_type_name;

pub fn schema() -> Schema {
    use DataType::{Duration, Int32, Int64, Timestamp, Utf8};
    let timestamp = || Timestamp(TimeUnit::Microsecond, Some("UTC".into()));
    let duration = || Duration(TimeUnit::Microsecond);
    Schema::new(vec![
        create_field("channel", Int32, "The channel ID in the packet header."),
        create_field("data_type", Int32, "The data type in the packet header."),
        create_field("data_type_name", Utf8, "Such as MIL-STD-1553. Null for an unknown type."),
        create_field("name", Utf8, "The channel's data source name in TMATS."),
        create_field("packet_count", Int64, "The packets that were read."),
        create_field("byte_count", Int64, "Their length, including headers and trailers."),
        create_field("missing_packet_count", Int64, "From gaps in the channel's sequence numbers."),
        create_field("first_timestamp", timestamp(), "The earliest packet's time, if it is known."),
        create_field("last_timestamp", timestamp(), "The latest packet's time, if it is known."),
        create_field("first_time_of_year", duration(), "Set even if the year is unknown."),
        create_field("last_time_of_year", duration(), "Set even if the year is unknown."),
    ])
}

/// Rejects a `container` that has no channels.
pub fn validate_options(options: &Options) -> Result<()> {
    match options.find(CONTAINER)? {
        None | Some("chapter10") => Ok(()),
        Some(container) => Err(Error::Options(format!(
            "Cannot use table=channels with container={container}: only Chapter 10 recordings \
             have channels. Use table=words, and group by channel and bus."
        ))),
    }
}

/// Reads a whole file, and returns its rows at the end.
pub struct ChannelReader {
    request: Request,
    scanner: ChannelScanner,
}

impl ChannelReader {
    pub fn open(request: Request, containers: &ContainerOptions) -> Result<Self> {
        let scanner = containers.open_channels(&request.file)?.ok_or_else(|| {
            Error::BadFile(
                "table=channels requires a Chapter 10 recording, but the file does not start \
                 with a packet header. Use table=words for records and text, or exclude the file \
                 with pathGlobFilter. If it is a recording with a corrupt start, set \
                 container=chapter10."
                    .into(),
            )
        })?;
        Ok(ChannelReader { request, scanner })
    }
}

impl Reader for ChannelReader {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        while self.scanner.read_packet(report)? {
            if report.wants_batch() {
                return Ok(Some(RecordBatch::new_empty(self.request.columns.clone())));
            }
        }
        let rows = self.scanner.take_summaries(self.request.batch_size);
        let build_batch = || self.request.batch(rows.len(), |name| build_column(name, &rows));
        Ok((!rows.is_empty()).then(build_batch))
    }
}

fn build_column(name: &str, rows: &[ChannelSummary]) -> ArrayRef {
    type Getter<T> = fn(&ChannelSummary) -> T;
    let build_ids = |get: Getter<i32>| Arc::new(rows.iter().map(get).collect::<Int32Array>());
    let build_counts =
        |get: Getter<u64>| Arc::new(rows.iter().map(|row| get(row) as i64).collect::<Int64Array>());
    let build_timestamps = |get: Getter<Option<PacketInstant>>| {
        let times = rows.iter().map(|row| get(row)?.timestamp);
        Arc::new(times.collect::<TimestampMicrosecondArray>().with_timezone("UTC"))
    };
    let build_times_of_year = |get: Getter<Option<PacketInstant>>| {
        let times = rows.iter().map(|row| Some(get(row)?.time_of_year));
        Arc::new(times.collect::<DurationMicrosecondArray>())
    };
    match name {
        "channel" => build_ids(|row| row.channel.into()),
        "data_type" => build_ids(|row| row.data_type.into()),
        "data_type_name" => Arc::new(
            rows.iter().map(|row| get_data_type_name(row.data_type)).collect::<StringArray>(),
        ),
        "name" => Arc::new(rows.iter().map(|row| row.name.as_deref()).collect::<StringArray>()),
        "packet_count" => build_counts(|row| row.packet_count),
        "byte_count" => build_counts(|row| row.byte_count),
        "missing_packet_count" => build_counts(|row| row.missing_packet_count),
        "first_timestamp" => build_timestamps(|row| row.earliest),
        "last_timestamp" => build_timestamps(|row| row.latest),
        "first_time_of_year" => build_times_of_year(|row| row.earliest),
        "last_time_of_year" => build_times_of_year(|row| row.latest),
        _ => panic!("the channels table has no column {name}"),
    }
}
