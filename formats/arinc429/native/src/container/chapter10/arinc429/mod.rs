//! Reads the ARINC 429 packets of a Chapter 10 recording.

mod bus_names;
mod payload;

use bowyer::{File, Record, Report, Request, Result, Vocabulary};

use super::inventory::{ChannelSummary, Inventory};
use super::options::ClockOptions;
use super::packet::Header;
use super::reader::{Event, PacketReader};
use crate::container::run::{Container, RunSink};
use crate::counters;
use bus_names::BusNames;
use payload::{Arinc429Payload, PacketCursor, RunBuffers};

pub struct Chapter10Container {
    packets: PacketReader<Arinc429Payload>,
    path: String,
    buses: BusNames,
    buffers: RunBuffers,
    /// A copy of a packet that did not fit in one run, and the position in it.
    pending_packet: Option<(Vec<u8>, PacketCursor)>,
    has_logged_missing_packets: bool,
}

impl Chapter10Container {
    pub fn open(request: &Request, options: &ClockOptions) -> Result<Self> {
        let Request { file, range, .. } = request;
        let needs_names = request.columns.index_of("bus_name").is_ok()
            || request.filters.contains_key("bus_name");
        let packets = PacketReader::open(file, range.clone(), options)?;
        let mut buses = BusNames::new(needs_names.then(|| file.clone()));
        if range.start > 0 {
            buses.load_setup(packets.assumed_setup_offset())?;
        }
        Ok(Chapter10Container {
            packets,
            path: file.path().into(),
            buses,
            buffers: RunBuffers::default(),
            pending_packet: None,
            has_logged_missing_packets: false,
        })
    }
}

impl<S: RunSink> Container<S> for Chapter10Container {
    fn read_run(&mut self, sink: &mut S, max_len: usize, report: &mut Report) -> Result<bool> {
        let (buses, buffers) = (&mut self.buses, &mut self.buffers);
        if let Some((packet, cursor)) = &mut self.pending_packet {
            sink.append_run(&mut cursor.next_run(packet, max_len, buses, buffers));
            if cursor.is_at_end() {
                self.pending_packet = None;
            }
            return Ok(true);
        }
        self.packets.read_packet(report, |event, report| {
            count_fault(&event, report);
            match event {
                Event::Payload { packet, reference, missing_count } => {
                    let mut cursor = PacketCursor::new(packet, reference);
                    sink.append_run(&mut cursor.next_run(packet.bytes, max_len, buses, buffers));
                    report.count(counters::PACKETS, 1);
                    if Header::from_packet(packet.bytes).has_overflow_flag() {
                        report.count(counters::OVERFLOW_FLAGS, 1);
                    }
                    if reference.is_none() {
                        report.count(counters::UNTIMED_WORDS, cursor.word_count() as u64);
                    }
                    if missing_count > 0 {
                        report.count(counters::MISSING_PACKETS, missing_count.into());
                        if !std::mem::replace(&mut self.has_logged_missing_packets, true) {
                            report.warn(&describe_missing_packets(&self.path, packet));
                        }
                    }
                    if !cursor.is_at_end() {
                        self.pending_packet = Some((packet.bytes.to_vec(), cursor));
                    }
                }
                Event::NewRecording { setup_offset } => {
                    buses.load_setup(Some(setup_offset))?;
                    sink.update_bus_names(buses.names());
                }
                Event::NextSplit { assumed_setup_offset } => {
                    buses.check_same_names(assumed_setup_offset)?;
                }
                Event::TimeStep => sink.mark_clock_step(),
                Event::InvalidTime | Event::Truncation => {}
            }
            Ok(())
        })
    }

    fn bus_names(&self) -> &Vocabulary {
        self.buses.names()
    }
}

/// Summarizes the channels of a whole file. It finds the same packets and corrupt ranges as
/// [`Chapter10Container`].
pub struct ChannelScanner {
    packets: PacketReader<Arinc429Payload>,
    inventory: Inventory,
}

impl ChannelScanner {
    pub fn open(file: &File, options: &ClockOptions) -> Result<Self> {
        let packets = PacketReader::open(file, 0..u64::MAX, options)?.with_all_types();
        Ok(ChannelScanner { packets, inventory: Inventory::new(file) })
    }

    /// Reads one packet or corrupt range. Returns `false` at the end of the file.
    pub fn read_packet(&mut self, report: &mut Report) -> Result<bool> {
        self.packets.read_packet(report, |event, report| {
            count_fault(&event, report);
            self.inventory.add_event(event)
        })
    }

    /// Removes and returns up to `max_count` summaries, in the order of channel and data type.
    pub fn take_summaries(&mut self, max_count: usize) -> Vec<ChannelSummary> {
        std::iter::from_fn(|| self.inventory.pop_first()).take(max_count).collect()
    }
}

fn count_fault(event: &Event, report: &mut Report) {
    match event {
        Event::InvalidTime => report.count(counters::INVALID_TIME_PACKETS, 1),
        Event::TimeStep => report.count(counters::TIME_STEPS, 1),
        Event::Truncation => report.count(counters::TRUNCATED_FILES, 1),
        _ => {}
    }
}

fn describe_missing_packets(path: &str, packet: Record) -> String {
    format!(
        "{path} at offset {}: the sequence numbers of channel {} have a gap, so words are missing. \
         The counter missing_packets counts the packets, and the option metricsPath writes it for \
         each file.",
        packet.offset,
        Header::from_packet(packet.bytes).channel()
    )
}
