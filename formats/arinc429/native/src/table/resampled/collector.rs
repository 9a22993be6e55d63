//! Places the words of a file on the timeline, and appends the selected ones to their series.

use std::mem::take;

use bowyer::{Report, Vocabulary};

use super::selection::Selection;
use super::series::{Sample, SampleBuffer};
use super::source::Source;
use super::timeline::{Axis, MAX_TIME, Timeline, WordTime};
use crate::container::{NULL_64, Run, RunSink};
use crate::counters;
use crate::table::filter::WordFilter;
use crate::table::parameters::Matcher;
use crate::table::word_counts::WordCounts;
use crate::word::flag;

/// A batch ends after this many samples, which take 2 MiB.
const MAX_NEW_SAMPLE_COUNT: usize = 1 << 17;

const TICKS_PER_MICROSECOND: i64 = 10;

const SKIPPED_WORDS_WARNING: &str = "A file has words without a time, which table=resampled \
    skips. The counter untimed_words counts them.";

pub struct Series {
    pub buffer: SampleBuffer,
    sdi_mask: u8,
    source: Source,
    /// Whether `source` is that of a word without an error.
    is_source_confirmed: bool,
}

/// Two sources of one column.
pub struct SourceConflict {
    /// The series index and the source of an earlier word, and of the word at `offset`.
    pub sources: [(usize, Source); 2],
    pub offset: u64,
}

pub struct SampleCollector {
    pub selection: Selection,
    pub series: Vec<Series>,
    pub timeline: Timeline,
    pub matcher: Matcher,
    /// The first conflict in file order.
    pub conflict: Option<SourceConflict>,
    /// The number of words without a time in the file so far.
    pub skipped_word_count: u64,
    reported_skipped_count: u64,
    filter: WordFilter,
    counts: WordCounts,
    new_sample_count: usize,
    /// The indices of the words in the current run that pass `filter`.
    word_indices: Vec<u32>,
    /// The position of each word in the current run, unless the run is contiguous.
    positions: Vec<i64>,
}

impl SampleCollector {
    pub fn new(
        selection: Selection,
        timeline: Timeline,
        filter: WordFilter,
        matcher: Matcher,
    ) -> Self {
        let series = selection.series.iter().map(|spec| Series {
            buffer: SampleBuffer::default(),
            sdi_mask: spec.sdi_mask,
            source: Source::NONE,
            is_source_confirmed: false,
        });
        SampleCollector {
            series: series.collect(),
            selection,
            timeline,
            matcher,
            conflict: None,
            skipped_word_count: 0,
            reported_skipped_count: 0,
            filter,
            counts: WordCounts::default(),
            new_sample_count: 0,
            word_indices: Vec::new(),
            positions: Vec::new(),
        }
    }

    /// Returns whether the reader must stop reading, to bound memory and latency or to fail.
    pub fn is_batch_complete(&self) -> bool {
        self.counts.is_batch_complete()
            || self.new_sample_count >= MAX_NEW_SAMPLE_COUNT
            || self.conflict.is_some()
            || self.timeline.is_full()
    }

    /// Reports and resets the counters of the batch.
    pub fn report_counters(&mut self, report: &mut Report) {
        self.new_sample_count = 0;
        self.counts.report_counters(report);
        self.matcher.report_counters(report);
        let count = self.skipped_word_count - self.reported_skipped_count;
        if count > 0 {
            self.reported_skipped_count += count;
            report.count(counters::UNTIMED_WORDS, count);
            report.warn(SKIPPED_WORDS_WARNING);
        }
    }

    /// Returns `false`, without adding a word, if no word of `run` has a time on `axis`.
    #[inline]
    fn try_add_words<R: Run>(
        &mut self,
        run: &mut R,
        has_errors: bool,
        axis: Axis,
        get_time: impl Fn(&R, usize) -> Option<i64>,
    ) -> bool {
        if !(0..run.len()).any(|i| get_time(run, i).is_some()) {
            return false;
        }
        let get_word_time = |run: &R, i| {
            let time = get_time(run, i).filter(|time| (-MAX_TIME..=MAX_TIME).contains(time))?;
            Some(WordTime { axis, time, counter: get_counter(run, i) })
        };
        if run.is_contiguous()
            && let Some(first) = get_word_time(run, 0)
            && let Some(last_time) = get_time(run, run.len() - 1)
            && last_time >= first.time
        {
            let shift = self.timeline.add_word(first, || run.offset(0)) - first.time;
            self.timeline.add_contiguous_words(last_time - first.time);
            self.add_samples(run, has_errors, |run, i| Some(get_time(run, i)? + shift));
        } else {
            let mut positions = take(&mut self.positions);
            positions.clear();
            positions.extend((0..run.len()).map(|i| match get_word_time(run, i) {
                Some(word) => self.timeline.add_word(word, || run.offset(i)),
                None => {
                    self.skipped_word_count += 1;
                    NULL_64
                }
            }));
            self.add_samples(run, has_errors, |_, i| Some(positions[i]).filter(|&p| p != NULL_64));
            self.positions = positions;
        }
        true
    }

