//! Computes the cells of a parameter's column from the samples of its series.

use std::sync::Arc;

use bowyer::Vocabulary;
use bowyer::arrow::array::cast::AsArray;
use bowyer::arrow::array::types::{Float64Type, Int32Type};
use bowyer::arrow::array::{Array, ArrayAccessor, ArrayRef, Float64Array, StringArray};
use bowyer::arrow::buffer::NullBuffer;

use super::selection::SeriesSpec;
use super::series::Sample;
use crate::icd::Interpolation;
use crate::table::parameters::{ParameterColumns, ParameterTable};
use crate::table::row_buffer::RowBuffer;

/// A series and its sorted samples, the first of which precedes every row.
pub type Part<'a> = (&'a SeriesSpec, &'a [Sample]);

pub struct CellBuilder {
    decoder: ParameterColumns,
    /// The words and flags of the samples to decode.
    rows: RowBuffer,
    definition_indices: Vec<u16>,
    /// For each row, the index of the latest sample at or before it.
    sample_indices: Vec<usize>,
}

impl CellBuilder {
    pub fn new(parameters: &ParameterTable) -> Self {
        CellBuilder {
            decoder: parameters.create_columns(|name| name == "value"),
            rows: RowBuffer::new(|_| false),
            definition_indices: Vec::new(),
            sample_indices: Vec::new(),
        }
    }

    /// Returns the sum of `parts` at each of `positions`.
    pub fn build_numbers(&mut self, parts: &[Part], positions: &[i64]) -> ArrayRef {
        let columns = parts.iter().map(|&part| self.resample_numbers(part, positions));
        let sum = columns.reduce(|sum, part| {
            let values = sum.values().iter().zip(part.values()).map(|(a, b)| a + b);
            Float64Array::new(values.collect(), NullBuffer::union(sum.nulls(), part.nulls()))
        });
        Arc::new(sum.unwrap_or_else(|| Float64Array::new_null(positions.len())))
    }

    /// Returns the concatenation of `parts` at each of `positions`.
    pub fn build_texts(&mut self, parts: &[Part], positions: &[i64]) -> ArrayRef {
        let columns = parts.iter().map(|&part| self.decode_latest(part, positions, "text"));
        let columns: Vec<_> = columns.collect();
        if let [column] = &columns[..] {
            return column.clone();
        }
        let nulls = columns.iter().map(|column| column.nulls().cloned());
        let nulls = nulls.reduce(|a, b| NullBuffer::union(a.as_ref(), b.as_ref()));
        let nulls = nulls.unwrap_or_else(|| Some(NullBuffer::new_null(positions.len())));
        let texts = columns.iter().map(|column| column.as_dictionary::<Int32Type>());
        let texts: Vec<_> = texts.filter_map(|keys| keys.downcast_dict::<StringArray>()).collect();

        let (mut vocabulary, mut joined) = (Vocabulary::from_iter([""]), String::new());
        let keys = (0..positions.len()).map(|row| {
            joined.clear();
            joined.extend(texts.iter().map(|part| part.value(row)));
            let last_key = vocabulary.len() - 1;
            if joined == vocabulary.get(last_key) { last_key } else { vocabulary.add(&joined) }
        });
        let keys: Vec<_> = keys.collect();
        vocabulary.column(keys.into_iter(), nulls)
    }

    fn resample_numbers(&mut self, part: Part, positions: &[i64]) -> Float64Array {
        let latest = self.decode_latest(part, positions, "value");
        let (latest, (spec, samples)) = (latest.as_primitive::<Float64Type>(), part);
        if spec.interpolation == Interpolation::Hold {
            return latest.clone();
        }
        let max_span = spec.get_max_interpolation_span();
        let next = self.decode_samples("value", |index, _| {
            let next = samples.get(index + 1);
            next.filter(|next| next.position - samples[index].position <= max_span)
        });
        let rows = next.as_primitive::<Float64Type>().iter().zip(latest.values());
        let rows = rows.zip(&self.sample_indices).zip(positions);
        let values = rows.map(|(((next, &value), &index), position)| {
            let Some(next) = next else { return value };
            let (start, end) = (samples[index].position, samples[index + 1].position);
            let fraction = (position - start) as f64 / (end - start) as f64;
            interpolate_values(value, next, fraction, spec.interpolation)
        });
        Float64Array::new(values.collect(), latest.nulls().cloned())
    }

    /// Sets `sample_indices`, and decodes `column` of those samples that have not timed out.
    fn decode_latest(
        &mut self,
        (spec, samples): Part,
        positions: &[i64],
        column: &str,
    ) -> ArrayRef {
        let mut index = 0;
        self.sample_indices.clear();
        self.sample_indices.extend(positions.iter().map(|&position| {
            index += count_samples_until(&samples[index + 1..], position);
            index
        }));
        self.decode_samples(column, |index, row| {
            Some(&samples[index]).filter(|sample| positions[row] - sample.position <= spec.timeout)
        })
    }

    /// Decodes `column` of the parameters table for the sample that `get_sample` returns for each
    /// sample index and row. `None` gives null.
    fn decode_samples<'a>(
        &mut self,
        column: &str,
        get_sample: impl Fn(usize, usize) -> Option<&'a Sample>,
    ) -> ArrayRef {
        let (words, flags) = (&mut self.rows.word.values, &mut self.rows.flags.values);
        let len = self.sample_indices.len();
        words.resize(len, 0);
        flags.resize(len, 0);
        self.definition_indices.resize(len, 0);
        let targets = words.iter_mut().zip(flags).zip(&mut self.definition_indices);
        for (row, (((word, flags), definition), &index)) in
            targets.zip(&self.sample_indices).enumerate()
        {
            let sample = get_sample(index, row).unwrap_or(&Sample::NULL);
            (*word, *flags, *definition) =
                (sample.word, sample.error_flags, sample.definition_index);
        }
        self.decoder.decode_batch(&self.rows, &self.definition_indices);
        let array = self.decoder.build_column(column, &self.definition_indices);
        array.expect("the parameters table has the columns value and text")
    }
}

/// Returns the number of `samples` at or before `position`. It compares four at a time, because
/// a branch for each would be mispredicted about once in each call.
#[inline]
fn count_samples_until(samples: &[Sample], position: i64) -> usize {
    let count_in = |samples: &[Sample]| samples.iter().filter(|s| s.position <= position).count();
    let mut count = 0;
    while let Some([candidates @ .., next]) = samples[count..].first_chunk::<5>() {
        if next.position > position {
            return count + count_in(candidates);
        }
        count += 5;
    }
    count + count_in(&samples[count..])
}

/// An angle stays in the signed range if either value is negative, and otherwise in the unsigned one.
#[inline]
fn interpolate_values(start: f64, end: f64, fraction: f64, interpolation: Interpolation) -> f64 {
    let difference = end - start;
    match interpolation {
        Interpolation::Angle { period } if difference.abs() > period / 2.0 && fraction > 0.0 => {
            let angle = start + (difference - (difference / period).round() * period) * fraction;
            let min = if start.min(end) < 0.0 { -period / 2.0 } else { 0.0 };
            (angle - min).rem_euclid(period) + min
        }
        _ => start + difference * fraction,
    }
}
