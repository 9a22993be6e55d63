//! Implements [`Format`] for every [`RecordFormat`].

use arrow_array::RecordBatch;
use arrow_schema::Schema;

use super::batch::BatchBuilder;
use super::{Output, RecordFormat, Row, Splitting};
use crate::stream::{FixedRecords, Framing, Item, Records};
use crate::{
    Counter, Damage, Error, Format, Frame, OptionSpec, Options, Reader, Record, Report, Request,
    Result,
};

const MAX_HEAD_LEN: usize = 64 << 10;

/// A batch ends after this many bytes of records, which bounds its size if records are large.
const MAX_BATCH_BYTES: usize = 8 << 20;

enum RecordSource<F> {
    Framed(Records<FormatFraming<F>>),
    Fixed(FixedRecords),
}

struct FormatFraming<F>(F);

struct RowReader<F> {
    format: F,
    request: Request,
    source: RecordSource<F>,
    batch: BatchBuilder,
}

impl<F: RecordFormat> Framing for FormatFraming<F> {
    #[inline]
    fn max_len(&self) -> usize {
        F::MAX_RECORD_LEN
    }

    #[inline(always)]
    fn frame(&self, bytes: &[u8]) -> Frame {
        self.0.frame(bytes)
    }

    fn may_enclose(&self, bytes: &[u8]) -> bool {
        self.0.may_enclose(bytes)
    }
}

impl<F: RecordFormat> Format for F {
    const OPTIONS: &'static [OptionSpec] = <F as RecordFormat>::OPTIONS;
    const COUNTERS: &'static [Counter] = <F as RecordFormat>::COUNTERS;

    fn new(options: &Options) -> Result<Self> {
        <F as RecordFormat>::new(options)
    }

    fn schema(&self) -> Option<Schema> {
        Some(Schema::new(F::Row::fields()))
    }

    fn filters(&self, _column: &str) -> bool {
        true
    }

    fn splittable(&self) -> bool {
        self.splitting() != Splitting::None
    }

    fn open(&self, request: Request) -> Result<Box<dyn Reader>> {
        let (file, range) = (request.file.clone(), request.range.clone());
        let mut format = self.clone();
        let header_len = match file.read(0, MAX_HEAD_LEN)?.as_slice() {
            [] => 0,
            head => format.read_header(head).map_err(Error::BadFile)? as u64,
        };
        if header_len > 0 && file.read(header_len - 1, 1)?.is_empty() {
            let reason = format!("the file ends inside its header of {header_len} bytes");
            return Err(Error::BadFile(reason));
        }
        let framing = FormatFraming(format.clone());
        let source = match format.splitting() {
            Splitting::Markers => {
                RecordSource::Framed(Records::new(file, range, header_len, framing)?)
            }
            // The header disabled splitting after the ranges were planned. The first reads the file.
            Splitting::None if range.start > 0 => return Ok(Box::new(EmptyReader)),
            Splitting::None => {
                RecordSource::Framed(Records::without_markers(file, header_len, framing))
            }
            Splitting::Fixed(len) if (1..=F::MAX_RECORD_LEN).contains(&len) => {
                RecordSource::Fixed(FixedRecords::new(file, range, header_len, len))
            }
            Splitting::Fixed(len) => {
                let max_len = F::MAX_RECORD_LEN;
                let reason =
                    format!("the record length is {len}, and the format allows 1 to {max_len}");
                return Err(Error::BadFile(reason));
            }
        };
        let batch = BatchBuilder::new(F::Row::fields(), &request);
        Ok(Box::new(RowReader { format, request, source, batch }))
    }
}

impl<F: RecordFormat> Reader for RowReader<F> {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        let (format, batch) = (&self.format, &mut self.batch);
        let batch_size = self.request.batch_size;
        let has_capacity = |batch: &BatchBuilder, byte_count: usize, report: &Report| {
            batch.row_count() < batch_size && byte_count < MAX_BATCH_BYTES && !report.wants_batch()
        };
        let mut byte_count = 0;
        while has_capacity(batch, byte_count, report) {
            let (item, is_framed) = match &mut self.source {
                RecordSource::Framed(records) => {
                    byte_count +=
                        decode_buffered(format, records, batch, report, |batch, len, report| {
                            has_capacity(batch, byte_count + len, report)
                        });
                    if !has_capacity(batch, byte_count, report) {
                        break;
                    }
                    (records.next_item()?, true)
                }
                RecordSource::Fixed(records) => (records.next_run(1)?, false),
            };
            match item {
                None if batch.row_count() == 0 => return Ok(None),
                None => break,
                Some(Item::Damage(damage)) => report.damage(damage),
                Some(Item::Record(record)) => {
                    byte_count += record.bytes.len();
                    match (!is_framed).then(|| format.frame(record.bytes)) {
                        Some(Frame::Skip(_)) => {}
                        Some(Frame::Invalid(reason)) => {
                            report_bad_record(report, record, reason.into());
                        }
                        _ => decode_record(format, record, batch, report),
                    }
                }
            }
        }
        Ok(Some(batch.finish(&self.request)))
    }
}

struct EmptyReader;

impl Reader for EmptyReader {
    fn next_batch(&mut self, _report: &mut Report) -> Result<Option<RecordBatch>> {
        Ok(None)
    }
}

/// Decodes buffered records while `has_capacity` accepts their total length, and returns that length.
#[inline(never)]
fn decode_buffered<F: RecordFormat>(
    format: &F,
    records: &mut Records<FormatFraming<F>>,
    batch: &mut BatchBuilder,
    report: &mut Report,
    has_capacity: impl Fn(&BatchBuilder, usize, &Report) -> bool,
) -> usize {
    let mut byte_count = 0;
    records.visit_buffered(|record| {
        byte_count += record.bytes.len();
        decode_record(format, record, batch, report);
        has_capacity(batch, byte_count, report)
    });
    byte_count
}

#[inline(always)]
fn decode_record<F: RecordFormat>(
    format: &F,
    record: Record<'_>,
    batch: &mut BatchBuilder,
    report: &mut Report,
) {
    let row_count = batch.row_count();
    if let Err(reason) = format.decode(record, &mut Output::new(batch, report)) {
        batch.truncate(row_count);
        report_bad_record(report, record, reason);
    }
}

#[cold]
fn report_bad_record(report: &mut Report, record: Record<'_>, reason: String) {
    report.damage(Damage::bad_record(record.offset, record.bytes.len() as u64, reason));
}
