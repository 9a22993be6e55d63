//! The binding for Python: the module `_native` of a wheel, whose types are in
//! `sdk-core/python/bowyer/_native.pyi`.
//!
//! It has the operations and JSON messages of the JNI binding. The host's logic is in Python.

mod capsules;
mod exceptions;
mod function;
mod handles;
mod input;
mod logging;

pub use pyo3;
use pyo3::prelude::*;

use super::panics;
use crate::Format;
use exceptions::{BadFileError, MissingSelectionError, MissingTableError};
use handles::Library;

/// The part of [`export!`](crate::export) that defines the entry point for Python.
#[doc(hidden)]
#[macro_export]
macro_rules! export_to_python {
    ($format:ty) => {
        #[$crate::host::python::pyo3::pymodule(crate = "::bowyer::host::python::pyo3")]
        fn _native(
            module: &$crate::host::python::Module<'_>,
        ) -> $crate::host::python::pyo3::PyResult<()> {
            $crate::host::python::initialize_module::<$format>(module)
        }
    };
}

/// The extension module.
pub type Module<'py> = Bound<'py, PyModule>;

/// Adds the entry point of the format `F` to `module`.
pub fn initialize_module<F: Format>(module: &Module<'_>) -> PyResult<()> {
    panics::install_hook();
    logging::create_logger(module)?;
    module.add("BadFileError", module.py().get_type::<BadFileError>())?;
    module.add("MissingSelectionError", module.py().get_type::<MissingSelectionError>())?;
    module.add("MissingTableError", module.py().get_type::<MissingTableError>())?;
    module.add("LIBRARY", Library::of::<F>())
}