    #[inline(never)]
    fn add_samples<R: Run>(
        &mut self,
        run: &mut R,
        has_errors: bool,
        get_position: impl Fn(&R, usize) -> Option<i64>,
    ) {
        if self.series.is_empty() {
            return;
        }
        let count = self.filter.select_words(run, false, &mut self.word_indices);
        let (run, indices) = (&*run, self.word_indices[..count].iter().map(|&i| i as usize));
        let (word_indices, definition_indices) = self.matcher.match_run(run, indices);
        self.new_sample_count += word_indices.len();
        let (all_series, series_indices) =
            (&mut self.series[..], &self.selection.series_indices[..]);
        for (&i, &definition_index) in word_indices.iter().zip(definition_indices) {
            let (i, index) =
                (i as usize, usize::from(series_indices[usize::from(definition_index)]));
            let (Some(series), Some(position)) = (all_series.get(index), get_position(run, i))
            else {
                continue;
            };
            let error_flags = if has_errors { get_error_flags(run, i) } else { 0 };
            let source = Source::new(run, i, series.sdi_mask);
            if source != series.source || !series.is_source_confirmed {
                let siblings = &self.selection.series[index].sibling_indices;
                match update_source(all_series, index, siblings, source, error_flags != 0) {
                    Ok(true) => {}
                    Ok(false) => continue,
                    Err(earlier) => {
                        let sources = [earlier, (index, source)];
                        self.conflict = Some(SourceConflict { sources, offset: run.offset(i) });
                        return;
                    }
                }
            }
            let sample = Sample { position, word: run.word(i), definition_index, error_flags };
            all_series[index].buffer.push(sample);
        }
    }
}

impl RunSink for SampleCollector {
    fn append_run(&mut self, run: &mut impl Run) {
        let counts = self.counts.add_run(run);
        let has_errors = counts.parity_error_count + counts.format_error_count > 0;
        run.prepare_times();
        let is_added = self.try_add_words(run, has_errors, Axis::Timestamp, Run::timestamp)
            || self.try_add_words(run, has_errors, Axis::TimeOfYear, Run::time_of_year)
            || self.try_add_words(run, has_errors, Axis::Counter, get_counter);
        if !is_added {
            self.skipped_word_count += run.len() as u64;
        }
    }

    fn update_bus_names(&mut self, names: &Vocabulary) {
        self.matcher.update_bus_names(names);
    }

    fn mark_clock_step(&mut self) {
        self.timeline.mark_clock_step();
    }
}

/// Handles a word whose `source` is not the confirmed source of the series at `index`. Returns
/// whether it is a sample of that series, or the series index and source that it conflicts with.
///
/// A bit error can change a label or an SDI, so a word with an error never causes a conflict.
#[cold]
fn update_source(
    all_series: &mut [Series],
    index: usize,
    sibling_indices: &[usize],
    source: Source,
    has_error: bool,
) -> Result<bool, (usize, Source)> {
    let series = &mut all_series[index];
    if series.is_source_confirmed {
        return if has_error { Ok(false) } else { Err((index, series.source)) };
    }
    if series.source != source {
        (series.source, series.buffer) = (source, SampleBuffer::default());
    }
    series.is_source_confirmed = !has_error;
    let mut siblings = sibling_indices.iter().map(|&index| (index, &all_series[index]));
    match siblings
        .find(|(_, other)| other.is_source_confirmed && !other.source.has_same_bus(source))
    {
        Some((index, other)) if !has_error => Err((index, other.source)),
        _ => Ok(true),
    }
}

/// Returns the relative time counter in microseconds.
#[inline]
fn get_counter(run: &impl Run, i: usize) -> Option<i64> {
    Some(run.rtc(i)?.div_euclid(TICKS_PER_MICROSECOND))
}

#[inline]
fn get_error_flags(run: &impl Run, i: usize) -> u8 {
    run.flags(i) & flag::FORMAT_ERROR | (u8::from(!run.has_valid_parity(i)) * flag::PARITY_ERROR)
}
