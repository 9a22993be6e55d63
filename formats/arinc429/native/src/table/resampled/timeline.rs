//! Orders the words of a file by time, and decides which rows exist and when they are final.
//!
//! A *segment* is a part of the file that has one clock. A word's *position* is its time plus the
//! shift of the current segment, in microseconds. At a clock step the shift cancels the step, so
//! positions follow the counter, and a late word falls into the segment before the step. Any other
//! segment is placed after the previous one, farther away than any timeout. Code that uses
//! positions therefore needs no segments.

use std::collections::VecDeque;

use super::grid::Grid;
use crate::icd::MAX_TIMEOUT_MS;

const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

/// The maximum step back within a segment, and the longest gap between words that has rows.
pub const MERGE_WINDOW: i64 = 60 * SECOND;

/// No sample is valid across this distance.
const SEGMENT_DISTANCE: i64 = MAX_TIMEOUT_MS as i64 * 1000 + 2 * MERGE_WINDOW;

/// A smaller change of the clock against the counter is drift.
const MAX_DRIFT: i64 = SECOND;

/// About 9,000 years. Only a corrupt time has a greater magnitude.
pub const MAX_TIME: i64 = 1 << 58;

/// Leaves room for the segments of one more run.
const MAX_POSITION: i64 = 1 << 61;

/// The column of the words table that gives the times.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Timestamp,
    TimeOfYear,
    Counter,
}

/// In microseconds.
#[derive(Clone, Copy)]
pub struct WordTime {
    pub axis: Axis,
    pub time: i64,
    pub counter: Option<i64>,
}

#[derive(Clone, Copy)]
struct Segment {
    axis: Axis,
    /// The position minus the time.
    shift: i64,
    /// Converts a time to the clock of the first segment. `None` if nothing relates the two.
    elapsed_offset: Option<i64>,
}

/// The positions of the first and last of some words that have no gap longer than [`MERGE_WINDOW`].
#[derive(Clone, Copy)]
struct Span {
    start: i64,
    end: i64,
}

/// A word that is more than [`MERGE_WINDOW`] before the latest one.
#[derive(Clone, Copy)]
pub struct BackwardStep {
    pub offset: u64,
    /// In microseconds.
    pub duration: i64,
}

/// The time of a row, in microseconds.
#[derive(Clone, Copy)]
pub struct RowTime {
    pub axis: Axis,
    pub time: i64,
    pub elapsed: Option<i64>,
}

pub struct Timeline {
    grid: Grid,
    /// The segments that have ended and may have rows left, each with its exclusive end position.
    closed_segments: VecDeque<(i64, Segment)>,
    /// The segment whose clock the next word is expected to have.
    segment: Segment,
    /// The spans that have ended and may have rows left.
    closed_spans: VecDeque<Span>,
    /// The span of the latest word.
    open_span: Option<Span>,
    /// The end of the span before `open_span`.
    previous_end: i64,
    last_word: WordTime,
    has_clock_step: bool,
    /// The latest `elapsed_offset` of each [`Axis`].
    elapsed_offsets: [Option<i64>; 3],
    /// The earliest time of the first segment. It is set before the first row is taken.
    first_time: Option<i64>,
    /// The length of the year whose end [`Axis::TimeOfYear`] has passed.
    first_year_len: Option<i64>,
    /// The position of the first row that has not been taken or skipped.
    next_row_position: i64,
    is_finished: bool,
    /// The greatest elapsed time of a word in the spans that `take_rows` has reached.
    pub max_elapsed: i64,
    /// Whether the clock has stepped or the axis has changed since this was last reset.
    pub has_clock_change: bool,
    pub first_backward_step: Option<BackwardStep>,
}

