//! Chapter 10 recordings. Headers get valid checksums, which a fuzzer would rarely generate.

#![no_main]

use arbitrary::Arbitrary;
use bowyer::testing::Read;
use bowyer_arinc429::Arinc429;
use bowyer_fuzz::Partitioning;

#[derive(Arbitrary, Debug)]
enum Segment {
    Packet(Packet),
    /// Removes this many bytes from the end of the preceding data.
    Truncate(u8),
    Bytes(Vec<u8>),
}

#[derive(Arbitrary, Debug)]
struct Packet {
    channel: u8,
    flags: u8,
    rtc: [u8; 6],
    secondary: [u8; 10],
    /// Added to the lengths in the header, in units of four bytes.
    excess_len: Option<u16>,
    body: Body,
}

#[derive(Arbitrary, Debug)]
enum Body {
    Words(Vec<[u8; 8]>),
    Time([u8; 12]),
    NetworkTime([u8; 12]),
    /// Lines of `R-1\KEY-n-m:value;`.
    Tmats(Vec<(u8, u8, u8, String)>),
    /// Recorded Ethernet, which can contain other packets.
    Nested(Box<Packet>),
    Other(u8, Vec<u8>),
}

impl Body {
    fn encode_type_and_data(&self) -> (u8, Vec<u8>) {
        match self {
            Body::Words(words) => {
                (0x38, [&(words.len() as u32).to_le_bytes(), words.as_flattened()].concat())
            }
            Body::Time(data) => (0x11, data.to_vec()),
            Body::NetworkTime(data) => (0x12, data.to_vec()),
            Body::Tmats(lines) => {
                let lines = lines.iter().map(|(key, n, m, value)| match key % 3 {
                    0 => format!("R-1\\TK1-{n}:{m};"),
                    1 => format!("R-1\\ASN-{n}-{m}:{value};"),
                    _ => format!("R-1\\ANM-{n}-{m}:{value};"),
                });
                (0x01, format!("\0\0\0\0{}", lines.collect::<String>()).into_bytes())
            }
            Body::Nested(packet) => (0x68, packet.encode()),
            Body::Other(data_type, data) => (*data_type, data.clone()),
        }
    }
}

impl Packet {
    fn encode(&self) -> Vec<u8> {
        let (data_type, data) = self.body.encode_type_and_data();
        let secondary =
            if self.flags & 0x80 == 0 { vec![] } else { append_checksum(&self.secondary) };
        let len = (24 + secondary.len() + data.len()).next_multiple_of(4);
        let excess_len = 4 * usize::from(self.excess_len.unwrap_or(0));
        let header = [
            &[0x25, 0xEB, self.channel, 0][..],
            &((len + excess_len) as u32).to_le_bytes(),
            &((data.len() + excess_len) as u32).to_le_bytes(),
            // Few packets get a data checksum, because a random one is almost always invalid.
            &[6, 0, if self.channel == 0xFF { self.flags } else { self.flags & !3 }, data_type],
            &self.rtc,
        ];
        let mut bytes = [append_checksum(&header.concat()), secondary, data].concat();
        bytes.resize(len, 0);
        bytes
    }
}

fn append_checksum(bytes: &[u8]) -> Vec<u8> {
    let words = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    [bytes, &words.fold(0, u16::wrapping_add).to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(|input: (Partitioning, Option<u16>, Vec<Segment>)| {
    let (partitioning, year, segments) = input;
    let has_later_setup = segments.iter().enumerate().any(|(index, segment)| match segment {
        Segment::Packet(packet) => match packet.body {
            Body::Tmats(_) => index > 0,
            Body::Nested(_) | Body::Other(..) => true,
            _ => false,
        },
        Segment::Truncate(_) => false,
        Segment::Bytes(bytes) => bytes.len() >= 24,
    });
    let mut bytes = Vec::new();
    for segment in segments {
        match segment {
            Segment::Packet(packet) => bytes.extend(packet.encode()),
            Segment::Truncate(count) => bytes.truncate(bytes.len().saturating_sub(count.into())),
            Segment::Bytes(raw_bytes) => bytes.extend(raw_bytes),
        }
    }
    let mut read = Read::new(&bytes).path("flight.c10");
    // A split read of bus_name may fail, but only if there is a setup record after the first packet.
    if has_later_setup {
        read =
            read.columns(&["timestamp", "time_of_year", "rtc", "channel", "word", "file_offset"]);
    }
    if let Some(year) = year {
        read = read.option("year", &year.to_string());
    }
    partitioning.assert_matches_unsplit_read::<Arinc429>(read, bytes.len());
});
