//! Reads the packets of one split, each with its time reference.
//!
//! A split starts at the first packet of the time channel in its byte range, and ends where the next
//! split starts. No time reference is therefore shared, and no split searches backward for one. A
//! split without such a packet is empty.

use std::collections::BTreeMap;
use std::ops::Range;

use bowyer::stream::Item;
use bowyer::{Damage, File, Record, Report, Result};

use super::clock::{Clock, TimeUpdate};
use super::file_end::{
    classify_padding, classify_truncation, detect_padded_payload, find_enclosed_packets,
};
use super::file_start::FileStart;
use super::options::ClockOptions;
use super::packet::{
    Header, PacketScanner, Payload, TICKS_PER_SECOND, scan_packets, scan_packets_from,
};
use super::reference::TimeReference;
use super::time_packet::{PacketTime, parse_time_packet};
use super::timeline::Discontinuity;

const COUNTER_RESET_WARNING: &str = "the relative time counter steps back by over 60 s. Times \
    are null from there to the next time packet. The counter untimed_words counts these words.";

pub enum Event<'a> {
    /// A packet of a requested type, after `missing_count` missing packets of its channel.
    Payload {
        packet: Record<'a>,
        reference: Option<TimeReference>,
        missing_count: u8,
    },
    /// The setup record at `setup_offset` starts a recording.
    NewRecording {
        setup_offset: u64,
    },
    /// The next split starts here, and assumes the setup record at `assumed_setup_offset`.
    NextSplit {
        assumed_setup_offset: Option<u64>,
    },
    InvalidTime,
    TimeStep,
    /// The file ends inside a packet.
    Truncation,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    InRange,
    /// Past the end of the byte range, and before the start of the next split.
    PastRange,
    Finished,
}

pub struct PacketReader<P> {
    file: File,
    /// `None` for a split that is empty because the first one reads the whole file.
    packets: Option<PacketScanner<P>>,
    phase: Phase,
    /// The offset of the last packet that was read.
    last_offset: Option<u64>,
    /// Whether `packets` reads the packets within the declared length of a truncated one.
    is_in_truncated_packet: bool,
    clock: Clock<P>,
    /// The setup record that each split but the first starts with.
    assumed_setup_offset: Option<u64>,
    /// The last sequence number of each channel. It runs across the channel's data types.
    sequence_numbers: BTreeMap<u16, u8>,
    includes_all_types: bool,
    logger: TimeUpdateLogger,
}

impl<P: Payload> PacketReader<P> {
    pub fn open(file: &File, range: Range<u64>, options: &ClockOptions) -> Result<Self> {
        let is_whole_file = range == (0..u64::MAX);
        let start = if is_whole_file { None } else { FileStart::read::<P>(file)? };
        let mut clock = Clock::new(file, options, start.map(|start| start.time_offset));
        let is_splittable = match (start, options.channel) {
            (Some(start), Some(_)) => {
                clock.resolve_source(start.time_offset)?.is_some_and(|source| source.is_candidate)
            }
            (start, _) => start.is_some(),
        };
        let is_first_split = range.start == 0;
        let range = if is_splittable { Some(range) } else { is_first_split.then_some(0..u64::MAX) };
        let mut packets = range.map(|range| scan_packets(file, range)).transpose()?;
        let mut has_started = is_first_split;
        while !has_started
            && let Some(packets) = &mut packets
            && let Some(item) = packets.next_item()?
        {
            has_started = matches!(item, Item::Record(packet) if clock.try_start_at(packet)?);
        }
        Ok(PacketReader {
            file: file.clone(),
            packets,
            phase: if has_started { Phase::InRange } else { Phase::Finished },
            last_offset: None,
            is_in_truncated_packet: false,
            clock,
            assumed_setup_offset: start.and_then(|start| start.setup_offset),
            sequence_numbers: BTreeMap::new(),
            includes_all_types: false,
            logger: TimeUpdateLogger::default(),
        })
    }

    /// Requests the packets of all types. Only those of type `P` and time packets are verified.
    pub fn with_all_types(self) -> Self {
        PacketReader { includes_all_types: true, ..self }
    }

    /// Returns the setup record that applies at the start of any split but the first.
    pub fn assumed_setup_offset(&self) -> Option<u64> {
        self.assumed_setup_offset
    }

    /// Returns whether `corruption` is or follows a truncated packet that encloses packets and then
    /// padding. If so, it becomes a bad record for that packet. At the end of the file, reading
    /// continues with the enclosed packets, which no other split finds.
    #[cold]
    fn recover_enclosed_packets(
        &mut self,
        corruption: &mut Damage,
        is_truncated: bool,
    ) -> Result<bool> {
        let last_offset = self.last_offset.take();
        let offset = if is_truncated { Some(corruption.offset) } else { last_offset };
        let Some(offset) = offset.filter(|_| !self.is_in_truncated_packet) else {
            return Ok(false);
        };
        let end = corruption.offset + corruption.length;
        let Some(start) = find_enclosed_packets::<P>(&self.file, offset..end)? else {
            return Ok(false);
        };
        *corruption = if self.file.read(end, 1)?.is_empty() {
            self.packets = Some(scan_packets_from(&self.file, start, u64::MAX - start)?);
            (self.phase, self.is_in_truncated_packet) = (Phase::InRange, true);
            Damage::bad_record(offset, start - offset, "the packet is truncated")
        } else {
            let reason = "the packet is truncated, and the packets between it and the following \
                          padding are not read";
            Damage::bad_record(offset, end - offset, reason)
        };
        Ok(true)
    }

