//! Passes the records of the `log` crate to the Python logger that has the module's name.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::host::logging;

/// Python's levels for error, warn, info, debug and trace.
const LEVELS: [i32; 5] = [40, 30, 20, 10, 5];

static LOGGER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

pub(super) fn create_logger(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let logger = module.py().import("logging")?.call_method1("getLogger", (module.name()?,))?;
    LOGGER.get_or_init(module.py(), || logger.unbind());
    Ok(())
}

/// Runs `operation` at the logger's current level, and then logs the queued records.
pub(super) fn run_with_logging<T>(py: Python<'_>, operation: impl FnOnce() -> T) -> PyResult<T> {
    let logger = LOGGER.get(py).expect("the module is initialized").bind(py);
    let min_level: i32 = logger.call_method0("getEffectiveLevel")?.extract()?;
    logging::set_max_level(LEVELS.partition_point(|&level| level >= min_level));
    let result = operation();
    for record in logging::drain_records() {
        logger.call_method1("log", (LEVELS[record.level - 1], record.message))?;
    }
    Ok(result)
}
