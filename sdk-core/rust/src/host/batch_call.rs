//! Calls a function for each row of Arrow arrays.

use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Float64Builder, Int32Builder, Int64Builder, StringBuilder,
};
use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int32Array, Int64Array, RecordBatch, StringArray,
};
use arrow_schema::DataType;

use super::bound_function::BoundFunction;
use crate::{Result, Scalar, ScalarType, Vocabulary};

/// Returns the scalar type whose values an array of `data_type` holds.
pub(crate) fn get_scalar_type(data_type: &DataType) -> Option<ScalarType> {
    Some(match data_type {
        DataType::Boolean => ScalarType::Boolean,
        DataType::Int32 => ScalarType::Int32,
        DataType::Int64 => ScalarType::Int64,
        DataType::Float64 => ScalarType::Float64,
        DataType::Utf8 => ScalarType::Text,
        _ => return None,
    })
}

/// Calls `function` for each of the `row_count` rows of `arrays`, which are its arguments.
///
/// The result has the column `input_index`, which is the index of each row's source, and then the
/// function's columns. A null result is one row in which those are null.
pub(crate) fn call_for_batch(
    function: &mut BoundFunction,
    arrays: &[ArrayRef],
    row_count: usize,
) -> Result<RecordBatch> {
    let arguments = arrays.iter().zip(&function.arguments);
    let readers: Vec<_> =
        arguments.map(|(array, argument)| ArrayReader::new(array, argument.scalar_type)).collect();
    let columns = function.spec.columns;
    let mut writers: Vec<_> = columns.iter().map(|column| ArrayWriter::new(column.1)).collect();
    let mut input_indices = Vec::with_capacity(row_count);
    for input_index in 0..row_count {
        let mut push_row = |row: &[Scalar], constants: &Vocabulary| {
            input_indices.push(input_index as i64);
            writers.iter_mut().zip(row).for_each(|(w, value)| w.append_value(value, constants));
        };
        if !function.call(|index| Ok(readers[index].get_value(input_index)), &mut push_row)? {
            input_indices.push(input_index as i64);
            writers.iter_mut().for_each(ArrayWriter::append_null);
        }
    }
    let indices = ("input_index", Arc::new(Int64Array::from(input_indices)) as ArrayRef, false);
    let outputs = columns.iter().zip(writers).map(|(column, w)| (column.0, w.finish(), true));
    let batch = RecordBatch::try_from_iter_with_nullable([indices].into_iter().chain(outputs));
    Ok(batch.expect("each row has a value for each column"))
}

enum ArrayReader<'a> {
    Boolean(&'a BooleanArray),
    Int32(&'a Int32Array),
    Int64(&'a Int64Array),
    Float64(&'a Float64Array),
    Text(&'a StringArray),
}

impl<'a> ArrayReader<'a> {
    fn new(array: &'a ArrayRef, scalar_type: ScalarType) -> Self {
        match scalar_type {
            ScalarType::Boolean => Self::Boolean(array.as_boolean()),
            ScalarType::Int32 => Self::Int32(array.as_primitive()),
            ScalarType::Int64 => Self::Int64(array.as_primitive()),
            ScalarType::Float64 => Self::Float64(array.as_primitive()),
            ScalarType::Text => Self::Text(array.as_string()),
        }
    }

    #[inline]
    fn get_value(&self, row: usize) -> Scalar<'a> {
        match *self {
            Self::Boolean(array) if array.is_valid(row) => Scalar::Boolean(array.value(row)),
            Self::Int32(array) if array.is_valid(row) => Scalar::Int32(array.value(row)),
            Self::Int64(array) if array.is_valid(row) => Scalar::Int64(array.value(row)),
            Self::Float64(array) if array.is_valid(row) => Scalar::Float64(array.value(row)),
            Self::Text(array) if array.is_valid(row) => Scalar::Text(array.value(row)),
            _ => Scalar::Null,
        }
    }
}

enum ArrayWriter {
    Boolean(BooleanBuilder),
    Int32(Int32Builder),
    Int64(Int64Builder),
    Float64(Float64Builder),
    Text(StringBuilder),
}

impl ArrayWriter {
    fn new(scalar_type: ScalarType) -> Self {
        match scalar_type {
            ScalarType::Boolean => Self::Boolean(BooleanBuilder::new()),
            ScalarType::Int32 => Self::Int32(Int32Builder::new()),
            ScalarType::Int64 => Self::Int64(Int64Builder::new()),
            ScalarType::Float64 => Self::Float64(Float64Builder::new()),
            ScalarType::Text => Self::Text(StringBuilder::new()),
        }
    }

    /// `value` must be null or have the writer's type.
    #[inline]
    fn append_value(&mut self, value: &Scalar, constants: &Vocabulary) {
        match (self, *value) {
            (Self::Boolean(builder), Scalar::Boolean(value)) => builder.append_value(value),
            (Self::Int32(builder), Scalar::Int32(value)) => builder.append_value(value),
            (Self::Int64(builder), Scalar::Int64(value)) => builder.append_value(value),
            (Self::Float64(builder), Scalar::Float64(value)) => builder.append_value(value),
            (Self::Text(builder), Scalar::Text(text)) => builder.append_value(text),
            (Self::Text(builder), Scalar::Constant(i)) => builder.append_value(constants.get(i)),
            (writer, _) => writer.append_null(),
        }
    }

    #[inline]
    fn append_null(&mut self) {
        match self {
            Self::Boolean(builder) => builder.append_null(),
            Self::Int32(builder) => builder.append_null(),
            Self::Int64(builder) => builder.append_null(),
            Self::Float64(builder) => builder.append_null(),
            Self::Text(builder) => builder.append_null(),
        }
    }

    fn finish(self) -> ArrayRef {
        match self {
            Self::Boolean(mut builder) => Arc::new(builder.finish()),
            Self::Int32(mut builder) => Arc::new(builder.finish()),
            Self::Int64(mut builder) => Arc::new(builder.finish()),
            Self::Float64(mut builder) => Arc::new(builder.finish()),
            Self::Text(mut builder) => Arc::new(builder.finish()),
        }
    }
}
