use std::mem::take;

use arrow_array::{RecordBatch, make_array};
use arrow_schema::Field;

use super::{Column, Row};
use crate::{Filter, Request};

/// Builds batches from the rows that match a request's filters.
pub(super) struct BatchBuilder {
    fields: Vec<Field>,
    columns: Vec<Column>,
    /// One entry for each field, or empty if the request has no filter.
    filters: Vec<Option<Filter>>,
    row_count: usize,
}

impl BatchBuilder {
    pub fn new(fields: Vec<Field>, request: &Request) -> Self {
        let create_column = |field: &Field| {
            Column::new(field.data_type(), request.columns.index_of(field.name()).is_ok())
        };
        let columns = fields.iter().map(create_column).collect();
        let filters = match request.filters.is_empty() {
            true => Vec::new(),
            false => {
                fields.iter().map(|field| request.filters.get(field.name()).cloned()).collect()
            }
        };
        BatchBuilder { fields, columns, filters, row_count: 0 }
    }

    #[inline]
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    #[inline(always)]
    pub fn push(&mut self, row: &impl Row) {
        if self.filters.is_empty() || row.passes(&self.filters) {
            row.append_fields(&mut self.columns);
            self.row_count += 1;
        }
    }

    /// Discards the rows after the first `row_count`.
    pub fn truncate(&mut self, row_count: usize) {
        self.row_count = row_count;
        self.columns.iter_mut().for_each(|column| column.truncate(row_count));
    }

    /// Returns the rows as a batch with the request's columns, and empties the builder.
    pub fn finish(&mut self, request: &Request) -> RecordBatch {
        request.batch(take(&mut self.row_count), |name| {
            let index = self.fields.iter().position(|field| field.name() == name);
            make_array(self.columns[index.expect("a requested column is in the schema")].finish())
        })
    }
}
