//! Selects the time reference of each packet.

use std::marker::PhantomData;

use bowyer::{File, Record, Report, Result};

use super::options::ClockOptions;
use super::packet::{Header, Payload, TICKS_PER_SECOND, TMATS, scan_packets_from};
use super::reference::{ReferenceFactory, TimeReference};
use super::time_packet::{PacketTime, parse_secondary_header, parse_time_packet};
use super::time_source::TimeSource;
use super::timeline::{Discontinuity, Timeline};

/// The maximum distance in bytes from a recording's first payload packet to its first time packet.
const MAX_LOOK_AHEAD_LEN: u64 = 256 << 20;

/// A larger difference between a time packet and the time that the previous one predicts is a step.
const MAX_DRIFT_TICKS: i64 = TICKS_PER_SECOND;

enum State {
    /// The recording has had no time packet yet.
    Starting,
    /// There is no reference until the next time packet.
    Untimed,
    /// The reference is created when a packet needs it, because that can fail.
    Unresolved(PacketTime),
    Resolved(PacketTime, Option<TimeReference>),
}

/// The effect of a valid time packet.
pub enum TimeUpdate {
    /// The packet is not on the file's time channel, which is given.
    Ignored {
        time_channel: u16,
        /// Whether that channel has a packet near the first time packet of the file.
        is_candidate: bool,
    },
    Continuous,
    /// The clock stepped by this many ticks.
    Step(i64),
}

/// Tracks the time packets from the start of a file or from any packet of its time channel. It looks
/// ahead with the framing of `P`, so that it finds the same packet boundaries as the reader.
pub struct Clock<P> {
    file: File,
    requested_channel: Option<u16>,
    references: ReferenceFactory,
    /// The offset of the file's first valid time packet. Unless it is given, it is the first seen.
    first_time_offset: Option<u64>,
    source: Option<TimeSource>,
    timeline: Timeline,
    state: State,
    payload: PhantomData<P>,
}

impl<P: Payload> Clock<P> {
    pub fn new(file: &File, options: &ClockOptions, first_time_offset: Option<u64>) -> Self {
        Clock {
            file: file.clone(),
            requested_channel: options.channel,
            references: ReferenceFactory::new(file.path(), options),
            first_time_offset,
            source: None,
            timeline: Timeline::new(0),
            state: State::Starting,
            payload: PhantomData,
        }
    }

    /// Starts at `packet`, and returns `true`, if it is a valid packet of the time channel.
    pub fn try_start_at(&mut self, packet: Record) -> Result<bool> {
        let Some(time) = self.parse_source_time(packet)? else { return Ok(false) };
        (self.timeline, self.state) = (Timeline::new(packet.offset), State::Unresolved(time));
        self.timeline.add_packet::<P>(&self.file, packet)?;
        Ok(true)
    }

    /// Returns the file's time source. `time_offset` is the offset of a valid time packet.
    pub fn resolve_source(&mut self, time_offset: u64) -> Result<Option<TimeSource>> {
        if self.source.is_none() {
            let first_offset = *self.first_time_offset.get_or_insert(time_offset);
            self.source =
                TimeSource::select::<P>(&self.file, first_offset, self.requested_channel)?;
        }
        Ok(self.source)
    }

    /// Must be called with each packet, before the other methods.
    #[inline]
    pub fn advance_to(&mut self, packet: Record) -> Result<Option<Discontinuity>> {
        let discontinuity = self.timeline.add_packet::<P>(&self.file, packet)?;
        match discontinuity {
            Some(Discontinuity::NewRecording) => self.state = State::Starting,
            Some(Discontinuity::CounterReset) => self.state = State::Untimed,
            None => {}
        }
        Ok(discontinuity)
    }

    pub fn add_time(&mut self, time: PacketTime) -> Result<TimeUpdate> {
        let source = self.resolve_source(time.offset)?;
        if let Some(source) = source.filter(|source| source.channel != time.channel) {
            return Ok(TimeUpdate::Ignored {
                time_channel: source.channel,
                is_candidate: source.is_candidate,
            });
        }
        let step = match std::mem::replace(&mut self.state, State::Unresolved(time)) {
            State::Unresolved(previous) | State::Resolved(previous, _) => {
                time.measure_step(previous)
            }
            State::Starting | State::Untimed => 0,
        };
        Ok(match step.abs() > MAX_DRIFT_TICKS {
            true => TimeUpdate::Step(step),
            false => TimeUpdate::Continuous,
        })
    }

    /// Returns the time reference of `packet`, from the first of these that exists:
    ///
    /// 1. the latest time packet since the start of its recording or the last counter reset;
    /// 2. the first time packet of its recording, if there is no counter reset before that;
    /// 3. its own secondary header.
    ///
    /// A setup record has none, because its counter can predate the recording. Neither has an
    /// unverified packet that is the first to show a counter reset.
    #[inline]
    pub fn find_reference(
        &mut self,
        packet: Record,
        report: &mut Report,
    ) -> Result<Option<TimeReference>> {
        let header = Header::from_packet(packet.bytes);
        if !header.is_verified::<P>()
            && (header.data_type() == TMATS || self.timeline.is_counter_reset(header.rtc()))
        {
            return Ok(None);
        }
        loop {
            self.state = match self.state {
                State::Resolved(_, reference) => return Ok(reference),
                State::Unresolved(time) => State::Resolved(
                    time,
                    self.references.create_reference(time, self.source, report)?,
                ),
                State::Starting => {
                    self.find_next_time(packet.offset)?.map_or(State::Untimed, State::Unresolved)
                }
                State::Untimed => {
                    let Some(time) = parse_secondary_header(packet) else { return Ok(None) };
                    return self.references.create_reference(time, None, report);
                }
            };
        }
    }

    /// Returns the next time of the time channel after `offset`, unless a discontinuity precedes it.
    #[cold]
    fn find_next_time(&mut self, offset: u64) -> Result<Option<PacketTime>> {
        let mut packets = scan_packets_from::<P>(&self.file, offset, MAX_LOOK_AHEAD_LEN)?;
        let mut timeline = self.timeline;
        while let Some(packet) = packets.next_record()?
            && timeline.add_packet::<P>(&self.file, packet)?.is_none()
        {
            if let Some(time) = self.parse_source_time(packet)? {
                return Ok(Some(time));
            }
        }
        Ok(None)
    }

    /// Returns the time in `packet` if it is a valid packet of the time channel.
    fn parse_source_time(&mut self, packet: Record) -> Result<Option<PacketTime>> {
        let Some(time) = parse_time_packet(packet) else { return Ok(None) };
        let source = self.resolve_source(time.offset)?;
        Ok(source.filter(|source| source.channel == time.channel).map(|_| time))
    }
}
