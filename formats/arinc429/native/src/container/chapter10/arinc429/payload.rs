//! The words in one ARINC 429 packet.

use std::ops::Range;

use bowyer::Record;

use super::bus_names::BusNames;
use crate::container::chapter10::packet::{CSDW_LEN, Header, Payload, read_u16};
use crate::container::chapter10::reference::TimeReference;
use crate::container::run::{MAX_RUN_LEN, RowSink, Run};
use crate::word::flag;

/// Selects the gap time, which is the ticks since the previous word, in a word's header.
const GAP_MASK: u32 = 0xF_FFFF;
const RTC_MASK: u64 = (1 << 48) - 1;

// Times within a run are 32-bit values, so that their loops vectorize.
const _: () = assert!(MAX_RUN_LEN as u64 * GAP_MASK as u64 + 10 < u32::MAX as u64);

/// An intra-packet header followed by its word.
type Entry = [[u8; 4]; 2];

static IDENTITY_INDICES: [u32; MAX_RUN_LEN] = {
    let (mut indices, mut i) = ([0; MAX_RUN_LEN], 0);
    while i < MAX_RUN_LEN {
        indices[i] = i as u32;
        i += 1;
    }
    indices
};

/// ARINC 429 data, format 0.
pub struct Arinc429Payload;

impl Payload for Arinc429Payload {
    const DATA_TYPE: u8 = 0x38;

    fn validate(data: &[u8]) -> Result<(), &'static str> {
        let is_valid = data.len() >= CSDW_LEN
            && usize::from(read_u16(data, 0)) == (data.len() - CSDW_LEN) / size_of::<Entry>();
        is_valid.then_some(()).ok_or("the packet's word count does not match its data length")
    }
}

/// Splits a packet into runs.
pub struct PacketCursor {
    packet_offset: u64,
    /// The byte range of the unread entries within the packet.
    remaining: Range<usize>,
    word_count: usize,
    /// The RTC of the last word read, or of the packet before the first run.
    rtc: u64,
    /// The same time, in ticks since the start of the reference's year.
    ticks_of_year: i64,
    reference: Option<TimeReference>,
}

/// Buffers that are reused for each run.
#[derive(Default)]
pub struct RunBuffers {
    elapsed_ticks: Vec<u32>,
    gather: GatherBuffers,
}

/// Buffers for a contiguous copy of selected words of a run.
#[derive(Default)]
struct GatherBuffers {
    entries: Vec<Entry>,
    elapsed_ticks: Vec<u32>,
}

impl PacketCursor {
    pub fn new(packet: Record, reference: Option<TimeReference>) -> Self {
        let header = Header::from_packet(packet.bytes);
        let (start, rtc) = (header.data_range().start + CSDW_LEN, header.rtc());
        let word_count = (header.data_range().end - start) / size_of::<Entry>();
        PacketCursor {
            packet_offset: packet.offset,
            remaining: start..start + word_count * size_of::<Entry>(),
            word_count,
            rtc,
            ticks_of_year: reference.map_or(0, |reference| reference.to_ticks_of_year(rtc)),
            reference,
        }
    }

    /// Returns the number of words in the whole packet.
    pub fn word_count(&self) -> usize {
        self.word_count
    }

    pub fn is_at_end(&self) -> bool {
        self.remaining.is_empty()
    }

    /// Returns the next run of at most `max_len` words of `packet`.
    pub fn next_run<'a>(
        &mut self,
        packet: &'a [u8],
        max_len: usize,
        buses: &'a BusNames,
        buffers: &'a mut RunBuffers,
    ) -> PacketRun<'a> {
        let entries: &[Entry] = packet[self.remaining.clone()].as_chunks().0.as_chunks().0;
        let entries = &entries[..entries.len().min(max_len)];
        let channel = Header::from_packet(packet).channel();
        let micros_of_year = self.ticks_of_year.div_euclid(10);
        let base = RunBase {
            offset: self.packet_offset + self.remaining.start as u64 + 4,
            channel,
            bus_name_indices: buses.get_indices(channel),
            rtc: self.rtc,
            remainder_ticks: self.ticks_of_year.rem_euclid(10) as u32,
            time_of_year: self.reference.map(|r| TimeOfYear::new(r, micros_of_year)),
            timestamp: self.reference.and_then(|r| Some(r.year_start? + micros_of_year)),
        };
        self.remaining.start += size_of_val(entries);
        if !self.is_at_end() {
            let elapsed_ticks: u32 = entries.iter().map(read_gap).sum();
            self.rtc += u64::from(elapsed_ticks);
            self.ticks_of_year += i64::from(elapsed_ticks);
        }

        PacketRun {
            base,
            entries,
            elapsed_ticks: ensure_len(&mut buffers.elapsed_ticks, entries.len()),
            entry_indices: &IDENTITY_INDICES[..entries.len()],
            gather: &mut buffers.gather,
        }
    }
}