    /// Reads one packet or corrupt range, and passes its events to `handle_event`. Returns `false`
    /// at the end of the split.
    #[inline]
    pub fn read_packet(
        &mut self,
        report: &mut Report,
        mut handle_event: impl FnMut(Event, &mut Report) -> Result<()>,
    ) -> Result<bool> {
        let Some(packets) = self.packets.as_mut().filter(|_| self.phase != Phase::Finished) else {
            return Ok(false);
        };
        let packet = match packets.next_item()? {
            Some(Item::Record(packet)) => {
                self.last_offset = Some(packet.offset);
                if let Some(corruption) = detect_padded_payload::<P>(&self.file, packet)? {
                    handle_event(Event::Truncation, report)?;
                    report.damage(corruption);
                    return Ok(true);
                }
                packet
            }
            Some(Item::Damage(mut corruption)) => {
                let is_truncated = packets.is_truncated();
                let is_recovered = self.recover_enclosed_packets(&mut corruption, is_truncated)?;
                if is_truncated && !is_recovered {
                    handle_event(Event::Truncation, report)?;
                    classify_truncation::<P>(&self.file, &mut corruption)?;
                } else if !is_recovered {
                    classify_padding(&self.file, &mut corruption)?;
                }
                report.damage(corruption);
                return Ok(true);
            }
            None => {
                packets.extend_to_end_of_file()?;
                let is_in_range = self.phase == Phase::InRange;
                self.phase = if is_in_range { Phase::PastRange } else { Phase::Finished };
                return Ok(is_in_range);
            }
        };
        match self.clock.advance_to(packet)? {
            Some(Discontinuity::NewRecording) => {
                self.sequence_numbers.clear();
                handle_event(Event::NewRecording { setup_offset: packet.offset }, report)?;
            }
            Some(Discontinuity::CounterReset) => {
                self.sequence_numbers.clear();
                let (path, offset) = (self.file.path(), packet.offset);
                report.warn(&format!("{path} at offset {offset}: {COUNTER_RESET_WARNING}"));
            }
            None => {}
        }
        let header = Header::from_packet(packet.bytes);
        let number = header.sequence_number();
        let previous = self.sequence_numbers.insert(header.channel(), number);
        if let Some(time) = parse_time_packet(packet) {
            let update = self.clock.add_time(time)?;
            if let TimeUpdate::Step(_) = update {
                handle_event(Event::TimeStep, report)?;
            }
            if self.phase == Phase::PastRange && !matches!(update, TimeUpdate::Ignored { .. }) {
                self.phase = Phase::Finished;
                let assumed_setup_offset = self.assumed_setup_offset;
                handle_event(Event::NextSplit { assumed_setup_offset }, report)?;
            }
            self.logger.log_update(update, time, self.file.path(), report);
        } else if header.is_time_packet() {
            handle_event(Event::InvalidTime, report)?;
        }
        if header.data_type() == P::DATA_TYPE || self.includes_all_types {
            // Always resolve the time, so that errors and counters do not depend on the query.
            let reference = self.clock.find_reference(packet, report)?;
            // Some writers never increment the number, so a repeated one is not a gap of 255.
            let missing_count = previous.map_or(0, |n| number.wrapping_sub(n).saturating_sub(1));
            handle_event(Event::Payload { packet, reference, missing_count }, report)?;
        }
        Ok(true)
    }
}

/// Logs the first time update of each kind in a split.
#[derive(Default)]
struct TimeUpdateLogger {
    has_logged_step: bool,
    has_logged_ignored_channel: bool,
}

impl TimeUpdateLogger {
    fn log_update(
        &mut self,
        update: TimeUpdate,
        time: PacketTime,
        path: &str,
        report: &mut Report,
    ) {
        let PacketTime { channel, offset, .. } = time;
        match update {
            TimeUpdate::Step(ticks) if !self.has_logged_step => {
                self.has_logged_step = true;
                report.warn(&format!(
                    "{path} at offset {offset}: the clock steps by {:+.2} s. Times are kept as \
                     recorded, and rtc is continuous. The counter time_steps counts all steps.",
                    ticks as f64 / TICKS_PER_SECOND as f64
                ));
            }
            TimeUpdate::Ignored { time_channel, is_candidate }
                if !self.has_logged_ignored_channel =>
            {
                self.has_logged_ignored_channel = true;
                report.warn(&match is_candidate {
                    true => format!(
                        "{path}: times come only from channel {time_channel}, so the time packets \
                         on channel {channel} are ignored. Set the option timeChannel to use \
                         another."
                    ),
                    false => format!(
                        "{path}: timeChannel is {time_channel}, but that channel has no time \
                         packet within 2 s of the file's first. Times come only from channel \
                         {time_channel}, so they are null if it has none. Set \
                         timeChannel={channel}, or remove the option."
                    ),
                });
            }
            _ => {}
        }
    }
}
