//! Applies pushed filters to words, before any column is built.

use std::collections::HashMap;

use bowyer::{Filter, Vocabulary};

use super::words::LABELS;
use crate::container::Run;
use crate::word::{label, sdi};

#[derive(Default)]
pub struct WordFilter {
    /// Indexed by the low ten bits of a word, which are its label and SDI.
    low_bits: Option<Box<[bool; 1024]>>,
    channel: Option<Filter>,
    bus: Option<Filter>,
    /// The filter, and its result for each of the container's bus names.
    bus_name: Option<(Filter, Vec<bool>)>,
    timestamp: Option<Filter>,
    time_of_year: Option<Filter>,
}

impl WordFilter {
    pub const COLUMNS: &[&str] =
        &["label", "sdi", "channel", "bus", "bus_name", "timestamp", "time_of_year"];

    pub fn new(filters: &HashMap<String, Filter>, bus_names: &Vocabulary) -> Self {
        let (label_filter, sdi_filter) = (filters.get("label"), filters.get("sdi"));
        let low_bits = label_filter.or(sdi_filter).map(|_| {
            let labels: [bool; 256] = std::array::from_fn(|label| {
                label_filter.is_none_or(|filter| filter.allows_str(LABELS.get(label)))
            });
            Box::new(std::array::from_fn(|bits| {
                labels[usize::from(label(bits as u32))]
                    && sdi_filter.is_none_or(|filter| filter.allows_int(sdi(bits as u32).into()))
            }))
        });
        let mut filter = WordFilter {
            low_bits,
            channel: filters.get("channel").cloned(),
            bus: filters.get("bus").cloned(),
            // Index 0 is null, which no filter accepts.
            bus_name: filters.get("bus_name").map(|filter| (filter.clone(), vec![false])),
            timestamp: filters.get("timestamp").cloned(),
            time_of_year: filters.get("time_of_year").cloned(),
        };
        filter.update_bus_names(bus_names);
        filter
    }

    /// Evaluates the filter on `bus_name` for the names that were appended to `names`.
    pub fn update_bus_names(&mut self, names: &Vocabulary) {
        if let Some((filter, results)) = &mut self.bus_name {
            results.extend((results.len()..names.len()).map(|i| filter.allows_str(names.get(i))));
        }
    }

    /// Additionally rejects each word for whose low ten bits `mask` is `false`.
    pub fn restrict_low_bits(&mut self, mask: [bool; 1024]) {
        let low_bits = self.low_bits.get_or_insert_with(|| Box::new([true; 1024]));
        low_bits.iter_mut().zip(mask).for_each(|(is_accepted, mask)| *is_accepted &= mask);
    }

    pub fn accepts_all(&self) -> bool {
        let WordFilter { low_bits, channel, bus, bus_name, timestamp, time_of_year } = self;
        low_bits.is_none()
            && bus_name.is_none()
            && [channel, bus, timestamp, time_of_year].iter().all(|filter| filter.is_none())
    }

    /// Writes the indices of the accepted words to the start of `selection`, and returns their
    /// count. If there are any and `needs_times` is set, it has called [`Run::prepare_times`].
    #[inline]
    pub fn select_words(
        &self,
        run: &mut impl Run,
        needs_times: bool,
        selection: &mut Vec<u32>,
    ) -> usize {
        if selection.len() < run.len() {
            selection.resize(run.len(), 0);
        }
        let mut count = 0;
        let low_bits = self.low_bits.as_deref().unwrap_or(&[true; 1024]);
        for i in 0..run.len() {
            selection[count] = i as u32;
            count += usize::from(low_bits[run.word(i) as usize & 1023]);
        }
        let mut selection = &mut selection[..count];
        apply_filter(&mut selection, &self.channel, |i| run.channel(i).map(i64::from));
        apply_filter(&mut selection, &self.bus, |i| run.bus(i).map(i64::from));
        if let Some((_, names)) = &self.bus_name {
            retain_indices(&mut selection, |i| {
                names.get(usize::from(run.bus_name(i))) == Some(&true)
            });
        }
        if !selection.is_empty()
            && (needs_times || self.timestamp.is_some() || self.time_of_year.is_some())
        {
            run.prepare_times();
        }
        apply_filter(&mut selection, &self.timestamp, |i| run.timestamp(i));
        apply_filter(&mut selection, &self.time_of_year, |i| run.time_of_year(i));
        selection.len()
    }
}

#[inline]
fn apply_filter(
    selection: &mut &mut [u32],
    filter: &Option<Filter>,
    get_value: impl Fn(usize) -> Option<i64>,
) {
    match filter {
        None => {}
        Some(Filter::Integers(ranges)) if ranges.len() == 1 => {
            let (min, max) = (*ranges[0].start(), *ranges[0].end());
            retain_indices(selection, |i| {
                get_value(i).is_some_and(|value| (min <= value) & (value <= max))
            });
        }
        Some(filter) => retain_indices(selection, |i| {
            get_value(i).is_some_and(|value| filter.allows_int(value))
        }),
    }
}

/// Compacts `selection` to the indices that satisfy `predicate`, without branching.
#[inline]
fn retain_indices(selection: &mut &mut [u32], predicate: impl Fn(usize) -> bool) {
    let mut count = 0;
    for position in 0..selection.len() {
        let i = selection[position];
        selection[count] = i;
        count += usize::from(predicate(i as usize));
    }
    *selection = &mut std::mem::take(selection)[..count];
}