impl Timeline {
    pub fn new(grid: Grid) -> Self {
        Timeline {
            grid,
            closed_segments: VecDeque::new(),
            segment: Segment { axis: Axis::Counter, shift: 0, elapsed_offset: None },
            closed_spans: VecDeque::new(),
            open_span: None,
            previous_end: 0,
            last_word: WordTime { axis: Axis::Counter, time: 0, counter: None },
            has_clock_step: false,
            elapsed_offsets: [None; 3],
            first_time: None,
            first_year_len: None,
            next_row_position: 0,
            is_finished: false,
            max_elapsed: 0,
            has_clock_change: false,
            first_backward_step: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.open_span.is_none()
    }

    /// Returns whether there are so many segments that further positions could overflow.
    pub fn is_full(&self) -> bool {
        self.open_span.is_some_and(|span| span.end > MAX_POSITION)
    }

    pub fn mark_clock_step(&mut self) {
        self.has_clock_step = true;
    }

    /// Makes all remaining rows final.
    pub fn mark_end_of_file(&mut self) {
        self.is_finished = true;
    }

    /// Adds the next word of the file, and returns its position.
    #[inline]
    pub fn add_word(&mut self, word: WordTime, get_offset: impl FnOnce() -> u64) -> i64 {
        if let Some(span) = &mut self.open_span
            && self.segment.axis == word.axis
            && !self.has_clock_step
            && self.first_year_len.is_none()
            && let position = word.time + self.segment.shift
            && (span.start.max(span.end - MERGE_WINDOW)..=span.end + MERGE_WINDOW)
                .contains(&position)
        {
            (span.end, self.last_word) = (span.end.max(position), word);
            return position;
        }
        self.add_word_slow_path(word, get_offset())
    }

    /// Adds words without a gap or a step back. The last is `duration` after the previous word.
    #[inline]
    pub fn add_contiguous_words(&mut self, duration: i64) {
        self.last_word.time += duration;
        self.last_word.counter = self.last_word.counter.map(|counter| counter + duration);
        if let Some(span) = &mut self.open_span {
            span.end = span.end.max(self.last_word.time + self.segment.shift);
        }
    }

    #[inline(never)]
    fn add_word_slow_path(&mut self, word: WordTime, offset: u64) -> i64 {
        let word = self.unwrap_year(word);
        let last_word = std::mem::replace(&mut self.last_word, word);
        let has_clock_step = std::mem::take(&mut self.has_clock_step);
        let Some(Span { start, end }) = self.open_span else {
            return self.start_segment(word, Some(0));
        };

        let counter_step = word.counter.zip(last_word.counter).map(|(next, last)| next - last);
        let clock_step = counter_step.map(|step| word.time - last_word.time - step);
        let carried_offset = self.segment.elapsed_offset.zip(clock_step).map(|(a, step)| a - step);
        if self.segment.axis != word.axis {
            let is_continuous = counter_step.is_some_and(|step| step.abs() <= MERGE_WINDOW);
            let earlier_offset = self.elapsed_offsets[word.axis as usize];
            let earlier_offset = earlier_offset.filter(|_| word.axis != Axis::Counter);
            self.has_clock_change = true;
            let elapsed_offset = carried_offset.filter(|_| is_continuous).or(earlier_offset);
            return self.start_segment(word, elapsed_offset);
        }
        if let Some(step) = clock_step.filter(|step| has_clock_step && step.abs() > MAX_DRIFT) {
            let shift = self.segment.shift - step;
            // The old clock applies up to this word, or through the latest word if this one is late.
            let is_next = (end + 1..=end + MERGE_WINDOW).contains(&(word.time + shift));
            let boundary = if is_next { word.time + shift } else { end + 1 };
            self.replace_segment(boundary, word.axis, shift, carried_offset);
            self.has_clock_change = true;
        }

        let position = word.time + self.segment.shift;
        if position < end - MERGE_WINDOW {
            self.first_backward_step
                .get_or_insert(BackwardStep { offset, duration: end - position });
            self.start_segment(word, self.segment.elapsed_offset)
        } else if position > end + SEGMENT_DISTANCE {
            self.start_segment(word, self.segment.elapsed_offset)
        } else if position > end + MERGE_WINDOW {
            self.start_span(position)
        } else {
            let start = start.min(position);
            // A late word can shorten the gap before the span so that it has rows.
            let has_gap = start - self.previous_end > MERGE_WINDOW;
            let start = if has_gap { start } else { self.previous_end };
            self.open_span = Some(Span { start, end: end.max(position) });
            position
        }
    }

    /// Continues a time of the year past the end of the year.
    fn unwrap_year(&mut self, word: WordTime) -> WordTime {
        if word.axis != Axis::TimeOfYear || word.time >= 183 * DAY {
            return word;
        }
        let WordTime { axis, time: last_time, .. } = self.last_word;
        if axis == Axis::TimeOfYear && last_time >= 364 * DAY && word.time < DAY {
            let day_count = if last_time < 365 * DAY { 365 } else { 366 };
            self.first_year_len.get_or_insert(day_count * DAY);
        }
        WordTime { time: word.time + self.first_year_len.unwrap_or(0), ..word }
    }

    /// Starts a segment at `word` that no earlier sample reaches, and returns the word's position.
    fn start_segment(&mut self, word: WordTime, elapsed_offset: Option<i64>) -> i64 {
        let end = self.open_span.map_or(0, |span| span.end);
        let position = end + SEGMENT_DISTANCE;
        self.replace_segment(end + 1, word.axis, position - word.time, elapsed_offset);
        self.start_span(position)
    }

    /// Ends the current segment before the position `boundary`.
    fn replace_segment(
        &mut self,
        boundary: i64,
        axis: Axis,
        shift: i64,
        elapsed_offset: Option<i64>,
    ) {
        if !self.is_empty() && self.closed_segments.back().is_none_or(|&(end, _)| end < boundary) {
            self.closed_segments.push_back((boundary, self.segment));
        }
        let elapsed_offset = elapsed_offset.filter(|offset| offset.abs() <= 2 * MAX_TIME);
        self.elapsed_offsets[axis as usize] =
            elapsed_offset.or(self.elapsed_offsets[axis as usize]);
        self.segment = Segment { axis, shift, elapsed_offset };
    }

    /// Returns the exclusive end of the segment that contains `position`, and that segment.
    fn find_segment(&self, position: i64) -> (i64, Segment) {
        let index = self.closed_segments.partition_point(|&(end, _)| end <= position);
        self.closed_segments.get(index).copied().unwrap_or((i64::MAX, self.segment))
    }

    /// Returns the first position at or after `position` that can have a row or ends a segment.
    pub fn find_row_position(&self, position: i64) -> i64 {
        let (end, Segment { shift, .. }) = self.find_segment(position);
        (self.grid.get_time(self.grid.find_row(position - shift)) + shift).min(end - 1)
    }

    fn start_span(&mut self, position: i64) -> i64 {
        if let Some(span) = self.open_span.replace(Span { start: position, end: position }) {
            self.previous_end = span.end;
            self.closed_spans.push_back(span);
        }
        position
    }

    /// Returns the position before which no word can be added any more.
    fn get_watermark(&self) -> i64 {
        match self.open_span {
            Some(span) if self.is_finished => span.end + SEGMENT_DISTANCE,
            Some(span) => span.end - MERGE_WINDOW,
            None => 0,
        }
    }

    /// Returns whether [`take_rows`](Self::take_rows) would advance by at least `duration`.
    #[inline]
    pub fn has_final_rows(&self, duration: i64, look_ahead: i64) -> bool {
        self.closed_spans.front().or(self.open_span.as_ref()).is_some_and(|span| {
            self.get_watermark() - look_ahead > span.start.max(self.next_row_position) + duration
        })
    }

    /// Returns the positions and times of up to `max_count` rows for which every word up to
    /// `look_ahead` later has been added.
    pub fn take_rows(&mut self, max_count: usize, look_ahead: i64) -> (Vec<i64>, Vec<RowTime>) {
        let (mut positions, mut times) = (Vec::new(), Vec::new());
        let (grid, limit) = (self.grid, self.get_watermark() - look_ahead);
        while let Some(&Span { start, end }) = self.closed_spans.front().or(self.open_span.as_ref())
            && start < limit
        {
            let first_position = start.max(self.next_row_position);
            let (segment_end, Segment { axis, shift, elapsed_offset }) =
                self.find_segment(first_position);
            let first_time = *self.first_time.get_or_insert(start - shift);
            let end_elapsed = elapsed_offset.map_or(0, |offset| end - shift + offset - first_time);
            self.max_elapsed = self.max_elapsed.max(end_elapsed);
            // The clock can step after `end`, and the rows then have other positions.
            let end_position = segment_end.min(end + 1);
            let first_row = grid.find_row(first_position - shift);
            let max_row = first_row + (max_count - positions.len()) as i64;
            let end_row = grid.find_row(limit.min(end_position) - shift).clamp(first_row, max_row);
            for time in (first_row..end_row).map(|row| grid.get_time(row)) {
                let position = time + shift;
                let elapsed = elapsed_offset.map(|offset| time + offset - first_time);
                let year_len = self.first_year_len.filter(|_| axis == Axis::TimeOfYear);
                let time = time - year_len.filter(|&len| time >= len).unwrap_or(0);
                positions.push(position);
                times.push(RowTime { axis, time, elapsed });
            }
            self.next_row_position = end_position.min(grid.get_time(end_row) + shift);
            while self
                .closed_segments
                .pop_front_if(|(end, _)| *end <= self.next_row_position)
                .is_some()
            {}
            if self.next_row_position < end_position
                || (self.next_row_position > end && self.closed_spans.pop_front().is_none())
            {
                break;
            }
        }
        (positions, times)
    }

    /// Returns a position that no future row or word precedes.
    pub fn get_min_future_position(&self) -> i64 {
        self.next_row_position.min(self.get_watermark())
    }
}
