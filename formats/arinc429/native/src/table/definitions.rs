//! The definitions table: one row per definition in the ICD.

use std::sync::Arc;

use bowyer::arrow::array::{ArrayRef, Int8Array, Int32Array, RecordBatch, StringArray};
use bowyer::arrow::schema::{DataType, Schema};
use bowyer::{Reader, Report, Request, Result};

use super::words::create_field;
use crate::icd::{Definition, Icd};

pub fn schema() -> Schema {
    use DataType::{Int8, Int32, Utf8};
    Schema::new(vec![
        create_field("parameter", Utf8, "The definition's name."),
        create_field("label", Utf8, "Three octal digits."),
        create_field("channel", Int32, "Null matches any."),
        create_field("bus", Int32, "Null matches any."),
        create_field("sdi", Int8, "Null matches any."),
        create_field("unit", Utf8, "The definition's unit."),
        create_field("states", Utf8, "A discrete's named states, as 0=UP|1=DOWN."),
        create_field("bus_name", Utf8, "Null matches any."),
        create_field("when", Utf8, "The condition of a multiplexed label, as 13-11=2."),
        create_field("path_pattern", Utf8, "A glob on the file's path. Null matches any."),
        create_field("msb", Int32, "The field's highest ARINC bit, from 1 to 32."),
        create_field("lsb", Int32, "The field's lowest ARINC bit, from 1 to 32."),
    ])
}

/// Returns the definitions in the first split of each file, without reading the file.
pub struct DefinitionReader {
    request: Request,
    icd: Arc<Icd>,
    next_index: usize,
}

impl DefinitionReader {
    pub fn new(request: Request, icd: Arc<Icd>) -> Self {
        let next_index = if request.range.start == 0 { 0 } else { icd.definitions.len() };
        DefinitionReader { request, icd, next_index }
    }
}

impl Reader for DefinitionReader {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        self.icd.warning.iter().for_each(|warning| report.warn(warning));
        let rows = self.icd.definitions[self.next_index..].chunks(self.request.batch_size).next();
        self.next_index += rows.map_or(0, <[_]>::len);
        Ok(rows.map(|rows| self.request.batch(rows.len(), |name| build_column(name, rows))))
    }
}

fn build_column(name: &str, rows: &[Definition]) -> ArrayRef {
    let scopes = rows.iter().map(|row| &row.scope);
    let build_strings = |format: fn(&Definition) -> String| -> ArrayRef {
        let strings = rows.iter().map(|row| Some(format(row)).filter(|text| !text.is_empty()));
        Arc::new(strings.collect::<StringArray>())
    };
    match name {
        "parameter" => build_strings(|row| row.name.clone()),
        "label" => build_strings(|row| format!("{:03o}", row.label)),
        "channel" => Arc::new(scopes.map(|scope| scope.channel).collect::<Int32Array>()),
        "bus" => Arc::new(scopes.map(|scope| scope.bus).collect::<Int32Array>()),
        "sdi" => Arc::new(scopes.map(|scope| Some(scope.sdi? as i8)).collect::<Int8Array>()),
        "unit" => build_strings(|row| row.unit.clone()),
        "states" => build_strings(Definition::format_states),
        "bus_name" => build_strings(|row| row.scope.bus_name.clone().unwrap_or_default()),
        "when" => build_strings(|row| row.scope.condition.unwrap_or_default().format_text()),
        "path_pattern" => build_strings(|row| row.scope.path_pattern.clone().unwrap_or_default()),
        "msb" => Arc::new(rows.iter().map(|row| row.msb as i32).collect::<Int32Array>()),
        "lsb" => Arc::new(rows.iter().map(|row| row.lsb as i32).collect::<Int32Array>()),
        _ => panic!("the definitions table has no column {name}"),
    }
}
