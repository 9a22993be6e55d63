//! The Python object that owns a format's function.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use super::capsules::{ArrowBatch, import_array};
use super::exceptions::run_or_raise;
use crate::host::batch_call::call_for_batch;
use crate::host::bound_function::BoundFunction;

#[pyclass(frozen)]
pub(super) struct FunctionHandle(pub Mutex<BoundFunction>);

#[pymethods]
impl FunctionHandle {
    fn call(
        &self,
        py: Python<'_>,
        arguments: Vec<Bound<'_, PyAny>>,
        row_count: usize,
    ) -> PyResult<ArrowBatch> {
        let arrays = arguments.iter().map(import_array).collect::<PyResult<Vec<_>>>()?;
        run_or_raise(py, || {
            let mut function = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            call_for_batch(&mut function, &arrays, row_count).map(ArrowBatch)
        })
    }
}
