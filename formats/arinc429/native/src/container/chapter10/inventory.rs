//! Sums the packets of a file by channel and data type.

use std::collections::BTreeMap;

use bowyer::{Error, File, Result};

use super::packet::Header;
use super::reader::Event;
use super::reference::{MICROS_PER_DAY, TimeReference};
use super::tmats::read_channel_names;
use crate::container::year::ROLLOVER_THRESHOLD_DAYS;

/// The maximum number of pairs of channel and data type in a file. It bounds memory.
const MAX_SUMMARY_COUNT: usize = 16_384;

/// The totals of one data type on one channel.
#[derive(Default)]
pub struct ChannelSummary {
    pub channel: u16,
    pub data_type: u8,
    /// The channel's name in the first recording that names it and has such a packet.
    pub name: Option<String>,
    pub packet_count: u64,
    /// Includes the packets' headers and trailers.
    pub byte_count: u64,
    /// The channel's missing packets that directly precede a packet of this type.
    pub missing_packet_count: u64,
    pub earliest: Option<PacketInstant>,
    pub latest: Option<PacketInstant>,
}

/// The time of a packet's counter, in microseconds.
#[derive(Clone, Copy)]
pub struct PacketInstant {
    /// `None` if the year is unknown.
    pub timestamp: Option<i64>,
    pub time_of_year: i64,
}

impl PacketInstant {
    fn new(reference: TimeReference, rtc: u64) -> Self {
        let micros = reference.to_ticks_of_year(rtc).div_euclid(10);
        let timestamp = reference.year_start.map(|year_start| year_start + micros);
        PacketInstant { timestamp, time_of_year: reference.to_time_of_year(micros).0 }
    }

    fn is_before(self, other: PacketInstant) -> bool {
        if let (Some(timestamp), Some(other_timestamp)) = (self.timestamp, other.timestamp) {
            return timestamp < other_timestamp;
        }
        let difference = other.time_of_year - self.time_of_year;
        let is_rollover = difference.abs() > i64::from(ROLLOVER_THRESHOLD_DAYS) * MICROS_PER_DAY;
        (difference > 0) != is_rollover
    }
}

pub struct Inventory {
    file: File,
    /// The names of the current recording.
    names_by_channel: BTreeMap<u16, String>,
    summaries: BTreeMap<(u16, u8), ChannelSummary>,
}

impl Inventory {
    pub fn new(file: &File) -> Self {
        let (names_by_channel, summaries) = Default::default();
        Inventory { file: file.clone(), names_by_channel, summaries }
    }

    pub fn add_event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::NewRecording { setup_offset } => {
                self.names_by_channel = read_channel_names(&self.file, setup_offset)?;
            }
            Event::Payload { packet, reference, missing_count } => {
                self.add_packet(Header::from_packet(packet.bytes), reference, missing_count);
                if self.summaries.len() > MAX_SUMMARY_COUNT {
                    return Err(Error::BadFile(format!(
                        "the packets up to offset {} have more than {MAX_SUMMARY_COUNT} pairs of \
                         channel and data type. Check that the file is a recording.",
                        packet.offset
                    )));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Removes and returns the summary with the lowest channel and data type.
    pub fn pop_first(&mut self) -> Option<ChannelSummary> {
        self.summaries.pop_first().map(|(_, summary)| summary)
    }

    fn add_packet(&mut self, header: Header, reference: Option<TimeReference>, missing_count: u8) {
        let (channel, data_type) = (header.channel(), header.data_type());
        let entry = self.summaries.entry((channel, data_type));
        let summary = entry.or_insert(ChannelSummary { channel, data_type, ..Default::default() });
        if summary.name.is_none() {
            summary.name = self.names_by_channel.get(&channel).cloned();
        }
        summary.packet_count += 1;
        summary.byte_count += header.packet_len() as u64;
        summary.missing_packet_count += u64::from(missing_count);
        if let Some(time) = reference.map(|reference| PacketInstant::new(reference, header.rtc())) {
            if summary.earliest.is_none_or(|earliest| time.is_before(earliest)) {
                summary.earliest = Some(time);
            }
            if summary.latest.is_none_or(|latest| latest.is_before(time)) {
                summary.latest = Some(time);
            }
        }
    }
}
