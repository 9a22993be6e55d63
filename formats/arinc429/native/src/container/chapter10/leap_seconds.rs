//! The difference between atomic time (TAI) and UTC.

pub const SECONDS_FROM_1900_TO_1970: i64 = 2_208_988_800;

/// TAI minus GPS time, in seconds.
pub const TAI_MINUS_GPS: i64 = 19;

/// The UTC instant, in seconds since 1900, from which each value of TAI minus UTC applies. The
/// source is the IERS file `leap-seconds.list`. The last entry is January 1, 2017.
const TAI_MINUS_UTC: [(i64, i64); 28] = [
    (2_272_060_800, 10), // 1972-01-01
    (2_287_785_600, 11), // 1972-07-01
    (2_303_683_200, 12), // 1973-01-01
    (2_335_219_200, 13), // 1974-01-01
    (2_366_755_200, 14), // 1975-01-01
    (2_398_291_200, 15), // 1976-01-01
    (2_429_913_600, 16), // 1977-01-01
    (2_461_449_600, 17), // 1978-01-01
    (2_492_985_600, 18), // 1979-01-01
    (2_524_521_600, 19), // 1980-01-01
    (2_571_782_400, 20), // 1981-07-01
    (2_603_318_400, 21), // 1982-07-01
    (2_634_854_400, 22), // 1983-07-01
    (2_698_012_800, 23), // 1985-07-01
    (2_776_982_400, 24), // 1988-01-01
    (2_840_140_800, 25), // 1990-01-01
    (2_871_676_800, 26), // 1991-01-01
    (2_918_937_600, 27), // 1992-07-01
    (2_950_473_600, 28), // 1993-07-01
    (2_982_009_600, 29), // 1994-07-01
    (3_029_443_200, 30), // 1996-01-01
    (3_076_704_000, 31), // 1997-07-01
    (3_124_137_600, 32), // 1999-01-01
    (3_345_062_400, 33), // 2006-01-01
    (3_439_756_800, 34), // 2009-01-01
    (3_550_089_600, 35), // 2012-07-01
    (3_644_697_600, 36), // 2015-07-01
    (3_692_217_600, 37), // 2017-01-01
];

/// Returns TAI minus UTC at `tai_seconds` since 1970. It is 0 before 1972, where a clock that was
/// never set starts.
pub fn get_tai_minus_utc(tai_seconds: i64) -> i64 {
    let seconds = tai_seconds + SECONDS_FROM_1900_TO_1970;
    let entry = TAI_MINUS_UTC.iter().rfind(|(start, difference)| seconds - difference >= *start);
    entry.map_or(0, |&(_, difference)| difference)
}
