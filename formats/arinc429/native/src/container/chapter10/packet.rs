//! Packet headers, checksums and framing.

use std::marker::PhantomData;
use std::ops::Range;

use bowyer::stream::{Framing, Records};
use bowyer::{File, Frame, Result};

pub const HEADER_LEN: usize = 24;
const SECONDARY_HEADER_LEN: usize = 12;
const SYNC_PATTERN: [u8; 2] = [0x25, 0xEB];
pub const MAX_PACKET_LEN: usize = 524_288;
const MAX_TMATS_PACKET_LEN: usize = 134_217_728;

/// The length of the channel-specific data word (CSDW) at the start of each packet's data.
pub const CSDW_LEN: usize = 4;

/// One tick of the relative time counter (RTC) is 100 ns.
pub const TICKS_PER_SECOND: i64 = 10_000_000;

// Data types.
pub const TMATS: u8 = 0x01;
pub const TIME: u8 = 0x11;
pub const NETWORK_TIME: u8 = 0x12;

/// The type of packet that a reader decodes, in addition to time packets.
pub trait Payload {
    /// The value of the header's data type field.
    const DATA_TYPE: u8;

    /// Validates a packet's `data`, which starts with the CSDW. An error is the reason.
    fn validate(data: &[u8]) -> Result<(), &'static str>;
}

/// A packet's primary header.
#[derive(Clone, Copy)]
pub struct Header<'a>(&'a [u8; HEADER_LEN]);

pub fn read_u16(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

pub fn read_u32(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes([bytes[offset], bytes[offset + 1], bytes[offset + 2], bytes[offset + 3]])
}

/// Returns the signed 48-bit difference between two values of the RTC.
#[inline]
pub fn subtract_rtc(rtc: u64, earlier_rtc: u64) -> i64 {
    (rtc.wrapping_sub(earlier_rtc) << 16) as i64 >> 16
}

impl<'a> Header<'a> {
    /// Parses the header at the start of `bytes`. An error is the result for the record scanner.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Frame> {
        if bytes.iter().zip(SYNC_PATTERN).any(|(&byte, sync)| byte != sync) {
            return Err(Frame::Invalid("no Chapter 10 sync pattern"));
        }
        let header = Header(bytes.first_chunk().ok_or(Frame::NeedMore)?);
        let max_len =
            if header.data_type() == TMATS { MAX_TMATS_PACKET_LEN } else { MAX_PACKET_LEN };
        if sum_u16(&header.0[..22]) != read_u16(header.0, 22) {
            Err(Frame::Invalid("invalid packet header checksum"))
        } else if header.packet_len() > max_len || !header.packet_len().is_multiple_of(4) {
            Err(Frame::Invalid(
                "the packet length exceeds the Chapter 10 maximum or is not a multiple of 4",
            ))
        } else if header.min_packet_len() > header.packet_len() {
            Err(Frame::Invalid("the data length exceeds the packet length"))
        } else {
            Ok(header)
        }
    }

    /// Returns the header of a packet that [`PacketFraming`] has already validated.
    pub fn from_packet(packet: &'a [u8]) -> Self {
        Header(packet.first_chunk().expect("a framed packet has a header"))
    }

    pub fn channel(self) -> u16 {
        read_u16(self.0, 2)
    }

    pub fn packet_len(self) -> usize {
        read_u32(self.0, 4) as usize
    }

    pub fn data_type(self) -> u8 {
        self.0[15]
    }

    pub fn is_time_packet(self) -> bool {
        matches!(self.data_type(), TIME | NETWORK_TIME)
    }

    /// Returns whether a reader of `P` verifies the packet's data. It does not verify other types,
    /// because real recordings contain some with invalid data checksums.
    pub fn is_verified<P: Payload>(self) -> bool {
        self.data_type() == P::DATA_TYPE || self.is_time_packet()
    }

    /// Returns the number that increments, modulo 256, with each packet of the channel.
    pub fn sequence_number(self) -> u8 {
        self.0[13]
    }

    /// Returns the 48-bit relative time counter (RTC).
    pub fn rtc(self) -> u64 {
        u64::from(read_u32(self.0, 16)) | u64::from(read_u16(self.0, 20)) << 32
    }

    pub fn has_overflow_flag(self) -> bool {
        self.flags() & 0x10 != 0
    }

    /// Returns whether the packet's time source is a secondary header in IEEE 1588 format.
    pub fn has_ieee1588_time(self) -> bool {
        self.flags() & 0xCC == 0xC4
    }

    /// Returns the range of the CSDW and the data within the packet.
    pub fn data_range(self) -> Range<usize> {
        let start = HEADER_LEN + if self.flags() & 0x80 != 0 { SECONDARY_HEADER_LEN } else { 0 };
        start..start + read_u32(self.0, 8) as usize
    }

    fn flags(self) -> u8 {
        self.0[14]
    }

    pub fn checksum_len(self) -> usize {
        [0, 1, 2, 4][usize::from(self.flags() & 3)]
    }

    /// Returns the length that the packet has with the minimum filler.
    fn min_packet_len(self) -> usize {
        (self.data_range().end + self.checksum_len()).next_multiple_of(4)
    }
}

