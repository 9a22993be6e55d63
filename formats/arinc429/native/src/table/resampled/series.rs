//! Buffers the undecoded samples of one parameter until the rows that use them are final.

use super::timeline::Timeline;
use crate::word::flag;

/// A buffer is compacted when it exceeds twice its length after the last compaction by this much.
const MIN_COMPACTION_LEN: usize = 1024;

#[derive(Clone, Copy)]
pub struct Sample {
    /// The position on the [timeline](super::timeline).
    pub position: i64,
    pub word: u32,
    pub definition_index: u16,
    /// [`flag::PARITY_ERROR`] and [`flag::FORMAT_ERROR`].
    pub error_flags: u8,
}

impl Sample {
    /// Precedes every row, and decodes to null.
    pub const NULL: Sample =
        Sample { position: -1, word: 0, definition_index: 0, error_flags: flag::FORMAT_ERROR };
}

pub struct SampleBuffer {
    samples: Vec<Sample>,
    /// The index of a sample that no future row precedes. Those before it are obsolete.
    start: usize,
    last_position: i64,
    is_sorted: bool,
    compacted_len: usize,
}

impl Default for SampleBuffer {
    fn default() -> Self {
        SampleBuffer {
            samples: vec![Sample::NULL],
            start: 0,
            last_position: Sample::NULL.position,
            is_sorted: true,
            compacted_len: 0,
        }
    }
}

impl SampleBuffer {
    #[inline]
    pub fn push(&mut self, sample: Sample) {
        self.is_sorted &= sample.position >= self.last_position;
        self.last_position = sample.position;
        self.samples.push(sample);
    }

    /// Returns the samples by position and then in file order. No future row precedes the first.
    pub fn sort_samples(&mut self) -> &[Sample] {
        let samples = &mut self.samples[self.start..];
        if !std::mem::replace(&mut self.is_sorted, true) {
            samples.sort_by_key(|sample| sample.position);
            self.last_position = samples[samples.len() - 1].position;
        }
        samples
    }

    /// Frees the samples that no future row of `timeline` can use.
    pub fn discard_unused(&mut self, timeline: &Timeline) {
        let min_position = timeline.get_min_future_position();
        let samples = self.sort_samples();
        self.start += samples[1..].partition_point(|sample| sample.position <= min_position);
        let len = self.samples.len();
        let needs_compaction = len - self.start > 2 * self.compacted_len + MIN_COMPACTION_LEN;
        if needs_compaction || 2 * self.start > len {
            self.samples.drain(..std::mem::take(&mut self.start));
            self.samples.shrink_to(4 * len);
        }
        if needs_compaction {
            self.compact_samples(timeline);
        }
    }

    /// Keeps the first and the last sample between two rows, so that the rate of the grid bounds
    /// memory even if the times of a file do not advance.
    fn compact_samples(&mut self, timeline: &Timeline) {
        let (mut read_index, mut len) = (0, 0);
        while let Some(&first) = self.samples.get(read_index) {
            let row_position = timeline.find_row_position(first.position);
            let remaining = self.samples[read_index..].iter();
            let count = remaining.take_while(|sample| sample.position <= row_position).count();
            read_index += count;
            self.samples[len] = first;
            len += count.min(2);
            self.samples[len - 1] = self.samples[read_index - 1];
        }
        self.samples.truncate(len);
        self.compacted_len = len;
    }
}
