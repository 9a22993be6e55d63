//! Converts errors and panics to Python exceptions.

use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use super::logging::run_with_logging;
use crate::host::panics;
use crate::{Error, Result};

create_exception!(_native, BadFileError, PyException, "The content of a file cannot be read.");
create_exception!(_native, MissingSelectionError, BadFileError, "A file lacks what is selected.");
create_exception!(_native, MissingTableError, PyException, "A file lacks the selected table.");

/// Runs `operation` with the GIL released, so that a decoder's other threads can read the file.
pub(super) fn run_or_raise<T: Send>(
    py: Python<'_>,
    operation: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    let result = run_with_logging(py, || py.detach(|| panics::catch(operation)))?;
    result.map_err(PyRuntimeError::new_err)?.map_err(|error| match error {
        Error::Options(message) => PyValueError::new_err(message),
        Error::BadFile(reason) => BadFileError::new_err(reason),
        Error::MissingSelection(reason) => MissingSelectionError::new_err(reason),
        Error::MissingTable(candidates) => MissingTableError::new_err((candidates,)),
        Error::Io(error) => error.into(),
        Error::SplitMismatch { .. } => PyRuntimeError::new_err(error.to_string()),
    })
}
