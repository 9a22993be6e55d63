//! Wraps [`parser`] as a Spark source: the schema, the options, the framing and the decoding.

pub mod parser;
#[cfg(test)]
mod tests;

use bowyer::{Counter, Frame, Opt, OptionSpec, Options, Output, Record, RecordFormat, Timestamp};

bowyer::row! {
    /// The schema. Each field is a column, and its doc comment is the column's comment.
    pub struct Reading<'a> {
        /// When the reading was taken.
        time: Timestamp,
        /// The number of the device that took it.
        device: u16,
        /// The name of the sensor.
        sensor: &'a str,
        /// What it measured, or null if it gave no value.
        value: Option<f64>,
    }
}

const CLOCK_OFFSET: Opt<i64> =
    Opt::integer("clockOffsetSeconds", "Seconds added to each timestamp.", -86_400, 86_400)
        .default("0");

const MISSING_VALUES: Counter = Counter::new("missing_values", "Readings without a value.");

/// The format, with its options applied.
#[derive(Clone)]
pub struct Decoder {
    offset_micros: i64,
}

bowyer::export!(Decoder);

impl RecordFormat for Decoder {
    type Row<'a> = Reading<'a>;
    const MAX_RECORD_LEN: usize = parser::MAX_LEN;
    const OPTIONS: &'static [OptionSpec] = &[CLOCK_OFFSET.spec()];
    const COUNTERS: &'static [Counter] = &[MISSING_VALUES];

    fn new(options: &Options) -> bowyer::Result<Self> {
        Ok(Decoder { offset_micros: options.get(CLOCK_OFFSET)? * 1_000_000 })
    }

    // For records this short, inlining the per-record functions saves about 10% of the time.
    #[inline(always)]
    fn frame(&self, bytes: &[u8]) -> Frame {
        if bytes.iter().zip(parser::SYNC).any(|(&actual, expected)| actual != expected) {
            return Frame::Invalid("no sync marker");
        }
        match parser::slice_record(bytes) {
            None => Frame::NeedMore,
            Some(record) if parser::checksum_matches(record) => Frame::Verified(record.len()),
            Some(_) => Frame::Invalid("the checksum does not match"),
        }
    }

    #[inline(always)]
    fn decode(&self, record: Record<'_>, out: &mut Output<'_, Self>) -> Result<(), String> {
        let parser::Entry { micros, device, value, sensor } = parser::parse(record.bytes)?;
        let sensor = bowyer::utf8(sensor).map_err(|_| "the sensor's name is not UTF-8")?;
        let micros = micros.checked_add(self.offset_micros).ok_or("the time is out of range")?;
        if value.is_none() {
            out.count(MISSING_VALUES, 1);
        }
        out.push(Reading { time: Timestamp(micros), device, sensor, value });
        Ok(())
    }
}
