//! Reads one file as the resampled table.

use bowyer::arrow::array::RecordBatch;
use bowyer::arrow::schema::DataType;
use bowyer::{Error, Reader, Report, Request, Result};

use super::cells::CellBuilder;
use super::collector::{SampleCollector, SourceConflict};
use super::grid::Grid;
use super::selection::{Selection, SeriesSpec};
use super::time_columns;
use super::timeline::{BackwardStep, Timeline};
use crate::container::{Container, ContainerOptions, MAX_RUN_LEN};
use crate::table::filter::WordFilter;
use crate::table::parameters::ParameterTable;
use crate::table::word_counts::MAX_SCANNED_WORD_COUNT;
use crate::table::words::add_bus_name_column;

/// Keeps a batch of a wide table within 8 MiB.
const MAX_BATCH_CELL_COUNT: usize = 1 << 20;

/// Bounds the samples of one run if a word matches many definitions.
const MAX_RUN_SAMPLE_COUNT: usize = 1 << 16;

pub struct ResampledReader {
    request: Request,
    container: Box<dyn Container<SampleCollector>>,
    collector: SampleCollector,
    cells: CellBuilder,
    grid: Grid,
    max_row_count: usize,
    /// A row needs the samples up to this long after it.
    look_ahead: i64,
    has_more_words: bool,
    has_rows: bool,
    has_reported_backward_step: bool,
}

impl ResampledReader {
    pub fn open(
        request: Request,
        containers: &ContainerOptions,
        parameters: &ParameterTable,
        selection: Selection,
        grid: Grid,
    ) -> Result<Self> {
        let container = match parameters.needs_bus_names() {
            true => containers.open(&add_bus_name_column(request.clone()))?,
            false => containers.open(&request)?,
        };
        let (mut filter, names) = (WordFilter::default(), selection.create_name_filter());
        let mut matcher =
            parameters.create_matcher(request.file.path(), Some(&names), &mut filter)?;
        matcher.update_bus_names(container.bus_names());
        let spans = selection.series.iter().map(SeriesSpec::get_max_interpolation_span);
        let max_row_count = MAX_BATCH_CELL_COUNT / request.columns.fields().len().max(1);
        Ok(ResampledReader {
            look_ahead: spans.max().unwrap_or(0),
            max_row_count: request.batch_size.min(max_row_count),
            request,
            container,
            collector: SampleCollector::new(selection, Timeline::new(grid), filter, matcher),
            cells: CellBuilder::new(parameters),
            grid,
            has_more_words: true,
            has_rows: false,
            has_reported_backward_step: false,
        })
    }

    /// Reads until a batch of rows is final, or a limit ends the batch.
    fn read_words(&mut self, report: &mut Report) -> Result<()> {
        let collector = &mut self.collector;
        let duration = self.grid.measure_duration(self.max_row_count);
        let max_run_len = MAX_RUN_SAMPLE_COUNT / collector.matcher.max_rows_per_word();
        while self.has_more_words
            && !collector.timeline.has_final_rows(duration, self.look_ahead)
            && !collector.is_batch_complete()
            && !report.wants_batch()
        {
            let max_len = max_run_len.clamp(1, MAX_RUN_LEN);
            self.has_more_words = self.container.read_run(collector, max_len, report)?;
            if !self.has_more_words {
                collector.timeline.mark_end_of_file();
                collector.matcher.report_unmatched_file(true, report);
            }
        }
        collector.report_counters(report);
        self.report_time_steps(report);
        self.validate_words()
    }

    fn report_time_steps(&mut self, report: &mut Report) {
        let (timeline, path) = (&mut self.collector.timeline, self.request.file.path());
        if std::mem::take(&mut timeline.has_clock_change) {
            report.warn(&format!(
                "The clock of {path} steps, is lost or returns, so the timestamps of \
                 table=resampled can skip or repeat. Use elapsed_seconds for intervals."
            ));
        }
        if let Some(BackwardStep { offset, duration }) = timeline.first_backward_step
            && !std::mem::replace(&mut self.has_reported_backward_step, true)
        {
            report.warn(&format!(
                "The time of {path} goes back by {} s at offset {offset}. table=resampled starts \
                 a new segment at each step back of over 60 s, so times can repeat. If the file \
                 is an export that is grouped by bus or label, sort it by time.",
                duration as f64 / 1e6
            ));
        }
    }

    fn describe_missing_rows(&self) -> String {
        format!(
            "{} has no rows in table=resampled with rateHz={}. Its words span {} s, and a row \
             needs a multiple of 1/rateHz between two words that are at most 60 s apart. Increase \
             rateHz, or use table=parameters.",
            self.request.file.path(),
            self.grid.get_rate(),
            self.collector.timeline.max_elapsed as f64 / 1e6
        )
    }

    fn validate_words(&self) -> Result<()> {
        let SampleCollector { timeline, conflict, skipped_word_count, .. } = &self.collector;
        let max_skipped_count = if self.has_more_words { MAX_SCANNED_WORD_COUNT } else { 0 };
        let reason = if let Some(conflict) = conflict {
            self.describe_conflict(conflict)
        } else if timeline.is_empty() && *skipped_word_count > max_skipped_count {
            "its words have no time. Add a time to layout or set timeColumn, use \
             table=parameters, or exclude the file with pathGlobFilter"
                .to_owned()
        } else if timeline.is_full() {
            "its time steps millions of times. Check layout or timeFormat".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Options(format!("Cannot resample {}: {reason}.", self.request.file.path())))
    }

    fn describe_conflict(&self, SourceConflict { sources, offset }: &SourceConflict) -> String {
        let has_same_bus = sources[0].1.has_same_bus(sources[1].1);
        let [first, second] = sources.map(|(index, source)| {
            let cells = source.format_cells(has_same_bus, self.container.bus_names());
            format!("{} from ({cells})", self.collector.selection.series[index].name)
        });
        let kind = if has_same_bus { "SDIs" } else { "buses" };
        let columns = sources[0].1.format_differing_columns(sources[1].1);
        format!(
            "one column would mix two {kind}: {first}, and {second} at offset {offset}. Set the \
             definition's {columns} in the ICD. Repeat its row to get a column for each source. \
             The label inventory in docs/recipes.md lists the buses of each label"
        )
    }
}

impl Reader for ResampledReader {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        self.read_words(report)?;
        let SampleCollector { selection, series, timeline, .. } = &mut self.collector;
        let (positions, times) = timeline.take_rows(self.max_row_count, self.look_ahead);
        if positions.is_empty() && !self.has_more_words {
            if !self.has_rows && !timeline.is_empty() {
                report.warn(&self.describe_missing_rows());
            }
            return Ok(None);
        }
        self.has_rows |= !positions.is_empty();
        let samples: Vec<_> =
            series.iter_mut().map(|series| series.buffer.sort_samples()).collect();
        let mut fields = self.request.columns.fields().iter();
        let batch = self.request.batch(positions.len(), |name| {
            let is_number = fields.next().is_some_and(|f| f.data_type() == &DataType::Float64);
            time_columns::build_column(name, &times).unwrap_or_else(|| {
                let indices = selection.columns[name].iter();
                let parts: Vec<_> = indices.map(|&i| (&selection.series[i], samples[i])).collect();
                match is_number {
                    true => self.cells.build_numbers(&parts, &positions),
                    false => self.cells.build_texts(&parts, &positions),
                }
            })
        });
        series.iter_mut().for_each(|series| series.buffer.discard_unused(timeline));
        Ok(Some(batch))
    }
}
