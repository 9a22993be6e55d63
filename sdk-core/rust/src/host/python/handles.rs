//! The Python objects that own a decoder, an open file and a scan.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::capsules::{ArrowBatch, ArrowSchema};
use super::exceptions::run_or_raise;
use super::function::FunctionHandle;
use super::input::PythonInput;
use crate::host::bound_function::BoundFunction;
use crate::host::messages::{
    Declarations, DecoderProperties, FileDescription, FunctionSignature, OptionValue, ReportUpdate,
    ScanDescription,
};
use crate::host::{Decoder, OpenFile, Scan};
use crate::{File, Format, FunctionSpec, Options, Result, SideFile};

/// The functions of a format, because a Python class cannot be generic.
#[pyclass(frozen)]
pub(super) struct Library {
    declarations: Declarations,
    recognizes_file: fn(&str, &[u8]) -> bool,
    create_decoder: fn(&Options) -> Result<Decoder>,
    function: Option<FunctionSpec>,
}

impl Library {
    pub fn of<F: Format>() -> Self {
        Library {
            declarations: Declarations::of::<F>(),
            recognizes_file: F::recognises,
            create_decoder: Decoder::new::<F>,
            function: F::FUNCTION,
        }
    }
}

#[pymethods]
impl Library {
    fn get_declarations(&self) -> PyResult<String> {
        write_json(&self.declarations)
    }

    fn recognizes_file(&self, py: Python<'_>, name: &str, head: &[u8]) -> PyResult<bool> {
        run_or_raise(py, || Ok((self.recognizes_file)(name, head)))
    }

    fn open_decoder(
        &self,
        py: Python<'_>,
        values: &str,
        side_files: HashMap<String, Vec<u8>>,
    ) -> PyResult<DecoderHandle> {
        let options = read_options(values, side_files)?;
        run_or_raise(py, || (self.create_decoder)(&options).map(DecoderHandle))
    }

    /// Returns the function and its signature.
    fn open_function(
        &self,
        py: Python<'_>,
        values: &str,
        side_files: HashMap<String, Vec<u8>>,
        fields: &str,
    ) -> PyResult<(FunctionHandle, String)> {
        let (options, fields) = (read_options(values, side_files)?, read_json(fields)?);
        let function = run_or_raise(py, || {
            let spec =
                self.function.expect("Python opens only a function that the format declares");
            BoundFunction::new(spec, &options, fields)
        })?;
        let signature = write_json(&FunctionSignature::of(&function))?;
        Ok((FunctionHandle(Mutex::new(function)), signature))
    }
}

#[pyclass(frozen)]
struct DecoderHandle(Decoder);

#[pymethods]
impl DecoderHandle {
    fn get_properties(&self, py: Python<'_>) -> PyResult<String> {
        write_json(&run_or_raise(py, || Ok(DecoderProperties::of(&self.0)))?)
    }

    fn get_schema(&self) -> Option<ArrowSchema> {
        self.0.schema().cloned().map(ArrowSchema)
    }

    fn open_file(&self, input: Bound<'_, PyAny>, description: &str) -> PyResult<FileHandle> {
        let (py, file) = (input.py(), create_file(input, description)?);
        run_or_raise(py, || Ok(FileHandle(Some(self.0.open_file(file)?))))
    }

    fn has_tables(&self) -> bool {
        self.0.has_tables()
    }

    fn open_tables(
        &self,
        input: Bound<'_, PyAny>,
        description: &str,
        batch_size: usize,
        max_pending_count: usize,
    ) -> PyResult<ScanHandle> {
        let (py, file) = (input.py(), create_file(input, description)?);
        let scan = run_or_raise(py, || self.0.open_tables(file, batch_size, max_pending_count))?;
        Ok(ScanHandle(Some(Mutex::new(scan))))
    }

    /// Consumes `file`.
    fn open_scan(
        &self,
        py: Python<'_>,
        file: &mut FileHandle,
        description: &str,
    ) -> PyResult<ScanHandle> {
        let file = file.0.take().ok_or_else(create_closed_error)?;
        let description: ScanDescription = read_json(description)?;
        let scan = run_or_raise(py, || self.0.open_scan(file, description.into()))?;
        Ok(ScanHandle(Some(Mutex::new(scan))))
    }
}

#[pyclass]
struct FileHandle(Option<OpenFile>);

#[pymethods]
impl FileHandle {
    fn get_schema(&self) -> PyResult<ArrowSchema> {
        Ok(ArrowSchema(self.0.as_ref().ok_or_else(create_closed_error)?.schema().clone()))
    }
}

/// The mutex only makes the class `Sync`. PyO3 checks that each `&mut self` is exclusive.
#[pyclass]
struct ScanHandle(Option<Mutex<Scan>>);

impl ScanHandle {
    fn get_scan(&mut self) -> PyResult<&mut Scan> {
        let mutex = self.0.as_mut().ok_or_else(create_closed_error)?;
        Ok(mutex.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

#[pymethods]
impl ScanHandle {
    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<ArrowBatch>> {
        let scan = self.get_scan()?;
        run_or_raise(py, || Ok(scan.next_batch()?.map(ArrowBatch)))
    }

    fn has_damage_or_warnings(&mut self) -> PyResult<bool> {
        let report = &self.get_scan()?.report;
        Ok(!report.damage.is_empty() || !report.warnings.is_empty())
    }

    fn drain_report(&mut self) -> PyResult<String> {
        write_json(&ReportUpdate::drain(&mut self.get_scan()?.report))
    }

    /// Drops the reader without the GIL, because it may join a thread that is reading the file.
    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        run_or_raise(py, || {
            self.0 = None;
            Ok(())
        })
    }
}

fn read_options(values: &str, mut side_files: HashMap<String, Vec<u8>>) -> PyResult<Options> {
    let mut options = Options::default();
    for OptionValue { name, value } in read_json::<Vec<_>>(values)? {
        options = match side_files.remove(&name) {
            Some(content) => options.with_side_file(&name, SideFile { path: value, content }),
            None => options.with(&name, &value),
        };
    }
    Ok(options)
}

fn create_file(input: Bound<'_, PyAny>, description: &str) -> PyResult<File> {
    let FileDescription { path, name } = read_json(description)?;
    Ok(File::new(&path, &name, PythonInput(input.unbind())))
}

fn create_closed_error() -> PyErr {
    PyRuntimeError::new_err("Cannot use a closed handle.")
}

fn read_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}

fn write_json(message: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(message).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
