//! Encodes batches as one Parquet file, whose bytes the caller stores.

use std::mem;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, from_ffi_and_data_type};
use arrow_array::{ArrayRef, DictionaryArray, Int32Array, RecordBatch, make_array};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use arrow_select::take::take;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::Result;

use crate::properties::create_properties;

pub struct Writer {
    schema: SchemaRef,
    encoder: ArrowWriter<Vec<u8>>,
    /// The bytes that the last `take_output` returned.
    output: Vec<u8>,
}

impl Writer {
    pub fn new(schema: Schema, compression: Compression) -> Result<Self> {
        let properties = create_properties(&schema, compression)?;
        let schema = Arc::new(schema);
        let encoder = ArrowWriter::try_new(Vec::new(), schema.clone(), Some(properties))?;
        Ok(Writer { schema, encoder, output: Vec::new() })
    }

    pub fn get_column_count(&self) -> usize {
        self.schema.fields().len()
    }

    /// Encodes `row_count` rows. An array of one row is a constant, which is repeated.
    ///
    /// # Safety
    ///
    /// Each array must be valid, and have the layout of its column's type. A string column may
    /// instead be a dictionary with 32-bit indices.
    pub unsafe fn write_batch(
        &mut self,
        arrays: Vec<FFI_ArrowArray>,
        row_count: usize,
    ) -> Result<()> {
        let mut fields = Vec::with_capacity(arrays.len());
        let mut columns = Vec::with_capacity(arrays.len());
        for (array, field) in arrays.into_iter().zip(self.schema.fields()) {
            // SAFETY: the caller's contract is the same.
            let mut column = unsafe { import_array(array, field.data_type()) }?;
            if column.len() == 1 && row_count > 1 {
                column = repeat_constant(column, row_count)?;
            }
            fields.push(Field::new(field.name(), column.data_type().clone(), true));
            columns.push(column.slice(0, row_count));
        }
        self.encoder.write(&RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)?)
    }

    /// Returns the number of bytes that the open row group occupies.
    pub fn get_buffered_bytes(&self) -> usize {
        self.encoder.memory_size()
    }

    pub fn finish_row_group(&mut self) -> Result<()> {
        self.encoder.flush()
    }

    pub fn finish_file(&mut self) -> Result<()> {
        self.encoder.finish().map(drop)
    }

    /// Returns the file's bytes that were completed since the last call, and frees earlier ones.
    pub fn take_output(&mut self) -> &mut [u8] {
        self.output = mem::take(self.encoder.inner_mut());
        &mut self.output
    }
}

unsafe fn import_array(array: FFI_ArrowArray, data_type: &DataType) -> Result<ArrayRef> {
    if array.dictionary().is_none() {
        // SAFETY: see `write_batch`.
        return Ok(make_array(unsafe { from_ffi_and_data_type(array, data_type.clone()) }?));
    }
    let data_type = DataType::Dictionary(DataType::Int32.into(), data_type.clone().into());
    // SAFETY: see `write_batch`.
    let data = unsafe { from_ffi_and_data_type(array, data_type) }?;
    // A scan validates offsets, but not indices.
    data.validate_values()?;
    Ok(make_array(data))
}

fn repeat_constant(constant: ArrayRef, row_count: usize) -> Result<ArrayRef> {
    let indices = Int32Array::from(vec![0; row_count]);
    if constant.data_type() == &DataType::Utf8 && constant.is_valid(0) {
        return Ok(Arc::new(DictionaryArray::try_new(indices, constant)?));
    }
    Ok(take(&constant, &indices, None)?)
}
