//! Reads a file through the class `Input` of the Python host.

use std::io;

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::Input;

/// Python holds a copy of each read, so a longer read is divided.
const MAX_READ_LEN: usize = 1 << 20;

pub(super) struct PythonInput(pub Py<PyAny>);

impl PythonInput {
    /// An exception passes through the decoder as an I/O error, and is raised again.
    fn call<T>(&self, operation: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> io::Result<T> {
        Python::attach(|py| operation(self.0.bind(py))).map_err(io::Error::other)
    }
}

impl Input for PythonInput {
    fn length(&self) -> io::Result<u64> {
        self.call(|input| input.call_method0("get_length")?.extract())
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut total = 0;
        for chunk in buffer.chunks_mut(MAX_READ_LEN) {
            total += self.call(|input| {
                let position = offset.saturating_add(total as u64);
                let bytes = input.call_method1("read_at", (position, chunk.len()))?;
                let bytes = bytes.cast::<PyBytes>()?.as_bytes();
                chunk[..bytes.len()].copy_from_slice(bytes);
                Ok(bytes.len())
            })?;
        }
        Ok(total)
    }
}
