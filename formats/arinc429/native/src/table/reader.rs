//! Reads one split of a file as the words table or the parameters table.

use bowyer::arrow::array::RecordBatch;
use bowyer::{Reader, Report, Request, Result};

use super::batch_builder::BatchBuilder;
use super::filter::WordFilter;
use super::parameters::{ParameterColumns, ParameterTable};
use super::row_buffer::RowBuffer;
use super::words;
use crate::container::{Container, ContainerOptions};

pub struct WordReader {
    request: Request,
    container: Box<dyn Container<BatchBuilder>>,
    builder: BatchBuilder,
    parameters: Option<ParameterColumns>,
}

impl WordReader {
    /// Reads the parameters table if `table` is set, and otherwise the words table.
    pub fn open(
        request: Request,
        containers: &ContainerOptions,
        table: Option<&ParameterTable>,
    ) -> Result<Self> {
        let container = match table.is_some_and(ParameterTable::needs_bus_names) {
            true => containers.open(&words::add_bus_name_column(request.clone()))?,
            false => containers.open(&request)?,
        };
        let is_projected = |name: &str| request.columns.fields().iter().any(|f| f.name() == name);
        let mut filter = WordFilter::new(&request.filters, container.bus_names());
        let name_filter = request.filters.get("parameter");
        let path = request.file.path();
        let matcher = table.map(|table| table.create_matcher(path, name_filter, &mut filter));
        let mut matcher = matcher.transpose()?;
        matcher.iter_mut().for_each(|matcher| matcher.update_bus_names(container.bus_names()));
        let parameters = table.map(|table| table.create_columns(is_projected));
        let mut rows = RowBuffer::new(is_projected);
        if parameters.as_ref().is_some_and(ParameterColumns::decodes_words) {
            rows.require_words_and_flags();
        }
        let builder = BatchBuilder::new(rows, filter, matcher, request.batch_size);
        Ok(WordReader { request, container, builder, parameters })
    }
}

impl Reader for WordReader {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        let mut has_more = true;
        self.builder.start_batch();
        while has_more && let Some(max_len) = self.builder.next_run_limit(report) {
            has_more = self.container.read_run(&mut self.builder, max_len, report)?;
        }
        self.builder.report_counters(report);
        if !has_more && let Some(matcher) = self.builder.matcher() {
            let Request { range, .. } = &self.request;
            let is_whole_file = range.start == 0 && range.end == u64::MAX;
            matcher.report_unmatched_file(is_whole_file, report);
        }
        let (rows, definition_indices) = self.builder.rows();
        if !has_more && rows.len == 0 {
            return Ok(None);
        }
        if let Some(parameters) = &mut self.parameters {
            parameters.decode_batch(rows, definition_indices);
        }
        Ok(Some(self.request.batch(rows.len, |name| {
            self.parameters
                .as_mut()
                .and_then(|parameters| parameters.build_column(name, definition_indices))
                .unwrap_or_else(|| words::build_column(name, rows, self.container.bus_names()))
        })))
    }
}
