use arrow_schema::{DataType, Field};

use super::protocol::{DecodeError, raise_violation};
use super::schema::format_type;
use crate::rows::check_precision;
use crate::{Column, Filter, Value};

/// What a writer checks about the values of one column. Its children match the column's.
pub(super) struct ColumnSpec {
    /// The table's name and the field's path, for messages.
    path: String,
    data_type: DataType,
    /// The address of the last `Value::data_type` function that returned `data_type`.
    checked_type: usize,
    filter: Option<Filter>,
    children: Vec<ColumnSpec>,
}

impl ColumnSpec {
    pub fn new(parent_path: &str, field: &Field, filter: Option<Filter>) -> Self {
        let path = format!("{parent_path}.{}", field.name());
        let child_fields = match field.data_type() {
            DataType::List(item) | DataType::Map(item, _) => std::slice::from_ref(item),
            DataType::Struct(fields) => fields,
            _ => &[],
        };
        let children = child_fields.iter().map(|child| Self::new(&path, child, None)).collect();
        ColumnSpec { path, data_type: field.data_type().clone(), checked_type: 0, filter, children }
    }

    #[cold]
    fn check_type(&mut self, get_type: fn() -> DataType) {
        let data_type = get_type();
        if !data_type.equals_datatype(&self.data_type) {
            self.reject_value(&format_type(&data_type));
        }
        self.checked_type = get_type as usize;
    }

    #[cold]
    fn reject_value(&self, type_name: &str) -> ! {
        let (path, expected) = (&self.path, format_type(&self.data_type));
        raise_violation(format!("{path} is declared {expected}, but received {type_name}"))
    }
}

/// Receives the values of a row or a struct in the order of its fields, or the items of an array.
///
/// Append every field, even if the query does not select it. A value of another type than its
/// field's, or a wrong number of values, is a bug in the decoder and fails the query in every `mode`.
pub struct ValueWriter<'a> {
    path: &'a str,
    columns: &'a mut [Column],
    specs: &'a mut [ColumnSpec],
    index: usize,
    /// The value of `index` that wraps to 0: 1 in an array, 2 in a map, and otherwise none.
    period: usize,
    passes_filters: bool,
    /// Why a value is incomplete. It is raised only if the row is finished, because a parser's error
    /// may have interrupted the value.
    violation: Option<String>,
}

#[derive(Clone, Copy)]
enum Nesting {
    Array,
    Map,
    Struct,
}

const NO_PERIOD: usize = usize::MAX;

impl<'a> ValueWriter<'a> {
    #[inline]
    pub(super) fn new(
        path: &'a str,
        columns: &'a mut [Column],
        specs: &'a mut [ColumnSpec],
    ) -> Self {
        ValueWriter {
            path,
            columns,
            specs,
            index: 0,
            period: NO_PERIOD,
            passes_filters: true,
            violation: None,
        }
    }

    /// Appends a value whose [`data_type`](Value::data_type) is the field's.
    #[inline]
    pub fn append<V: Value>(&mut self, value: V) {
        let index = self.advance();
        let (column, spec) = (&mut self.columns[index], &mut self.specs[index]);
        // Functions with one address are the same code, so they return the same type.
        let get_type: fn() -> DataType = V::data_type;
        if spec.checked_type != get_type as usize {
            spec.check_type(get_type);
        }
        if let Some(filter) = &spec.filter {
            self.passes_filters &= value.passes(filter);
        }
        if column.is_selected() {
            value.append(column);
        }
    }

    /// Appends a null to a field of any type.
    #[inline]
    pub fn append_null(&mut self) {
        let index = self.advance();
        self.passes_filters &= self.specs[index].filter.is_none();
        if self.columns[index].is_selected() {
            self.columns[index].push_null();
        }
    }

