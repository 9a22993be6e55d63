//! Decodes the lines that start in a byte range.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use bowyer::arrow::array::{
    ArrayRef, Date32Array, Int64Array, RecordBatch, StringArray, TimestampMicrosecondArray,
    UInt8Array,
};
use bowyer::arrow::schema::{DataType, Schema};
use bowyer::{Damage, DamageKind, Error, File, Reader, Report, Request, Result};

use crate::LINES;
use crate::background::BackgroundReader;

type Row = Vec<String>;

pub struct LineReader {
    request: Request,
    schema: Schema,
    prefix: String,
    background: Option<BackgroundReader>,
    input: BufReader<FileCursor>,
    offset: u64,
}

struct FileCursor {
    file: File,
    offset: u64,
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(self.offset, buffer).map_err(io::Error::other)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Reader for LineReader {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        let has_failed = self.background.as_ref().is_some_and(BackgroundReader::has_failed);
        assert!(!has_failed, "the second thread read wrong bytes");
        let (mut rows, first_offset) = (Vec::new(), self.offset);
        while rows.len() < self.request.batch_size && self.offset < self.request.range.end {
            let (mut line, start) = (Vec::new(), self.offset);
            match self.input.read_until(b'\n', &mut line)? {
                0 => break,
                length => self.offset += length as u64,
            }
            if start >= self.request.range.start.max(1) {
                report.count(LINES, 1);
                rows.extend(self.decode_line(&line, start, report)?);
            }
            if report.wants_batch() {
                break;
            }
        }
        let batch = self.request.batch(rows.len(), |name| self.build_column(name, &rows));
        Ok((self.offset > first_offset).then_some(batch))
    }
}

impl LineReader {
    pub fn new(
        request: Request,
        schema: Schema,
        prefix: &str,
        background: Option<BackgroundReader>,
    ) -> Self {
        let input = BufReader::new(FileCursor { file: request.file.clone(), offset: 0 });
        LineReader { request, schema, prefix: prefix.into(), background, input, offset: 0 }
    }

    fn decode_line(&self, line: &[u8], offset: u64, report: &mut Report) -> Result<Option<Row>> {
        let create_damage = |reason| Damage::bad_record(offset, line.len() as u64, reason);
        match String::from_utf8_lossy(line).strip_suffix('\n') {
            None => report.damage(create_damage("the last line is incomplete")),
            Some("!warn") => report.warn("the file has a warning"),
            Some("!fail") => return Err(Error::BadFile("the range is unreadable".into())),
            Some("!panic") => panic!("the file requests a panic"),
            Some("!harmless") => {
                let mut damage = create_damage("padding");
                damage.kind = DamageKind::Harmless;
                report.damage(damage);
            }
            Some(text) => {
                let row: Row = text.split(',').map(String::from).collect();
                if self.is_valid(&row) {
                    return Ok(self.passes_filters(&row).then_some(row));
                }
                report.damage(create_damage("invalid row"));
            }
        }
        Ok(None)
    }

    /// Checks only the requested columns, as a columnar format does.
    fn is_valid(&self, row: &Row) -> bool {
        row.len() == self.schema.fields().len()
            && self.request.columns.fields().iter().all(|field| {
                let value = &row[self.get_index(field.name())];
                field.data_type() == &DataType::Utf8 || value.parse::<i64>().is_ok()
            })
    }

    fn passes_filters(&self, row: &Row) -> bool {
        self.request.filters.iter().all(|(name, filter)| {
            let value = &row[self.get_index(name)];
            value.parse().map_or_else(|_| filter.allows_str(value), |int| filter.allows_int(int))
        })
    }

    fn build_column(&self, name: &str, rows: &[Row]) -> ArrayRef {
        let index = self.get_index(name);
        let integers = rows.iter().map(|row| row[index].parse::<i64>().expect("a valid row"));
        match self.schema.field(index).data_type() {
            DataType::Int64 => Arc::new(Int64Array::from_iter_values(integers)),
            DataType::UInt8 => Arc::new(UInt8Array::from_iter_values(integers.map(|v| v as u8))),
            DataType::Date32 => Arc::new(Date32Array::from_iter_values(integers.map(|v| v as i32))),
            DataType::Timestamp(..) => {
                Arc::new(TimestampMicrosecondArray::from_iter_values(integers).with_timezone("UTC"))
            }
            _ => {
                let strings = rows.iter().map(|row| format!("{}{}", self.prefix, row[index]));
                Arc::new(StringArray::from_iter_values(strings))
            }
        }
    }

    fn get_index(&self, name: &str) -> usize {
        self.schema.index_of(name).expect("the host requests only columns of the file")
    }
}
