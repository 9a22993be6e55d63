//! Finds the points that no time reference crosses: new recordings and counter resets.

use bowyer::{File, Record, Result};

use super::packet::{Header, Payload, TICKS_PER_SECOND, TMATS, scan_packets, subtract_rtc};
use super::tmats::hash_setup_record;

/// A larger backward step of the counter is a reset. A setup record after a larger forward step is
/// not a repetition.
const MAX_COUNTER_STEP: i64 = 60 * TICKS_PER_SECOND;

/// A counter that passes zero in a larger step was reset, and did not wrap.
const MAX_WRAP_STEP: i64 = 3600 * TICKS_PER_SECOND;

const MIN_SEARCH_LEN: u64 = 1 << 20;
const MAX_SEARCH_LEN: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Discontinuity {
    NewRecording,
    CounterReset,
}

#[derive(Clone, Copy)]
enum PreviousSetup {
    /// The scan started after it, if there is one.
    Unknown,
    Absent,
    Hash(u64),
}

/// The state of a scan. It can be copied to look ahead.
#[derive(Clone, Copy)]
pub struct Timeline {
    /// The counter of the recording's last time packet or payload packet.
    last_rtc: Option<u64>,
    previous_setup: PreviousSetup,
    /// The end of the last setup packet. One that starts there continues the same text.
    setup_end: Option<u64>,
}

impl Timeline {
    /// Starts at `offset`, which is 0 or the offset of a time packet.
    pub fn new(offset: u64) -> Self {
        let previous_setup =
            if offset == 0 { PreviousSetup::Absent } else { PreviousSetup::Unknown };
        Timeline { last_rtc: None, previous_setup, setup_end: None }
    }

    /// Advances to `packet`, and returns how it breaks with the packets before it.
    #[inline]
    pub fn add_packet<P: Payload>(
        &mut self,
        file: &File,
        packet: Record,
    ) -> Result<Option<Discontinuity>> {
        let header = Header::from_packet(packet.bytes);
        if header.data_type() == TMATS {
            let is_new = self.add_setup_packet::<P>(file, packet.offset, header)?;
            return Ok(is_new.then_some(Discontinuity::NewRecording));
        }
        if !header.is_verified::<P>() {
            return Ok(None);
        }
        let is_reset = self.is_counter_reset(header.rtc());
        self.last_rtc = Some(header.rtc());
        Ok(is_reset.then_some(Discontinuity::CounterReset))
    }

    /// Returns whether the counter was reset if the next packet has the value `rtc`.
    #[inline]
    pub fn is_counter_reset(&self, rtc: u64) -> bool {
        self.last_rtc.is_some_and(|last_rtc| {
            let step = subtract_rtc(rtc, last_rtc);
            step < -MAX_COUNTER_STEP || (rtc < last_rtc && step > MAX_WRAP_STEP)
        })
    }

    /// Returns whether the setup packet at `offset` starts a new recording.
    #[cold]
    fn add_setup_packet<P: Payload>(
        &mut self,
        file: &File,
        offset: u64,
        header: Header,
    ) -> Result<bool> {
        if self.setup_end.replace(offset + header.packet_len() as u64) == Some(offset) {
            return Ok(false);
        }
        let hash = hash_setup_record(file, offset)?;
        let step = self.last_rtc.map(|last_rtc| subtract_rtc(header.rtc(), last_rtc));
        let is_repetition = step.is_some_and(|step| (0..=MAX_COUNTER_STEP).contains(&step))
            && match self.previous_setup {
                PreviousSetup::Absent => false,
                PreviousSetup::Hash(previous_hash) => previous_hash == hash,
                PreviousSetup::Unknown => match find_previous_setup::<P>(file, offset)? {
                    Some(previous_offset) => hash_setup_record(file, previous_offset)? == hash,
                    None => false,
                },
            };
        self.previous_setup = PreviousSetup::Hash(hash);
        self.last_rtc = self.last_rtc.filter(|_| is_repetition);
        Ok(!is_repetition)
    }
}

/// Returns the offset of the last setup record before offset `end`. The searches of all splits
/// cover disjoint parts of the file, because each ends at a setup record.
fn find_previous_setup<P: Payload>(file: &File, mut end: u64) -> Result<Option<u64>> {
    let (mut start, mut search_len) = (end, MIN_SEARCH_LEN);
    loop {
        start = start.saturating_sub(search_len);
        search_len = MAX_SEARCH_LEN.min(search_len * 2);
        let mut packets = scan_packets::<P>(file, start..end)?;
        let (mut first_offset, mut setup) = (None, None);
        while let Some(packet) = packets.next_record()? {
            first_offset.get_or_insert(packet.offset);
            setup = extend_setup_range(setup, packet);
        }
        match setup {
            // The first packet in the range may continue a setup record that starts before it.
            Some(setup) if start > 0 && first_offset == Some(setup.0) => end = setup.0 + 1,
            None if start > 0 => end = start,
            setup => return Ok(setup.map(|(offset, _)| offset)),
        }
    }
}

/// Returns the start and end of the last setup record up to `packet`, given those before it.
pub fn extend_setup_range(setup: Option<(u64, u64)>, packet: Record) -> Option<(u64, u64)> {
    let header = Header::from_packet(packet.bytes);
    if header.data_type() != TMATS {
        return setup;
    }
    let continued = setup.filter(|&(_, end)| end == packet.offset);
    let start = continued.map_or(packet.offset, |(start, _)| start);
    Some((start, packet.offset + header.packet_len() as u64))
}
