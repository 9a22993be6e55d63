//! Selects the one time channel of a file.

use bowyer::{File, Result};

use super::packet::{Header, Payload, TICKS_PER_SECOND, scan_packets_from, subtract_rtc};
use super::time_packet::{PacketTime, parse_time_packet};
use super::timeline::Timeline;

/// The candidates are the channels within this many ticks after the first time packet.
const SELECTION_TICKS: i64 = 2 * TICKS_PER_SECOND;

/// A recorder can write a packet this many ticks after packets with a later counter.
const MAX_WRITE_DELAY: i64 = TICKS_PER_SECOND;

/// Bounds the bytes that each split reads if the counter barely advances.
const MAX_SELECTION_LEN: u64 = 64 << 20;

/// Channel 0 is reserved for the recorder's own packets.
const LOWEST_TIME_CHANNEL: u16 = 1;

#[derive(Clone, Copy)]
pub struct TimeSource {
    pub channel: u16,
    /// Whether `channel` was among the candidates. It is `false` only for a requested channel.
    pub is_candidate: bool,
    /// The day that the year of an undated time packet refers to.
    pub first_day_of_year: i16,
    /// The year of that day, if an external source on another channel gives it.
    pub first_year: Option<i16>,
}

impl TimeSource {
    /// `first_offset` is the offset of the first valid time packet of `file`.
    pub fn select<P: Payload>(
        file: &File,
        first_offset: u64,
        requested_channel: Option<u16>,
    ) -> Result<Option<Self>> {
        let get_rank = |time: &PacketTime| match requested_channel {
            Some(channel) => (time.channel != channel, 0),
            None => (!time.is_external, time.channel.saturating_sub(LOWEST_TIME_CHANNEL)),
        };
        let mut packets = scan_packets_from::<P>(file, first_offset, MAX_SELECTION_LEN)?;
        let mut timeline = Timeline::new(first_offset);
        let Some(packet) = packets.next_record()? else { return Ok(None) };
        let Some(first) = parse_time_packet(packet) else { return Ok(None) };
        timeline.add_packet::<P>(file, packet)?;
        let mut best = first;
        while get_rank(&best) != (false, 0)
            && let Some(packet) = packets.next_record()?
            && timeline.add_packet::<P>(file, packet)?.is_none()
        {
            let header = Header::from_packet(packet.bytes);
            let elapsed_ticks = subtract_rtc(header.rtc(), first.rtc);
            if header.is_verified::<P>() && elapsed_ticks > SELECTION_TICKS + MAX_WRITE_DELAY {
                break;
            }
            let candidate = parse_time_packet(packet).filter(|_| elapsed_ticks <= SELECTION_TICKS);
            best = candidate.filter(|time| get_rank(time) < get_rank(&best)).unwrap_or(best);
        }
        let channel = requested_channel.unwrap_or(best.channel);
        let first_year = first.year.filter(|_| first.is_external && first.channel != channel);
        Ok(Some(TimeSource {
            channel,
            is_candidate: best.channel == channel,
            first_day_of_year: if first_year.is_some() { first } else { best }.day_of_year,
            first_year,
        }))
    }
}
