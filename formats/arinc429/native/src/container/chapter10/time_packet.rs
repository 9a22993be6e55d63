//! Parses the time in time packets and secondary headers.

use bowyer::Record;
use jiff::Timestamp;
use jiff::civil::{Date, date};
use jiff::tz::Offset;

use super::leap_seconds::SECONDS_FROM_1900_TO_1970;
use super::packet::{
    CSDW_LEN, HEADER_LEN, Header, TICKS_PER_SECOND, TIME, read_u16, read_u32, subtract_rtc,
};

pub const TICKS_PER_DAY: i64 = 86_400 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeScale {
    /// An IRIG time code or the recorder's own clock, which can be set to local time.
    Unspecified,
    Utc,
    Gps,
    Tai,
}

/// The recorded calendar time at one RTC value.
#[derive(Clone, Copy, Debug)]
pub struct PacketTime {
    /// The file offset of the packet that contains it.
    pub offset: u64,
    pub channel: u16,
    pub rtc: u64,
    pub scale: TimeScale,
    pub is_external: bool,
    /// `None` in the day-of-year format.
    pub year: Option<i16>,
    pub is_leap_year: bool,
    /// Starts at 1.
    pub day_of_year: i16,
    ticks_of_day: i64,
}

/// Returns `None` if `packet` is not a time packet or its time is invalid.
pub fn parse_time_packet(packet: Record) -> Option<PacketTime> {
    let header =
        Some(Header::from_packet(packet.bytes)).filter(|header| header.is_time_packet())?;
    let (csdw, body) = packet.bytes[header.data_range()].split_first_chunk::<CSDW_LEN>()?;
    let parse = if header.data_type() == TIME { parse_bcd_time } else { parse_network_time };
    parse(packet, u32::from_le_bytes(*csdw), body)
}

/// Returns the time in the secondary header of `packet`, if that is the packet's time source.
pub fn parse_secondary_header(packet: Record) -> Option<PacketTime> {
    if !Header::from_packet(packet.bytes).has_ieee1588_time() {
        return None;
    }
    let [nanos, seconds] = [0, 4].map(|offset| read_u32(packet.bytes, HEADER_LEN + offset));
    PacketTime::new(packet, TimeScale::Tai, true).with_unix_time(seconds.into(), nanos.into())
}

impl PacketTime {
    pub fn ticks_of_year(self) -> i64 {
        i64::from(self.day_of_year - 1) * TICKS_PER_DAY + self.ticks_of_day
    }

    /// Returns the ticks by which this time is later than `previous` and the RTC predict.
    pub fn measure_step(self, previous: PacketTime) -> i64 {
        let predicted = previous.ticks_of_year() + subtract_rtc(self.rtc, previous.rtc);
        let step = self.ticks_of_year() - predicted;
        let days_between_years = match (previous.year, self.year) {
            (Some(from), Some(to)) if from == to => 0,
            (Some(from), Some(to)) => {
                date(to, 1, 1).duration_since(date(from, 1, 1)).as_hours() / 24
            }
            // Without dates, a step is at most half a year.
            _ if step < -183 * TICKS_PER_DAY => 365 + i64::from(previous.is_leap_year),
            _ => 0,
        };
        step + days_between_years * TICKS_PER_DAY
    }

    /// Creates the time January 1 00:00 of an unknown year.
    fn new(packet: Record, scale: TimeScale, is_external: bool) -> Self {
        let header = Header::from_packet(packet.bytes);
        PacketTime {
            offset: packet.offset,
            channel: header.channel(),
            rtc: header.rtc(),
            scale,
            is_external,
            year: None,
            is_leap_year: false,
            day_of_year: 1,
            ticks_of_day: 0,
        }
    }

    fn with_unix_time(self, seconds: i64, nanos: i64) -> Option<Self> {
        let date = Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?).date();
        let ticks_of_day = seconds % 86_400 * TICKS_PER_SECOND + nanos / 100;
        (nanos < 1_000_000_000).then(|| self.with_date(date, ticks_of_day))
    }

    fn with_date(self, date: Date, ticks_of_day: i64) -> Self {
        let (year, is_leap_year) = (Some(date.year()), date.in_leap_year());
        PacketTime { year, is_leap_year, day_of_year: date.day_of_year(), ticks_of_day, ..self }
    }
}

fn parse_bcd_time(packet: Record, csdw: u32, body: &[u8]) -> Option<PacketTime> {
    let scale = match csdw >> 4 & 15 {
        4 => TimeScale::Utc,
        5 => TimeScale::Gps,
        15 => return None,
        _ => TimeScale::Unspecified,
    };
    let time = PacketTime::new(packet, scale, csdw & 15 == 1);
    let has_date = csdw & 0x200 != 0;
    if body.len() < if has_date { 8 } else { 6 } {
        return None;
    }
    let field = |index: usize, mask: u8, max: i16| decode_bcd((body[index] & mask).into(), max);
    // Second 60 is a leap second.
    let (hours, minutes, seconds) = (field(3, 0x3F, 23)?, field(2, 0x7F, 59)?, field(1, 0x7F, 60)?);
    let seconds = (i64::from(hours) * 60 + i64::from(minutes)) * 60 + i64::from(seconds);
    let ticks_of_day =
        seconds * TICKS_PER_SECOND + i64::from(field(0, 0xFF, 99)?) * TICKS_PER_SECOND / 100;
    if has_date {
        let year = decode_bcd(read_u16(body, 6) & 0x3FFF, 3999).filter(|&year| year > 0)?;
        let date = Date::new(year, field(5, 0x1F, 12)? as i8, field(4, 0x3F, 31)? as i8).ok()?;
        return Some(time.with_date(date, ticks_of_day));
    }
    let day_of_year = decode_bcd(read_u16(body, 4) & 0x3FF, 366).filter(|&day| day > 0)?;
    let is_leap_year = csdw & 0x100 != 0 || day_of_year == 366;
    Some(PacketTime { is_leap_year, day_of_year, ticks_of_day, ..time })
}

fn parse_network_time(packet: Record, csdw: u32, body: &[u8]) -> Option<PacketTime> {
    if csdw & 15 == 0 || body.len() < 8 {
        return None;
    }
    let (seconds, fraction) = (i64::from(read_u32(body, 0)), i64::from(read_u32(body, 4)));
    let is_ptp = csdw >> 4 & 15 != 0;
    if is_ptp {
        return PacketTime::new(packet, TimeScale::Tai, true).with_unix_time(seconds, fraction);
    }
    // NTP seconds wrap in 2036.
    let seconds = (seconds - SECONDS_FROM_1900_TO_1970).rem_euclid(1 << 32);
    // Round to nearest, because writers truncate when they convert a decimal fraction to binary.
    let nanos = ((fraction * 1_000_000_000 + (1 << 31)) >> 32).min(999_999_999);
    PacketTime::new(packet, TimeScale::Utc, true).with_unix_time(seconds, nanos)
}

/// Returns `None` if a digit of `packed` is above 9 or the value is above `max`.
#[inline]
fn decode_bcd(packed: u16, max: i16) -> Option<i16> {
    let [a, b, c, d] = [12, 8, 4, 0].map(|shift| (packed >> shift & 15) as i16);
    let value = ((a * 10 + b) * 10 + c) * 10 + d;
    (a < 10 && b < 10 && c < 10 && d < 10 && value <= max).then_some(value)
}
