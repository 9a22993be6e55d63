//! The series that one query reads from one file.

use std::collections::{BTreeSet, HashMap, HashSet};

use bowyer::{Filter, Request, Result};

use super::layout::Layout;
use super::source::{Binding, includes_sdi_bits, shares_sdi_bits_as_data};
use super::timeline::MERGE_WINDOW;
use crate::icd::{Definition, Interpolation, select_by_path};

/// A part of a requested column that applies to the file.
pub struct SeriesSpec {
    /// The name of its definitions.
    pub name: String,
    /// In microseconds.
    pub timeout: i64,
    pub interpolation: Interpolation,
    /// The bits of the SDI that identify a source.
    pub sdi_mask: u8,
    /// The indices of the other series of its columns that must come from the same bus.
    pub sibling_indices: Vec<usize>,
}

impl SeriesSpec {
    /// Returns the maximum distance between two samples that are interpolated.
    pub fn get_max_interpolation_span(&self) -> i64 {
        if self.interpolation == Interpolation::Hold { 0 } else { self.timeout.min(MERGE_WINDOW) }
    }
}

pub struct Selection {
    pub series: Vec<SeriesSpec>,
    /// The series of each definition, by definition index. An index of no series is not selected.
    pub series_indices: Vec<u16>,
    /// The series indices of each requested column, by name.
    pub columns: HashMap<String, Vec<usize>>,
}

impl Selection {
    pub fn new(
        layout: &Layout,
        definitions: &[Definition],
        request: &Request,
        default_timeout_ms: i64,
    ) -> Result<Self> {
        let scopes = definitions.iter().map(|definition| (&*definition.name, &definition.scope));
        let path_mask = select_by_path(scopes, request.file.path())?;
        let applicable = definitions.iter().zip(&path_mask).filter(|&(_, &applies)| applies);
        let sdi_fields: Vec<_> =
            applicable.map(|(d, _)| d).filter(|d| includes_sdi_bits(d)).collect();
        let names: HashSet<_> = request.columns.fields().iter().map(|field| field.name()).collect();

        let (mut series, mut bindings) = (Vec::new(), Vec::new());
        let (mut series_indices, mut columns) = (vec![u16::MAX; definitions.len()], HashMap::new());
        for column in layout.columns.iter().filter(|column| names.contains(column.field.name())) {
            let mut members = Vec::new();
            for part in column.part_indices.iter().map(|&index| &layout.parts[index]) {
                let indices = part.iter().map(|&i| usize::from(i)).filter(|&i| path_mask[i]);
                let Some(first_index) = indices.clone().next() else { continue };
                if series_indices[first_index] == u16::MAX {
                    indices.for_each(|index| series_indices[index] = series.len() as u16);
                    let definition = &definitions[first_index];
                    series.push(create_spec(definition, &sdi_fields, default_timeout_ms));
                    bindings.push(Binding::new(definition).without_sdi());
                }
                members.push(usize::from(series_indices[first_index]));
            }
            for &a in &members {
                let is_sibling = |&&b: &&usize| {
                    a != b && (bindings[a].covers(bindings[b]) || bindings[b].covers(bindings[a]))
                };
                series[a].sibling_indices.extend(members.iter().filter(is_sibling));
            }
            columns.insert(column.field.name().clone(), members);
        }
        Ok(Selection { series, series_indices, columns })
    }

    /// Returns a filter on `parameter` that accepts the definitions of every series.
    pub fn create_name_filter(&self) -> Filter {
        let names: BTreeSet<_> = self.series.iter().map(|series| series.name.clone()).collect();
        Filter::Strings { values: names.into_iter().collect(), negated: false }
    }
}

fn create_spec(
    definition: &Definition,
    sdi_fields: &[&Definition],
    default_timeout_ms: i64,
) -> SeriesSpec {
    let is_sdi_data = includes_sdi_bits(definition)
        || sdi_fields.iter().any(|other| shares_sdi_bits_as_data(definition, other));
    SeriesSpec {
        name: definition.name.clone(),
        timeout: definition.resampling.timeout_ms.map_or(default_timeout_ms, i64::from) * 1000,
        interpolation: definition.resampling.interpolation,
        sdi_mask: if is_sdi_data { 0 } else { 3 },
        sibling_indices: Vec::new(),
    }
}
