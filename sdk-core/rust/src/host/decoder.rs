use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_schema::{Schema, SchemaRef};

use super::Scan;
use crate::format::ReaderFactory;
use crate::{Counter, Error, File, Filter, Format, Options, Reader, Report, Request, Result};

/// A [`Format`] with its options applied and its type erased.
///
/// A host reads the memory of a batch according to a schema. Each schema is therefore computed
/// once, and the value that the host receives is the one that [`Scan`] checks batches against.
pub struct Decoder {
    format: Box<dyn DynFormat>,
    counters: &'static [Counter],
    schema: Option<SchemaRef>,
}

/// A file and its schema.
pub struct OpenFile {
    file: File,
    schema: SchemaRef,
    /// The mutex only makes this type `Sync`.
    reader_factory: Option<Mutex<ReaderFactory>>,
}

/// The part of a file that a host requests.
#[derive(Clone, Debug)]
pub struct ScanRequest {
    /// The byte range. The file's last range ends at `u64::MAX`.
    pub range: Range<u64>,
    /// The column names, or `None` for all columns.
    pub columns: Option<Vec<String>>,
    /// The filters by column name.
    pub filters: HashMap<String, Filter>,
    /// The approximate number of rows in a batch.
    pub batch_size: usize,
    /// The number of corrupt ranges that ends a batch. 1 keeps them in order with the rows.
    pub max_pending_count: usize,
}

impl Decoder {
    /// Validates `options` and creates the format `F`.
    pub fn new<F: Format>(options: &Options) -> Result<Self> {
        let format = F::new(options)?;
        let schema = format.schema().map(Arc::new);
        Ok(Decoder { format: Box::new(format), counters: F::COUNTERS, schema })
    }

    /// Returns the format's counters.
    pub fn counters(&self) -> &'static [Counter] {
        self.counters
    }

    /// Returns the schema if it depends only on the options.
    pub fn schema(&self) -> Option<&SchemaRef> {
        self.schema.as_ref()
    }

    /// See [`Format::filters`].
    pub fn accepts_filter(&self, column: &str) -> bool {
        self.format.accepts_filter(column)
    }

    /// See [`Format::finds_corruption_per_column`].
    pub fn finds_corruption_per_column(&self) -> bool {
        self.format.has_per_column_corruption()
    }

    /// See [`Format::splittable`].
    pub fn is_splittable(&self) -> bool {
        self.format.is_splittable()
    }

    /// See [`Format::bytes_per_row`].
    pub fn bytes_per_row(&self) -> Option<f64> {
        self.format.estimate_row_size()
    }

    /// Determines the schema of `file`, which is [`schema`](Self::schema) if there is one.
    pub fn open_file(&self, file: File) -> Result<OpenFile> {
        // Even a format with a fixed schema may reject the file here.
        let (file_schema, reader_factory) = self.format.read_schema(&file)?;
        let schema = self.schema.clone().unwrap_or_else(|| Arc::new(file_schema));
        Ok(OpenFile { file, schema, reader_factory: reader_factory.map(Mutex::new) })
    }

    /// Opens a reader for one range of `file`.
    pub fn open_scan(&self, file: OpenFile, request: ScanRequest) -> Result<Scan> {
        let OpenFile { file, schema, reader_factory } = file;
        let ScanRequest { range, columns, mut filters, batch_size, max_pending_count } = request;
        let columns = match columns {
            Some(names) => Arc::new(project(&schema, &names)?),
            None => schema,
        };
        filters.retain(|column, _| self.accepts_filter(column));
        let request = Request { file, range, columns: columns.clone(), filters, batch_size };
        let reader = match reader_factory {
            Some(factory) => factory.into_inner().unwrap_or_else(PoisonError::into_inner)(request),
            None => self.format.open_reader(request)?,
        };
        Ok(Scan::new(reader, Some(columns), Report::new(self.counters, max_pending_count)))
    }

    /// Returns whether the format is a [`SequentialFormat`](crate::SequentialFormat), whose files
    /// have named tables.
    pub fn has_tables(&self) -> bool {
        self.format.create_tables_reader_factory().is_some()
    }

    /// Opens a reader of every column of every table of `file`, whatever table the options select.
    ///
    /// [`Scan::table_name`] names the table of each batch. A table's first batch has no rows, and
    /// gives its schema. It is an [`Error::Options`] unless the format [has tables](Self::has_tables).
    pub fn open_tables(
        &self,
        file: File,
        batch_size: usize,
        max_pending_count: usize,
    ) -> Result<Scan> {
        let factory = self.format.create_tables_reader_factory().ok_or_else(|| {
            Error::Options("Cannot read all tables: the format is not a SequentialFormat.".into())
        })?;
        let (columns, filters) = (Arc::new(Schema::empty()), HashMap::new());
        let reader = factory(Request { file, range: 0..u64::MAX, columns, filters, batch_size });
        Ok(Scan::new(reader, None, Report::new(self.counters, max_pending_count)))
    }
}

impl OpenFile {
    /// Returns the schema that the file's batches are checked against.
    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }
}

fn project(schema: &Schema, names: &[String]) -> Result<Schema> {
    let indices: Result<Vec<_>, _> = names.iter().map(|name| schema.index_of(name)).collect();
    let projection = indices.and_then(|indices| schema.project(&indices));
    projection.map_err(|error| Error::Options(error.to_string()))
}

/// The part of [`Format`] that is dyn compatible.
trait DynFormat: Send + Sync {
    fn read_schema(&self, file: &File) -> Result<(Schema, Option<ReaderFactory>)>;
    fn create_tables_reader_factory(&self) -> Option<ReaderFactory>;
    fn accepts_filter(&self, column: &str) -> bool;
    fn has_per_column_corruption(&self) -> bool;
    fn is_splittable(&self) -> bool;
    fn estimate_row_size(&self) -> Option<f64>;
    fn open_reader(&self, request: Request) -> Result<Box<dyn Reader>>;
}

impl<F: Format> DynFormat for F {
    fn read_schema(&self, file: &File) -> Result<(Schema, Option<ReaderFactory>)> {
        self.prepare_read(file)
    }

    fn create_tables_reader_factory(&self) -> Option<ReaderFactory> {
        self.prepare_all_tables()
    }

    fn accepts_filter(&self, column: &str) -> bool {
        self.filters(column)
    }

    fn has_per_column_corruption(&self) -> bool {
        self.finds_corruption_per_column()
    }

    fn is_splittable(&self) -> bool {
        self.splittable()
    }

    fn estimate_row_size(&self) -> Option<f64> {
        self.bytes_per_row()
    }

    fn open_reader(&self, request: Request) -> Result<Box<dyn Reader>> {
        self.open(request)
    }
}
