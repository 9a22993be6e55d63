//! The facts about the start of a file that all of its splits share.

use bowyer::{File, Result};

use super::packet::{Payload, scan_packets_from};
use super::time_packet::parse_time_packet;
use super::timeline::extend_setup_range;
use super::tmats::find_setup_end;

/// The number of bytes after the setup record that are searched for a time packet.
const MAX_SEARCH_LEN: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub struct FileStart {
    /// The offset of the first valid time packet.
    pub time_offset: u64,
    /// The offset of the last setup record before it.
    pub setup_offset: Option<u64>,
}

impl FileStart {
    /// Returns `None` if there is no valid time packet near the start of `file`.
    pub fn read<P: Payload>(file: &File) -> Result<Option<Self>> {
        let search_len = find_setup_end(file, 0)? + MAX_SEARCH_LEN;
        let (mut packets, mut setup) = (scan_packets_from::<P>(file, 0, search_len)?, None);
        while let Some(packet) = packets.next_record()? {
            setup = extend_setup_range(setup, packet);
            if parse_time_packet(packet).is_some() {
                let setup_offset = setup.map(|(start, _)| start);
                return Ok(Some(FileStart { time_offset: packet.offset, setup_offset }));
            }
        }
        Ok(None)
    }
}
