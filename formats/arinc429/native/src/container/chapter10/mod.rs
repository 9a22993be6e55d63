//! IRIG 106 Chapter 10 recordings.
//!
//! Only the module `arinc429` is specific to a bus. Packets, time and TMATS are independent of it.

mod arinc429;
mod clock;
mod file_end;
mod file_start;
mod inventory;
mod leap_seconds;
mod options;
mod packet;
mod reader;
mod reference;
mod time_packet;
mod time_source;
mod timeline;
mod tmats;

pub use arinc429::{ChannelScanner, Chapter10Container};
pub use inventory::{ChannelSummary, PacketInstant};
pub use options::{ClockOptions, TIME_CHANNEL, TIME_SCALE};
pub use packet::HEADER_LEN;

use packet::Header;

const SUFFIXES: [&str; 3] = [".c10", ".ch10", ".tf10"];

/// Returns whether `head` starts with a valid packet header or `name` has a Chapter 10 suffix.
pub fn is_recording(name: &str, head: &[u8]) -> bool {
    let name = name.to_ascii_lowercase();
    Header::parse(head).is_ok() || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}
