//! Recognizes the ends of a file that fail no query: a truncated packet of another type, and padding.

use std::ops::Range;

use bowyer::stream::Window;
use bowyer::{Damage, DamageKind, File, Frame, Record, Result};

use super::packet::{CSDW_LEN, HEADER_LEN, Header, MAX_PACKET_LEN, Payload, TMATS, frame_packet};

/// The length of an intra-packet header and its word.
const MIN_PADDED_DATA_LEN: usize = 8;

/// The maximum number of bytes that align a packet's length.
const MAX_FILLER_LEN: usize = 3;

/// Makes a truncated last packet harmless unless it has the type `P`.
pub fn classify_truncation<P: Payload>(file: &File, corruption: &mut Damage) -> Result<()> {
    let head = file.read(corruption.offset, HEADER_LEN)?;
    if let Ok(header) = Header::parse(&head)
        && header.data_type() != P::DATA_TYPE
    {
        corruption.kind = DamageKind::Harmless;
        corruption.reason = format!(
            "the recording is truncated inside a packet of type {:#04X}, so later words may be \
             missing",
            header.data_type()
        );
    }
    Ok(())
}

/// Makes `corruption` harmless if it is padding from a packet to the end of the file or to a setup
/// record.
pub fn classify_padding(file: &File, corruption: &mut Damage) -> Result<()> {
    let end = corruption.offset + corruption.length;
    if corruption.offset == 0 || !is_padding_range(file, corruption.offset..end)? {
        return Ok(());
    }
    let next = file.read(end, HEADER_LEN)?;
    let position = match Header::parse(&next) {
        _ if next.is_empty() => "follow the last packet",
        Ok(header) if header.data_type() == TMATS => "precede a setup record",
        _ => return Ok(()),
    };
    corruption.kind = DamageKind::Harmless;
    corruption.reason = format!("{} bytes of padding {position}", corruption.length);
    Ok(())
}

/// Returns a bad record if `packet` has the type `P` and no checksum, and padding starts within its
/// data and continues after it.
#[inline]
pub fn detect_padded_payload<P: Payload>(file: &File, packet: Record) -> Result<Option<Damage>> {
    let header = Header::from_packet(packet.bytes);
    if header.data_type() != P::DATA_TYPE || header.checksum_len() > 0 {
        return Ok(None);
    }
    let tail = packet.bytes[header.data_range()][CSDW_LEN..].last_chunk::<MIN_PADDED_DATA_LEN>();
    if !tail.is_some_and(|tail| *tail == [0x00; _] || *tail == [0xFF; _]) {
        return Ok(None);
    }
    let len = packet.bytes.len() as u64;
    let next = file.read(packet.offset + len, 1)?;
    let reason = "the packet is truncated, and padding replaces its last words";
    Ok(next.iter().any(is_padding).then(|| Damage::bad_record(packet.offset, len, reason)))
}

/// `range` starts with a packet. If that is unverified, returns the offset within it from which
/// consecutive packets reach the padding at the end of `range`.
pub fn find_enclosed_packets<P: Payload>(file: &File, range: Range<u64>) -> Result<Option<u64>> {
    let head = file.read(range.start, HEADER_LEN)?;
    let Some(header) = Header::parse(&head).ok().filter(|h| !h.is_verified::<P>()) else {
        return Ok(None);
    };
    let len = (range.end - range.start).min(2 * MAX_PACKET_LEN as u64);
    let bytes = file.read(range.start, len as usize)?;
    let content_len = bytes.iter().rposition(|byte| !is_padding(byte)).map_or(0, |i| i + 1);
    // Packets that end where the enclosing one ends are its payload.
    let payload_ends = header.packet_len() - MAX_FILLER_LEN..=header.packet_len();
    let mut start = HEADER_LEN;
    while start < content_len.min(header.packet_len()) {
        let (first, mut next) = (start, start);
        start += 1;
        while next < content_len
            && let Frame::Verified(len) | Frame::Skip(len) = frame_packet::<P>(&bytes[next..])
        {
            start = next + 1;
            next += len;
        }
        if (content_len..=bytes.len()).contains(&next) && !payload_ends.contains(&next) {
            let is_padded = is_padding_range(file, range.start + next as u64..range.end)?;
            return Ok(is_padded.then_some(range.start + first as u64));
        }
    }
    Ok(None)
}

fn is_padding(byte: &u8) -> bool {
    matches!(byte, 0x00 | 0xFF)
}

fn is_padding_range(file: &File, mut range: Range<u64>) -> Result<bool> {
    // Most corrupt ranges differ from padding in their first bytes, so they need no window.
    let head_len = (range.end - range.start).min(HEADER_LEN as u64);
    if !file.read(range.start, head_len as usize)?.iter().all(is_padding) {
        return Ok(false);
    }
    let mut window = Window::new(file.clone(), 0);
    while !range.is_empty() {
        let bytes = window.get(range.start, 1)?;
        let len = (range.end - range.start).min(bytes.len() as u64);
        if len == 0 || !bytes[..len as usize].iter().all(is_padding) {
            return Ok(false);
        }
        range.start += len;
    }
    Ok(true)
}
