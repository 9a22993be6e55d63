use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, Schema, SchemaRef};

use super::dictionary;
use crate::format::TABLE_NAME_KEY;
use crate::{Reader, Report, Result};

/// Runs a format's [`Reader`] and checks each batch against the requested columns.
pub struct Scan {
    /// `None` after the end of the range.
    reader: Option<Box<dyn Reader>>,
    /// `None` in a scan of all tables, whose batches have their own schemas.
    columns: Option<SchemaRef>,
    /// The reader's counters, corrupt ranges and warnings. The host drains it between batches.
    pub report: Report,
}

impl Scan {
    pub(super) fn new(reader: Box<dyn Reader>, columns: Option<SchemaRef>, report: Report) -> Self {
        Scan { reader: Some(reader), columns, report }
    }

    /// Returns the table of a batch of [`Decoder::open_tables`](super::Decoder::open_tables). A
    /// batch without one has no rows, and only precedes corrupt ranges in the report.
    pub fn table_name(batch: &RecordBatch) -> Option<&str> {
        batch.schema_ref().metadata().get(TABLE_NAME_KEY).map(String::as_str)
    }

    /// Like [`next_encoded_batch`](Self::next_encoded_batch), but decodes dictionary columns.
    pub fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        if self.columns.is_none() {
            return self.next_encoded_batch();
        }
        Ok(self.next_encoded_batch()?.map(|batch| {
            let arrays: Vec<_> = batch.columns().iter().map(dictionary::decode).collect();
            let fields = batch.schema_ref().fields().iter().zip(&arrays);
            let fields = fields
                .map(|(field, array)| Field::new(field.name(), array.data_type().clone(), true));
            let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
            create_batch(schema, arrays, batch.num_rows())
        }))
    }

    /// Returns the next rows, with exactly the requested columns, or `None` at the end of the range.
    ///
    /// # Panics
    /// If the reader's batch lacks a column, or a column's type differs from the schema.
    pub fn next_encoded_batch(&mut self) -> Result<Option<RecordBatch>> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let Some(batch) = reader.next_batch(&mut self.report)? else {
            self.reader = None;
            return Ok(None);
        };
        // Arrow has already checked the arrays against the batch's own schema.
        let columns = self.columns.as_ref();
        let Some(columns) = columns.filter(|columns| !Arc::ptr_eq(batch.schema_ref(), columns))
        else {
            return Ok(Some(batch));
        };
        let arrays = columns.fields().iter().map(|field| get_column(&batch, field)).collect();
        Ok(Some(create_batch(columns.clone(), arrays, batch.num_rows())))
    }
}

fn get_column(batch: &RecordBatch, field: &Field) -> ArrayRef {
    let name = field.name();
    let array = batch.column_by_name(name);
    let array = array.unwrap_or_else(|| panic!("a batch lacks the column {name}"));
    let (expected, actual) = (field.data_type(), array.data_type());
    assert!(expected == actual, "column {name} is declared {expected} but is {actual}");
    array.clone()
}

fn create_batch(schema: SchemaRef, arrays: Vec<ArrayRef>, row_count: usize) -> RecordBatch {
    let options = RecordBatchOptions::new().with_row_count(Some(row_count));
    RecordBatch::try_new_with_options(schema, arrays, &options)
        .unwrap_or_else(|error| panic!("a batch does not match the schema: {error}"))
}
