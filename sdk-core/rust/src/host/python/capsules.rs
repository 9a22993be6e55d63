//! Exports schemas and batches, and imports arrays, through the Arrow PyCapsule interface, without a copy.

use arrow_array::ffi::from_ffi;
use arrow_array::{Array, ArrayRef, RecordBatch, StructArray, make_array};
use arrow_data::ffi::FFI_ArrowArray;
use arrow_schema::SchemaRef;
use arrow_schema::ffi::FFI_ArrowSchema;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

type Capsule<'py> = Bound<'py, PyCapsule>;

/// Imports an object that has the method `__arrow_c_array__`.
pub(super) fn import_array(object: &Bound<'_, PyAny>) -> PyResult<ArrayRef> {
    let (schema, array): (Capsule, Capsule) =
        object.call_method0("__arrow_c_array__")?.extract()?;
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array_pointer = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
    // SAFETY: capsules with these names hold a matching schema and array, and both are still alive.
    // Moving the array out leaves a released one in its capsule.
    let data =
        unsafe { from_ffi(FFI_ArrowArray::from_raw(array_pointer.as_ptr()), schema.as_ref()) };
    data.map(make_array).map_err(|error| PyTypeError::new_err(error.to_string()))
}

#[pyclass(frozen)]
pub(super) struct ArrowSchema(pub SchemaRef);

#[pymethods]
impl ArrowSchema {
    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        let exported = FFI_ArrowSchema::try_from(self.0.as_ref());
        let exported = exported.map_err(|error| PyTypeError::new_err(error.to_string()))?;
        PyCapsule::new_with_value(py, exported, c"arrow_schema")
    }
}

#[pyclass(frozen)]
pub(super) struct ArrowBatch(pub RecordBatch);

#[pymethods]
impl ArrowBatch {
    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        // The interface lets a producer ignore `requested_schema`.
        drop(requested_schema);
        let schema = ArrowSchema(self.0.schema()).__arrow_c_schema__(py)?;
        let array = FFI_ArrowArray::new(&StructArray::from(self.0.clone()).into_data());
        Ok((schema, PyCapsule::new_with_value(py, array, c"arrow_array")?))
    }
}
