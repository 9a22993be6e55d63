//! Logic shared by the flat containers, records and text, which store one word per record or line.

mod entries;
mod steps;
pub mod time;
mod time_columns;
mod word_order;
mod wrap;

pub use entries::{Entries, EntryReader, SAMPLE_LEN, assign_range};
pub use steps::is_valid_time;
pub use time_columns::find_year_range;
pub use word_order::{CHECK_PARITY, PARITY, WORD_ORDER, has_arinc429_suffix};
pub use wrap::TimeUnwrapper;

use bowyer::{File, Options, Report, Result, Vocabulary};

use super::run::{Container, NULL_32, NULL_64, Run, RunSink};
use super::time_zone::RecordedTimeZone;
use super::year::YearResolver;
use crate::counters;
use steps::StepCounter;
use time_columns::TimeColumns;
use word_order::{Parity, WordFormat, WordOrderOptions};

pub struct FlatOptions {
    word_order: WordOrderOptions,
    years: YearResolver,
    zone: RecordedTimeZone,
}

impl FlatOptions {
    pub fn new(options: &Options, years: YearResolver, zone: RecordedTimeZone) -> Result<Self> {
        Ok(FlatOptions { word_order: WordOrderOptions::new(options)?, years, zone })
    }
}

/// Adapts an [`EntryReader`] to [`Container`] by converting its words and times.
pub struct FlatContainer<R> {
    reader: R,
    path: String,
    word_format: WordFormat,
    times: TimeColumns,
    steps: StepCounter,
    entries: Entries,
    is_finished: bool,
}

impl<R: EntryReader> FlatContainer<R> {
    /// `sample` holds the entries at the start of `file`, so that all splits are validated alike.
    pub fn new(reader: R, sample: Entries, file: &File, options: &FlatOptions) -> Result<Self> {
        let FlatOptions { word_order, years, zone } = options;
        let word_format = match reader.assembles_words() {
            true => WordFormat::WIRE,
            false => word_order.resolve_format(file.name(), &sample.words, R::FORMAT_OPTIONS)?,
        };
        let epoch = reader.epoch();
        let first_time = sample.times.iter().copied().find(|&time| time != NULL_64);
        let times = TimeColumns::new(epoch, zone, first_time, || years.resolve_year(file.path()))?;
        times.validate_days(&sample)?;
        let steps = StepCounter::new(epoch);
        Ok(FlatContainer {
            reader,
            path: file.path().into(),
            word_format,
            times,
            steps,
            entries: sample,
            is_finished: false,
        })
    }
}

impl<R: EntryReader, S: RunSink> Container<S> for FlatContainer<R> {
    fn read_run(&mut self, sink: &mut S, max_len: usize, report: &mut Report) -> Result<bool> {
        if self.is_finished {
            return Ok(false);
        }
        let entries = &mut self.entries;
        entries.clear();
        self.is_finished = !self.reader.read_entries(entries, max_len, report)?;
        entries.bus_name_table.check_capacity()?;
        self.times.validate_days(entries)?;
        self.word_format.convert_to_wire(&mut entries.words);
        let mut step_count = self.steps.count_steps(&entries.times);
        // A step belongs to the range of the time before it.
        if self.is_finished && self.steps.has_seen_time() {
            step_count += self.steps.count_steps(self.reader.read_time_after_range()?.as_slice());
        }
        report.count(counters::TIME_STEPS, step_count);
        sink.update_bus_names(entries.bus_name_table.names());
        let parity = self.word_format.parity;
        sink.append_run(&mut FlatRun { entries, times: &mut self.times, parity });
        self.times.report_warning(&self.path, report);
        Ok(!self.is_finished)
    }

    fn bus_names(&self) -> &Vocabulary {
        self.entries.bus_name_table.names()
    }
}

struct FlatRun<'a> {
    entries: &'a Entries,
    times: &'a mut TimeColumns,
    parity: Parity,
}

#[inline]
fn get_non_null<T: Copy + PartialEq>(values: &[T], i: usize, null: T) -> Option<T> {
    values.get(i).copied().filter(|&value| value != null)
}

impl Run for FlatRun<'_> {
    #[inline]
    fn len(&self) -> usize {
        self.entries.words.len()
    }

    #[inline]
    fn word(&self, i: usize) -> u32 {
        self.entries.words[i]
    }

    #[inline]
    fn offset(&self, i: usize) -> u64 {
        self.entries.offsets[i]
    }

    #[inline]
    fn has_valid_parity(&self, i: usize) -> bool {
        self.parity.is_valid(self.word(i))
    }

    #[inline]
    fn channel(&self, i: usize) -> Option<i32> {
        get_non_null(&self.entries.channels, i, NULL_32)
    }

    #[inline]
    fn bus(&self, i: usize) -> Option<i32> {
        get_non_null(&self.entries.buses, i, NULL_32)
    }

    #[inline]
    fn bus_name(&self, i: usize) -> u16 {
        self.entries.bus_names.get(i).copied().unwrap_or(0)
    }

    fn prepare_times(&mut self) {
        self.times.convert_times(&self.entries.times);
    }

    #[inline]
    fn rtc(&self, i: usize) -> Option<i64> {
        get_non_null(&self.times.rtc, i, NULL_64)
    }

    #[inline]
    fn timestamp(&self, i: usize) -> Option<i64> {
        get_non_null(&self.times.timestamps, i, NULL_64)
    }

    #[inline]
    fn time_of_year(&self, i: usize) -> Option<i64> {
        get_non_null(&self.times.times_of_year, i, NULL_64)
    }
}
