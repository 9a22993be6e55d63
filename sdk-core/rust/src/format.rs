use std::collections::HashMap;
use std::ops::Range;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Schema, SchemaRef};

use crate::{Counter, File, Filter, FunctionSpec, OptionSpec, Options, Report, Result};

/// The key of a batch's schema metadata that names its table, in a read of all tables.
pub(crate) const TABLE_NAME_KEY: &str = "bowyer.table";

/// Creates a file's reader in place of [`Format::open`].
pub(crate) type ReaderFactory = Box<dyn FnOnce(Request) -> Box<dyn Reader> + Send>;

/// A file format with its options applied.
///
/// [`RecordFormat`](crate::RecordFormat) is simpler for a stream of independent records. A
/// `Format` can reuse its record splitting through [`stream`](crate::stream).
pub trait Format: Sized + Send + Sync + 'static {
    /// The format's own options. The host rejects misspellings of their names.
    const OPTIONS: &'static [OptionSpec] = &[];

    /// The counters that its readers increment.
    const COUNTERS: &'static [Counter] = &[];

    /// The format's [`Function`](crate::Function) of stored values, if it has one.
    const FUNCTION: Option<FunctionSpec> = None;

    /// Validates the options and creates the format. It runs on the driver, and once in each task.
    fn new(options: &Options) -> Result<Self>;

    /// Returns whether a file appears to have this format, given its [name](File::name) and up to
    /// its first 64 KiB. The command line uses it to detect the format.
    fn recognises(_name: &str, _head: &[u8]) -> bool {
        false
    }

    /// Returns the schema if it depends only on the options. A format whose files contain their
    /// own schema returns `None` and implements [`file_schema`](Self::file_schema).
    ///
    /// A field's `comment` metadata becomes the column's comment.
    fn schema(&self) -> Option<Schema>;

    /// Returns the schema of one file. The host matches it with the table's schema by name, and a
    /// file with a type that does not fit is a bad file.
    ///
    /// It is called once for each range, before [`open`](Self::open). The range's batches must
    /// match that result.
    fn file_schema(&self, _file: &File) -> Result<Schema> {
        Ok(self.schema().expect("a format without a schema must implement file_schema"))
    }

    /// Returns whether readers apply a [`Filter`] on the column.
    fn filters(&self, _column: &str) -> bool {
        false
    }

    /// Returns whether corrupt data is detected only when its column is decoded, as in a format that
    /// stores each column separately. If so, a query that skips corrupt data requests every column,
    /// so that its rows do not depend on the columns that it selects. `PERMISSIVE` always does.
    fn finds_corruption_per_column(&self) -> bool {
        false
    }

    /// Returns whether several tasks can share a file. If not, each request covers a whole file.
    fn splittable(&self) -> bool {
        true
    }

    /// Returns the approximate stored size of a row. Spark uses it to estimate the table's size.
    fn bytes_per_row(&self) -> Option<f64> {
        None
    }

    /// Opens a reader for one byte range of one file.
    ///
    /// An [`Error::BadFile`](crate::Error::BadFile) must be returned for every range of the file,
    /// because only the first range records it.
    fn open(&self, request: Request) -> Result<Box<dyn Reader>>;

    /// Returns the file's schema, and the means to continue from where it was found.
    #[doc(hidden)]
    fn prepare_read(&self, file: &File) -> Result<(Schema, Option<ReaderFactory>)> {
        Ok((self.file_schema(file)?, None))
    }

    /// Returns the means to read every table of a file in one pass, if the format has tables.
    #[doc(hidden)]
    fn prepare_all_tables(&self) -> Option<ReaderFactory> {
        None
    }
}

/// Reads one byte range of one file, a batch at a time.
pub trait Reader: Send {
    /// Returns the next rows, or `None` at the end of the range.
    ///
    /// A batch may be empty. It has at least the requested columns, which are matched by name. An
    /// [`Error::BadFile`](crate::Error::BadFile) makes the range one bad record and ends it.
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>>;
}

/// The file, range and columns that one [`Reader`] reads.
///
/// The ranges of a file cover it without gap or overlap. A format maps each row to one byte offset,
/// by any rule that depends only on the file, and reads the rows whose offsets are in its range. It
/// may read bytes outside the range to do so.
#[derive(Clone)]
#[non_exhaustive]
pub struct Request {
    /// The file.
    pub file: File,
    /// The range. The file's last range ends at `u64::MAX`.
    pub range: Range<u64>,
    /// The columns that the query needs; none for a count.
    pub columns: SchemaRef,
    /// The filters by column name, for the columns that [`Format::filters`] accepts.
    pub filters: HashMap<String, Filter>,
    /// The approximate number of rows in a batch.
    pub batch_size: usize,
}

impl Request {
    /// Creates a batch of `row_count` rows, calling `build` with the name of each requested column.
    ///
    /// # Panics
    /// If an array's length is not `row_count`, or its type is not the column's.
    pub fn batch(&self, row_count: usize, mut build: impl FnMut(&str) -> ArrayRef) -> RecordBatch {
        let arrays = self.columns.fields().iter().map(|field| build(field.name())).collect();
        let options = RecordBatchOptions::new().with_row_count(Some(row_count));
        RecordBatch::try_new_with_options(self.columns.clone(), arrays, &options)
            .unwrap_or_else(|error| panic!("a batch does not match the schema: {error}"))
    }
}
