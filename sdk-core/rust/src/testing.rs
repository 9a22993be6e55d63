//! Runs a format on bytes in memory, for its unit tests.

use std::collections::{BTreeMap, HashMap};

use arrow_array::{Array, RecordBatch};

use crate::function::InputField;
use crate::host::batch_call::{call_for_batch, get_scalar_type};
use crate::host::bound_function::BoundFunction;
use crate::host::{Decoder, Scan, ScanRequest};
use crate::{Damage, File, Filter, Format, Function, FunctionSpec, Options, Result};

/// A read of one file. By default it selects every column, in one range.
#[derive(Clone)]
pub struct Read {
    path: String,
    bytes: Vec<u8>,
    options: Options,
    request: ScanRequest,
    split_size: u64,
}

/// The result of a [`Read`] or of [`call_function`].
#[derive(Debug, Default)]
pub struct Outcome {
    /// The batches that have rows.
    pub batches: Vec<RecordBatch>,
    /// The corrupt ranges, in file order. A file with no record is one [`BadFile`] entry.
    ///
    /// [`BadFile`]: crate::DamageKind::BadFile
    pub damage: Vec<Damage>,
    /// The counters, by name.
    pub counts: BTreeMap<&'static str, u64>,
    /// The warnings.
    pub warnings: Vec<String>,
}

impl Read {
    /// Creates a read of a file whose content is `bytes`.
    pub fn new(bytes: impl AsRef<[u8]>) -> Self {
        Read {
            path: "sample".into(),
            bytes: bytes.as_ref().to_vec(),
            options: Options::default(),
            request: ScanRequest {
                range: 0..u64::MAX,
                columns: None,
                filters: HashMap::new(),
                batch_size: 8192,
                max_pending_count: 1,
            },
            split_size: u64::MAX,
        }
    }

    /// Sets the file's path.
    pub fn path(self, path: &str) -> Self {
        Read { path: path.into(), ..self }
    }

    /// Sets an option.
    pub fn option(self, name: &str, value: &str) -> Self {
        Read { options: self.options.with(name, value), ..self }
    }

    /// Sets the side file option `name` to a file with this `content`.
    pub fn side_file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let file = crate::SideFile { path: name.into(), content: content.as_ref().to_vec() };
        Read { options: self.options.with_side_file(name, file), ..self }
    }

    /// Selects only these columns.
    pub fn columns(mut self, names: &[&str]) -> Self {
        self.request.columns = Some(names.iter().map(|&name| name.into()).collect());
        self
    }

    /// Pushes a filter down to the format. Unlike Spark, this does not filter the rows again.
    pub fn filter(mut self, column: &str, filter: Filter) -> Self {
        self.request.filters.insert(column.into(), filter);
        self
    }

    /// Sets the number of rows in a batch.
    ///
    /// # Panics
    /// If `row_count` is 0.
    pub fn batch_size(mut self, row_count: usize) -> Self {
        assert!(row_count > 0, "Invalid batch size: 0. Expected at least 1.");
        self.request.batch_size = row_count;
        self
    }

    /// Reads the file in ranges of `byte_count` bytes, as separate tasks would.
    ///
    /// # Panics
    /// If `byte_count` is 0.
    pub fn split_size(self, byte_count: u64) -> Self {
        assert!(byte_count > 0, "Invalid split size: 0. Expected at least 1.");
        Read { split_size: byte_count, ..self }
    }

    /// Reads the file with the format `F`.
    pub fn run<F: Format>(self) -> Result<Outcome> {
        let decoder = Decoder::new::<F>(&self.options)?;
        let len = self.bytes.len() as u64;
        let file = create_file(&self.path, self.bytes);
        let split_size = if decoder.is_splittable() { self.split_size } else { u64::MAX };
        let mut outcome = Outcome::default();
        for start in (0..len).step_by(split_size as usize) {
            let end = start.checked_add(split_size).filter(|&end| end < len).unwrap_or(u64::MAX);
            let request = ScanRequest { range: start..end, ..self.request.clone() };
            outcome.append_scan(decoder.open_scan(decoder.open_file(file.clone())?, request)?)?;
        }
        Ok(outcome)
    }

    /// Reads every column of every table in one pass, as the wheel's `read_tables` does. `F` is a
    /// [`Sequential`](crate::Sequential). Get each table with [`Outcome::table`].
    pub fn run_all_tables<F: Format>(self) -> Result<Outcome> {
        let ScanRequest { batch_size, max_pending_count, .. } = self.request;
        let (decoder, file) =
            (Decoder::new::<F>(&self.options)?, create_file(&self.path, self.bytes));
        let mut outcome = Outcome::default();
        outcome.append_scan(decoder.open_tables(file, batch_size, max_pending_count)?)?;
        Ok(outcome)
    }
}

/// Calls the function `F` for each row of `input`.
///
/// The outcome has the function's columns, and `input_index`, the index of each row's source in
/// `input`. A null result is one row in which the function's columns are null.
pub fn call_function<F: Function>(options: &Options, input: &RecordBatch) -> Result<Outcome> {
    let fields = input.schema_ref().fields().iter().map(|field| InputField {
        name: field.name().clone(),
        type_name: field.data_type().to_string(),
        scalar_types: Vec::from_iter(get_scalar_type(field.data_type())),
    });
    let mut function = BoundFunction::new(FunctionSpec::of::<F>(), options, fields.collect())?;
    let arguments = function.arguments.iter();
    let arrays: Vec<_> = arguments.map(|each| input.column(each.field_index).clone()).collect();
    let batch = call_for_batch(&mut function, &arrays, input.num_rows())?;
    let batches = Vec::from_iter((batch.num_rows() > 0).then_some(batch));
    Ok(Outcome { batches, warnings: function.report.warnings, ..Outcome::default() })
}

fn create_file(path: &str, bytes: Vec<u8>) -> File {
    File::new(path, path.rsplit('/').next().unwrap_or_default(), bytes)
}

impl Outcome {
    fn append_scan(&mut self, mut scan: Scan) -> Result<()> {
        while let Some(batch) = scan.next_batch()? {
            self.batches.extend((batch.num_rows() > 0).then_some(batch));
            self.damage.append(&mut scan.report.damage);
        }
        self.damage.append(&mut scan.report.damage);
        self.warnings.append(&mut scan.report.warnings);
        for (name, count) in scan.report.counts {
            *self.counts.entry(name).or_default() += count;
        }
        Ok(())
    }

    /// Returns the batches of one table of [`Read::run_all_tables`].
    pub fn table(&self, name: &str) -> Outcome {
        let batches = self.batches.iter().filter(|batch| Scan::table_name(batch) == Some(name));
        Outcome { batches: batches.cloned().collect(), ..Outcome::default() }
    }

    /// Returns the number of rows.
    pub fn rows(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    /// Returns a column's values, given its Arrow array type: `column::<Int64Array, _>("id")`.
    ///
    /// # Panics
    /// If there is no such column, or it has another type.
    pub fn column<'a, A: Array + 'static, T>(&'a self, name: &str) -> Vec<Option<T>>
    where
        &'a A: IntoIterator<Item = Option<T>>,
    {
        let get_array = |batch: &'a RecordBatch| -> &'a A {
            let array = batch
                .column_by_name(name)
                .unwrap_or_else(|| panic!("a batch lacks the column {name}"));
            let typed_array = array.as_any().downcast_ref();
            typed_array
                .unwrap_or_else(|| panic!("column {name} has the type {}", array.data_type()))
        };
        self.batches.iter().flat_map(get_array).collect()
    }
}
