use std::collections::HashMap;
use std::mem::take;
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchOptions, make_array};
use arrow_schema::{Field, SchemaRef};

use super::protocol::{ScanPlan, raise_violation};
use super::writer::{ColumnSpec, ValueWriter};
use crate::{Column, panics};

/// A batch ends at this size, which bounds memory if rows are large. It also ends after this many
/// bytes of input, so that a query with a limit does not wait for a full batch of a sparse table.
const MAX_BATCH_BYTES: usize = 8 << 20;

/// Builds the batches of one table.
pub(super) struct TableBuilder {
    name: String,
    columns: Vec<Column>,
    specs: Vec<ColumnSpec>,
    state: BatchState,
}

/// The part of a [`TableBuilder`] that its [`ValueWriter`] does not borrow.
pub(super) struct BatchState {
    schema: SchemaRef,
    /// The column index of each field of `schema`.
    projection: Vec<usize>,
    /// The selected columns whose values differ in size.
    variable_columns: Vec<usize>,
    /// The size of a row in the other selected columns.
    fixed_row_size: usize,
    batch_size: usize,
    row_count: usize,
    /// The input offset at which the batch's first row was finished.
    start_offset: u64,
    /// Whether the columns may hold values of a row that is unfinished or filtered out.
    has_partial_row: bool,
}

impl TableBuilder {
    /// `schema` has the table's normalized fields.
    pub fn new(name: &str, schema: SchemaRef, plan: &ScanPlan) -> Self {
        let fields = schema.fields();
        let indices: HashMap<_, _> = fields.iter().map(|field| field.name()).zip(0..).collect();
        let batch_schema = plan.columns.clone().unwrap_or_else(|| schema.clone());
        let find_index = |field: &Arc<Field>| {
            indices.get(field.name()).copied().unwrap_or_else(|| {
                raise_violation(format!("table {name} lacks the column {}", field.name()))
            })
        };
        let projection: Vec<usize> = batch_schema.fields().iter().map(find_index).collect();
        let mut is_selected = vec![false; fields.len()];
        projection.iter().for_each(|&index| is_selected[index] = true);
        let get_width = |index: usize| fields[index].data_type().primitive_width();
        let create_column =
            |(field, &is_selected): (&Arc<Field>, _)| Column::new(field.data_type(), is_selected);
        let create_spec = |field: &Arc<Field>| {
            ColumnSpec::new(name, field, plan.filters.get(field.name()).cloned())
        };
        let selected = projection.iter().copied();
        TableBuilder {
            name: name.into(),
            columns: fields.iter().zip(&is_selected).map(create_column).collect(),
            specs: fields.iter().map(create_spec).collect(),
            state: BatchState {
                schema: batch_schema,
                variable_columns: selected.clone().filter(|&i| get_width(i).is_none()).collect(),
                fixed_row_size: selected.filter_map(get_width).sum(),
                projection,
                batch_size: plan.batch_size,
                row_count: 0,
                start_offset: 0,
                has_partial_row: false,
            },
        }
    }

    #[inline]
    pub fn start_row(&mut self) -> (ValueWriter<'_>, &mut BatchState) {
        self.state.discard_partial_row(&mut self.columns);
        self.state.has_partial_row = true;
        (ValueWriter::new(&self.name, &mut self.columns, &mut self.specs), &mut self.state)
    }

    pub fn has_rows(&self) -> bool {
        self.state.row_count > 0
    }

    pub fn finish_batch(&mut self) -> RecordBatch {
        self.state.finish_batch(&mut self.columns)
    }
}

impl BatchState {
    /// Keeps the row that has been appended to `columns`, and returns whether the batch is full.
    #[inline]
    pub fn commit_row(&mut self, columns: &[Column], offset: u64) -> bool {
        if self.row_count == 0 {
            self.start_offset = offset;
        }
        self.has_partial_row = false;
        self.row_count += 1;
        let variable_size: usize =
            self.variable_columns.iter().map(|&index| columns[index].compute_size()).sum();
        self.row_count >= self.batch_size
            || self.row_count * self.fixed_row_size + variable_size >= MAX_BATCH_BYTES
            || offset - self.start_offset >= MAX_BATCH_BYTES as u64
    }

    #[inline]
    fn discard_partial_row(&mut self, columns: &mut [Column]) {
        if take(&mut self.has_partial_row) {
            self.projection.iter().for_each(|&index| columns[index].truncate(self.row_count));
        }
    }

    /// Returns the finished rows, and empties `columns`.
    pub fn finish_batch(&mut self, columns: &mut [Column]) -> RecordBatch {
        self.discard_partial_row(columns);
        let options = RecordBatchOptions::new().with_row_count(Some(take(&mut self.row_count)));
        // Arrow rejects such values as a null map key here, and the input is not their cause.
        let batch = panics::catch(|| {
            let arrays = self.projection.iter().map(|&index| make_array(columns[index].finish()));
            RecordBatch::try_new_with_options(self.schema.clone(), arrays.collect(), &options)
        });
        batch
            .and_then(|batch| batch.map_err(|error| error.to_string()))
            .unwrap_or_else(|error| raise_violation(format!("cannot build a batch: {error}")))
    }
}