/// The values that a run's words share, and the base values of their offsets and times.
#[derive(Clone, Copy)]
struct RunBase<'a> {
    offset: u64,
    channel: u16,
    bus_name_indices: &'a [u16; 256],
    rtc: u64,
    /// The ticks that remain after truncating `time_of_year` and `timestamp` to microseconds.
    remainder_ticks: u32,
    time_of_year: Option<TimeOfYear>,
    timestamp: Option<i64>,
}

/// The time of year at the start of a run, in microseconds. The year can roll over within the run.
#[derive(Clone, Copy)]
struct TimeOfYear {
    start: i64,
    /// The time from `start` to the end of the year, saturated to 32 bits.
    until_rollover: u32,
    year_len: i64,
}

impl TimeOfYear {
    /// `micros` is relative to the start of the reference's year, and may be in an adjacent year.
    fn new(reference: TimeReference, micros: i64) -> Self {
        let (start, year_len) = reference.to_time_of_year(micros);
        let until_rollover = u32::try_from(year_len - start).unwrap_or(u32::MAX);
        TimeOfYear { start, until_rollover, year_len }
    }
}

pub struct PacketRun<'a> {
    base: RunBase<'a>,
    entries: &'a [Entry],
    /// For each word, the ticks since `base`.
    elapsed_ticks: &'a mut [u32],
    /// For each word, the index of its entry relative to `base`.
    entry_indices: &'a [u32],
    gather: &'a mut GatherBuffers,
}

impl PacketRun<'_> {
    #[inline]
    fn header(&self, i: usize) -> u32 {
        u32::from_le_bytes(self.entries[i][0])
    }

    #[inline]
    fn elapsed_micros(&self, i: usize) -> u32 {
        (self.base.remainder_ticks + self.elapsed_ticks[i]) / 10
    }
}

impl Run for PacketRun<'_> {
    #[inline]
    fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    fn word(&self, i: usize) -> u32 {
        u32::from_le_bytes(self.entries[i][1])
    }

    #[inline]
    fn offset(&self, i: usize) -> u64 {
        self.base.offset + u64::from(size_of::<Entry>() as u32 * self.entry_indices[i])
    }

    #[inline]
    fn flags(&self, i: usize) -> u8 {
        // Header bits 21 to 23 have the same order as the constants in `flag`.
        (self.header(i) >> 21) as u8 & 7 | flag::RECORDED
    }

    #[inline]
    fn channel(&self, _: usize) -> Option<i32> {
        Some(self.base.channel.into())
    }

    #[inline]
    fn bus(&self, i: usize) -> Option<i32> {
        Some((self.header(i) >> 24) as i32)
    }

    #[inline]
    fn bus_name(&self, i: usize) -> u16 {
        self.base.bus_name_indices[usize::from(self.entries[i][0][3])]
    }

    #[inline]
    fn prepare_times(&mut self) {
        let mut sum = 0;
        for (elapsed, entry) in self.elapsed_ticks.iter_mut().zip(self.entries) {
            sum += read_gap(entry);
            *elapsed = sum;
        }
    }

    #[inline]
    fn rtc(&self, i: usize) -> Option<i64> {
        Some(((self.base.rtc + u64::from(self.elapsed_ticks[i])) & RTC_MASK) as i64)
    }

    #[inline]
    fn timestamp(&self, i: usize) -> Option<i64> {
        Some(self.base.timestamp? + i64::from(self.elapsed_micros(i)))
    }

    #[inline]
    fn time_of_year(&self, i: usize) -> Option<i64> {
        let (base, micros) = (self.base.time_of_year?, self.elapsed_micros(i));
        let time = base.start + i64::from(micros);
        Some(time - if micros < base.until_rollover { 0 } else { base.year_len })
    }

    #[inline]
    fn is_contiguous(&self) -> bool {
        self.entry_indices.as_ptr() == IDENTITY_INDICES.as_ptr()
    }

    #[inline]
    fn may_have_nulls(&self) -> bool {
        self.base.timestamp.is_none()
    }

    /// Copies the words to a contiguous buffer first, so that the loop for each field vectorizes.
    #[inline]
    fn gather_rows(&mut self, indices: &[u32], rows: &mut impl RowSink) {
        let len = indices.len();
        let GatherBuffers { entries, elapsed_ticks } = &mut *self.gather;
        let (entries, elapsed_ticks) = (ensure_len(entries, len), ensure_len(elapsed_ticks, len));
        let (all_entries, all_ticks) = (self.entries, &self.elapsed_ticks[..self.entries.len()]);
        for ((entry, ticks), &i) in entries.iter_mut().zip(elapsed_ticks.iter_mut()).zip(indices) {
            (*entry, *ticks) = (all_entries[i as usize], all_ticks[i as usize]);
        }
        let (base, gather) = (self.base, &mut GatherBuffers::default());
        let gathered = PacketRun { base, entries, elapsed_ticks, entry_indices: indices, gather };
        rows.append_rows(&gathered, 0..len);
    }
}

#[inline]
fn read_gap([header, _]: &Entry) -> u32 {
    u32::from_le_bytes(*header) & GAP_MASK
}

/// Returns the first `len` elements of `buffer`, which grows if necessary.
#[inline]
fn ensure_len<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}
