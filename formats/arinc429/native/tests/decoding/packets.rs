//! Generates synthetic Chapter 10 packets, independently of the decoder's code.

use bowyer::testing::Read;
use jiff::Timestamp;
use jiff::tz::Offset;

/// In ticks of the relative time counter.
pub const SECOND: i64 = 10_000_000;

pub const PCM: u8 = 0x09;
pub const VIDEO: u8 = 0x40;
pub const ETHERNET: u8 = 0x68;

// The source, format and date form in a time packet's CSDW.
pub const INTERNAL_CLOCK: u32 = 0x230;
pub const IRIG_B: u32 = 0x201;
pub const NATIVE_GPS: u32 = 0x251;
pub const HAS_DATE: u32 = 0x200;

pub fn create_recording_read(packets: &[Vec<u8>]) -> Read {
    Read::new(packets.concat()).path("flight.c10")
}

/// Returns the microseconds since 1970 of an ISO time in UTC.
pub fn parse_micros(time: &str) -> i64 {
    format!("{time}Z").parse::<Timestamp>().unwrap().as_microsecond()
}

pub fn encode_packet(data_type: u8, channel: u16, sequence: u8, rtc: i64, data: &[u8]) -> Vec<u8> {
    let len = (24 + data.len()).next_multiple_of(4);
    let lengths = [len, data.len()].map(|len| (len as u32).to_le_bytes());
    let mut packet = [
        &[0x25, 0xEB][..],
        &channel.to_le_bytes(),
        lengths.as_flattened(),
        &[6, sequence, 0, data_type],
        &rtc.to_le_bytes()[..6],
    ]
    .concat();
    let checksum: u32 = packet.chunks(2).map(|b| u32::from(b[0]) + 256 * u32::from(b[1])).sum();
    packet.extend((checksum as u16).to_le_bytes());
    packet.extend(data);
    packet.resize(len, 0);
    packet
}

/// Returns a packet of one word on bus 0 of channel 10.
pub fn encode_word_packet(rtc: i64) -> Vec<u8> {
    encode_numbered_word_packet(10, 0, rtc)
}

pub fn encode_numbered_word_packet(channel: u16, sequence: u8, rtc: i64) -> Vec<u8> {
    encode_given_word_packet(channel, sequence, rtc, 0x603D_E0C1)
}

pub fn encode_given_word_packet(channel: u16, sequence: u8, rtc: i64, word: u32) -> Vec<u8> {
    let data = [1, 0, word].map(u32::to_le_bytes);
    encode_packet(0x38, channel, sequence, rtc, data.as_flattened())
}

pub fn encode_time_packet(channel: u16, csdw: u32, rtc: i64, unix_micros: i64) -> Vec<u8> {
    let time = Offset::UTC.to_datetime(Timestamp::from_microsecond(unix_micros).unwrap());
    let to_bcd = |value: i16| u16::from_str_radix(&value.to_string(), 16).unwrap().to_le_bytes();
    let csdw = csdw | u32::from(time.in_leap_year()) << 8;
    let mut data = csdw.to_le_bytes().to_vec();
    data.push(to_bcd(time.millisecond() / 10)[0]);
    data.extend([time.second(), time.minute(), time.hour()].map(|value| to_bcd(value.into())[0]));
    if csdw & HAS_DATE == 0 {
        data.extend(to_bcd(time.day_of_year()));
    } else {
        data.extend([time.day(), time.month()].map(|value| to_bcd(value.into())[0]));
        data.extend(to_bcd(time.year()));
    }
    encode_packet(0x11, channel, 0, rtc, &data)
}

pub fn encode_ptp_packet(rtc: i64, unix_micros: i64) -> Vec<u8> {
    let data = [0x21, unix_micros / 1_000_000, unix_micros % 1_000_000 * 1000];
    encode_packet(0x12, 1, 0, rtc, data.map(|value| (value as u32).to_le_bytes()).as_flattened())
}

pub fn encode_setup_packet(rtc: i64, text: &str) -> Vec<u8> {
    encode_packet(0x01, 0, 0, rtc, &[&[7, 0, 0, 0], text.as_bytes()].concat())
}

/// Returns TMATS text that names bus 0 of channel 10.
pub fn create_setup_text(bus_name: &str) -> String {
    format!("R-1\\TK1-1:10;R-1\\ASN-1-1:1;R-1\\ANM-1-1:{bus_name};")
}
