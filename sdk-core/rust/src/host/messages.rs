//! The messages that a host exchanges with a decoder. Rows are passed as Arrow arrays instead.
//!
//! The JNI binding encodes them as JSON. `Messages.java` declares the same types.

use std::collections::HashMap;
use std::mem::take;

use serde::{Deserialize, Serialize};

use super::bound_function::BoundFunction;
use super::{Decoder, ScanRequest};
use crate::function::Argument;
use crate::options::OptionKind;
use crate::{DamageKind, Filter, Format, OptionSpec, Report, ScalarType};

/// The options, counters and function of a format.
#[derive(Serialize)]
pub(super) struct Declarations {
    pub options: Vec<OptionDeclaration>,
    pub counters: Vec<CounterDeclaration>,
    pub function: Option<FunctionDeclaration>,
}

#[derive(Serialize)]
pub(super) struct FunctionDeclaration {
    pub name: &'static str,
    pub options: Vec<OptionDeclaration>,
    pub columns: Vec<FunctionColumn>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FunctionColumn {
    pub name: &'static str,
    pub scalar_type: ScalarType,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OptionDeclaration {
    pub name: &'static str,
    pub description: &'static str,
    /// A description of the valid values.
    pub expected: String,
    pub default_value: Option<&'static str>,
    pub side_file: bool,
}

#[derive(Serialize)]
pub(super) struct CounterDeclaration {
    pub name: &'static str,
    pub description: &'static str,
}

impl Declarations {
    pub fn of<F: Format>() -> Self {
        let counters = F::COUNTERS.iter().map(|counter| CounterDeclaration {
            name: counter.name,
            description: counter.description,
        });
        let function = F::FUNCTION.map(|function| FunctionDeclaration {
            name: function.name,
            options: declare_options(function.options),
            columns: Vec::from_iter(
                function
                    .columns
                    .iter()
                    .map(|&(name, scalar_type)| FunctionColumn { name, scalar_type }),
            ),
        });
        Declarations {
            options: declare_options(F::OPTIONS),
            counters: counters.collect(),
            function,
        }
    }
}

fn declare_options(options: &[OptionSpec]) -> Vec<OptionDeclaration> {
    let declarations = options.iter().map(|option| OptionDeclaration {
        name: option.name,
        description: option.description,
        expected: option.kind.describe_values(),
        default_value: option.default,
        side_file: option.kind == OptionKind::SideFile,
    });
    declarations.collect()
}

/// The arguments that a function has bound, and its constants.
#[derive(Serialize)]
pub(super) struct FunctionSignature<'a> {
    arguments: &'a [Argument],
    constants: Vec<&'a str>,
}

impl<'a> FunctionSignature<'a> {
    pub fn of(BoundFunction { arguments, constants, .. }: &'a BoundFunction) -> Self {
        let constants = (0..constants.len()).map(|index| constants.get(index)).collect();
        FunctionSignature { arguments, constants }
    }
}

/// An option that is set. For a side file, `value` is the path.
#[derive(Deserialize)]
pub(super) struct OptionValue {
    pub name: String,
    pub value: String,
}

/// The properties of a decoder that a host needs to plan a scan.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DecoderProperties {
    pub splittable: bool,
    pub finds_corruption_per_column: bool,
    pub bytes_per_row: Option<f64>,
    pub has_tables: bool,
}

impl DecoderProperties {
    pub fn of(decoder: &Decoder) -> Self {
        DecoderProperties {
            splittable: decoder.is_splittable(),
            finds_corruption_per_column: decoder.finds_corruption_per_column(),
            bytes_per_row: decoder.bytes_per_row(),
            has_tables: decoder.has_tables(),
        }
    }
}

/// The arguments of [`File::new`](crate::File::new).
#[derive(Deserialize)]
pub(super) struct FileDescription {
    pub path: String,
    pub name: String,
}

/// A [`ScanRequest`]. The file's last range ends at `i64::MAX` or later.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScanDescription {
    start: u64,
    end: u64,
    columns: Vec<String>,
    filters: HashMap<String, FilterDescription>,
    batch_size: usize,
    max_pending_count: usize,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum FilterDescription {
    Integers { ranges: Vec<IntegerRange> },
    Strings { values: Vec<String>, negated: bool },
}

#[derive(Deserialize)]
struct IntegerRange {
    min: i64,
    max: i64,
}

impl From<ScanDescription> for ScanRequest {
    fn from(scan: ScanDescription) -> Self {
        let end = if scan.end >= i64::MAX as u64 { u64::MAX } else { scan.end };
        let filters = scan.filters.into_iter().map(|(column, filter)| (column, filter.into()));
        ScanRequest {
            range: scan.start..end,
            columns: Some(scan.columns),
            filters: filters.collect(),
            batch_size: scan.batch_size,
            max_pending_count: scan.max_pending_count,
        }
    }
}

impl From<FilterDescription> for Filter {
    fn from(filter: FilterDescription) -> Self {
        match filter {
            FilterDescription::Integers { ranges } => {
                Filter::Integers(ranges.iter().map(|range| range.min..=range.max).collect())
            }
            FilterDescription::Strings { mut values, negated } => {
                values.sort_unstable();
                Filter::Strings { values, negated }
            }
        }
    }
}

/// What a reader has reported since the previous update.
#[derive(Serialize)]
pub(super) struct ReportUpdate {
    /// The increments, in the order of the format's counters.
    pub counts: Vec<i64>,
    pub damage: Vec<DamageEntry>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct DamageEntry {
    #[serde(with = "DamageKindName")]
    pub kind: DamageKind,
    pub offset: i64,
    pub length: i64,
    pub reason: String,
}

#[derive(Serialize)]
#[serde(remote = "DamageKind", rename_all = "SCREAMING_SNAKE_CASE")]
enum DamageKindName {
    BadRecord,
    BadFile,
    Harmless,
}

impl ReportUpdate {
    /// Moves the content of `report` into an update.
    pub fn drain(report: &mut Report) -> Self {
        // Java has no unsigned integers.
        let saturate = |value: u64| i64::try_from(value).unwrap_or(i64::MAX);
        let counts = report.counts.iter_mut().map(|(_, count)| saturate(take(count)));
        let damage = report.damage.drain(..).map(|damage| DamageEntry {
            kind: damage.kind,
            offset: saturate(damage.offset),
            length: saturate(damage.length),
            reason: damage.reason,
        });
        ReportUpdate {
            counts: counts.collect(),
            damage: damage.collect(),
            warnings: take(&mut report.warnings),
        }
    }
}