/// Iterates over all packets. Of an unverified packet, only the header may be used.
pub type PacketScanner<P> = Records<PacketFraming<P>>;

/// Returns a scanner of the packets that start in `range` of `file`.
pub fn scan_packets<P: Payload>(file: &File, range: Range<u64>) -> Result<PacketScanner<P>> {
    Ok(Records::new(file.clone(), range, 0, PacketFraming(PhantomData))?.with_skipped_records())
}

/// Returns a scanner of the packets that start in the `len` bytes from `offset`, which is 0 or the
/// offset of a packet. It reads nothing before `offset`.
pub fn scan_packets_from<P: Payload>(
    file: &File,
    offset: u64,
    len: u64,
) -> Result<PacketScanner<P>> {
    let framing = PacketFraming(PhantomData);
    Ok(Records::new(file.clone(), offset..offset + len, offset, framing)?.with_skipped_records())
}

/// Verifies time packets and packets of type `P`, and skips all others.
pub struct PacketFraming<P>(PhantomData<P>);

impl<P: Payload> Framing for PacketFraming<P> {
    #[inline]
    fn max_len(&self) -> usize {
        MAX_PACKET_LEN
    }

    #[inline]
    fn frame(&self, bytes: &[u8]) -> Frame {
        frame_packet::<P>(bytes)
    }

    /// Packets that chain from inside a truncated packet exactly to the end of the file are the
    /// file's own. Recorded traffic that contains packets rarely ends at one of their boundaries.
    fn may_enclose(&self, _bytes: &[u8]) -> bool {
        false
    }
}

#[inline]
pub fn frame_packet<P: Payload>(bytes: &[u8]) -> Frame {
    Header::parse(bytes).map_or_else(|frame| frame, |header| frame_body::<P>(header, bytes))
}

fn frame_body<P: Payload>(header: Header, bytes: &[u8]) -> Frame {
    // Without this check, an oversized packet length would skip the next packets as filler.
    let (min_len, len) = (header.min_packet_len(), header.packet_len());
    if min_len + HEADER_LEN <= len.min(MAX_PACKET_LEN) {
        match bytes.get(min_len..min_len + HEADER_LEN).map(Header::parse) {
            None => return Frame::NeedMore,
            Some(Ok(_)) => return Frame::Invalid("the packet length overlaps the next packet"),
            Some(Err(_)) => {}
        }
    }
    if !header.is_verified::<P>() {
        return Frame::Skip(len);
    }
    let Some(packet) = bytes.get(..len) else { return Frame::NeedMore };
    let data = header.data_range();
    if !verify_secondary_header(&packet[HEADER_LEN..data.start]) {
        Frame::Invalid("invalid secondary header checksum")
    } else if !verify_body(&packet[data.start..], header.checksum_len()) {
        Frame::Invalid("invalid packet data checksum")
    } else if header.data_type() == P::DATA_TYPE
        && let Err(reason) = P::validate(&packet[data])
    {
        Frame::Invalid(reason)
    } else {
        Frame::Verified(len)
    }
}

/// Accepts a sum of bytes or a sum of 16-bit words, because recorders use both.
fn verify_secondary_header(header: &[u8]) -> bool {
    let Some((content, checksum)) = header.split_last_chunk() else { return true };
    let byte_sum = content.iter().map(|&byte| u16::from(byte)).sum();
    [byte_sum, sum_u16(content)].contains(&u16::from_le_bytes(*checksum))
}

fn verify_body(body: &[u8], checksum_len: usize) -> bool {
    let (content, checksum) = body.split_at(body.len() - checksum_len);
    match checksum_len {
        1 => content.iter().copied().fold(0, u8::wrapping_add) == checksum[0],
        2 => sum_u16(content) == read_u16(checksum, 0),
        4 => {
            let words = content.as_chunks().0.iter().copied().map(u32::from_le_bytes);
            words.fold(0, u32::wrapping_add) == read_u32(checksum, 0)
        }
        _ => true,
    }
}

#[inline]
fn sum_u16(bytes: &[u8]) -> u16 {
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).fold(0, u16::wrapping_add)
}