    /// Appends the digits of a decimal, which the field's scale applies to. More digits than the
    /// field's precision are an error, after which the row must not be finished.
    #[inline]
    pub fn append_decimal(&mut self, unscaled: i128) -> Result<(), DecodeError> {
        let index = self.advance();
        let spec = &self.specs[index];
        let DataType::Decimal128(precision, _) = spec.data_type else {
            spec.reject_value("a decimal")
        };
        if let Err(error) = check_precision(unscaled, precision) {
            let reason = format!("{}: {error}", spec.path);
            self.violation = Some(format!("a row was finished after the error \"{reason}\""));
            return Err(reason.into());
        }
        if self.columns[index].is_selected() {
            self.columns[index].push_fixed(unscaled);
        }
        Ok(())
    }

    /// Appends an array of the items that `write` appends, and returns the result of `write`.
    #[inline]
    pub fn append_array<R>(&mut self, write: impl FnOnce(&mut ValueWriter<'_>) -> R) -> R {
        self.append_nested(Nesting::Array, write)
    }

    /// Appends a struct of the fields that `write` appends, and returns the result of `write`.
    #[inline]
    pub fn append_struct<R>(&mut self, write: impl FnOnce(&mut ValueWriter<'_>) -> R) -> R {
        self.append_nested(Nesting::Struct, write)
    }

    /// Appends a map, and returns the result of `write`, which appends each key and then its value.
    /// Keys must be distinct and not null.
    #[inline]
    pub fn append_map<R>(&mut self, write: impl FnOnce(&mut ValueWriter<'_>) -> R) -> R {
        self.append_nested(Nesting::Map, write)
    }

    #[inline(always)]
    fn append_nested<R>(
        &mut self,
        nesting: Nesting,
        write: impl FnOnce(&mut ValueWriter<'_>) -> R,
    ) -> R {
        let index = self.advance();
        let (column, spec) = (&mut self.columns[index], &mut self.specs[index]);
        let (columns, specs, period) = match (nesting, &spec.data_type) {
            (Nesting::Array, DataType::List(_)) => (&mut column.children, &mut spec.children, 1),
            (Nesting::Map, DataType::Map(..)) => {
                (&mut column.children[0].children, &mut spec.children[0].children, 2)
            }
            (Nesting::Struct, DataType::Struct(_)) => {
                (&mut column.children, &mut spec.children, NO_PERIOD)
            }
            (Nesting::Array, _) => spec.reject_value("an array"),
            (Nesting::Map, _) => spec.reject_value("a map"),
            (Nesting::Struct, _) => spec.reject_value("a struct"),
        };
        let mut writer = ValueWriter { period, ..ValueWriter::new(&spec.path, columns, specs) };
        let result = write(&mut writer);
        if let Some(violation) = writer.take_violation() {
            self.violation = Some(violation);
        } else if column.is_selected() {
            match nesting {
                Nesting::Array => column.push_list(),
                Nesting::Map => column.push_map(),
                Nesting::Struct => column.push_struct(),
            }
        }
        result
    }

    /// Returns the index of the next value's column.
    #[inline(always)]
    fn advance(&mut self) -> usize {
        let index = self.index;
        if index >= self.columns.len() {
            raise_violation(self.describe_count(index + 1));
        }
        self.index = if index + 1 == self.period { 0 } else { index + 1 };
        index
    }

    #[inline]
    fn take_violation(&mut self) -> Option<String> {
        let is_complete = match self.period {
            NO_PERIOD => self.index == self.columns.len(),
            _ => self.index == 0,
        };
        self.violation.take().or_else(|| (!is_complete).then(|| self.describe_count(self.index)))
    }

    #[cold]
    fn describe_count(&self, value_count: usize) -> String {
        let (path, field_count) = (self.path, self.columns.len());
        match self.period {
            NO_PERIOD => format!("{path} has {field_count} fields, but received {value_count}"),
            _ => format!("{path} received a key without a value"),
        }
    }

    /// Ends a row, and returns its columns if it matches the filters.
    #[inline]
    pub(super) fn finish_row(mut self) -> Option<&'a mut [Column]> {
        if let Some(violation) = self.take_violation() {
            raise_violation(violation);
        }
        self.passes_filters.then_some(self.columns)
    }
}
