use super::{DecodeError, SequentialInput, Tables};
use crate::{Counter, OptionSpec, Options, Result};

/// A format whose parser reads a file from its start, and finds the schemas in the file.
///
/// The SDK provides batching, bounded memory, column pruning, filters, cancellation, schema
/// inference and the options `table` and `listTables`. One task reads each file. Export the format
/// as [`Sequential<F>`](crate::Sequential).
///
/// ```
/// use std::io::BufRead;
///
/// use bowyer::{DecodeError, Options, Sequential, SequentialFormat, SequentialInput, Tables, Value};
///
/// /// Lines of a table's name and a number.
/// struct Lines;
///
/// impl SequentialFormat for Lines {
///     fn new(_: &Options) -> bowyer::Result<Self> {
///         Ok(Lines)
///     }
///
///     fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError> {
///         for line in input.lines() {
///             let line = line?;
///             let (name, number) = line.split_once(' ').ok_or("the line has no space")?;
///             let number: f64 = number.parse()?;
///             let table = tables.declare_table(name, vec![f64::field("value", "")])?;
///             if let Some(mut row) = tables.start_row(table) {
///                 row.append(number);
///                 row.finish()?;
///             }
///         }
///         Ok(())
///     }
/// }
///
/// bowyer::export!(Sequential<Lines>);
///
/// let read = bowyer::testing::Read::new("oil 81\nfuel 3\noil 82\n").option("table", "oil");
/// assert_eq!(read.run::<Sequential<Lines>>()?.rows(), 2);
/// # Ok::<(), bowyer::Error>(())
/// ```
pub trait SequentialFormat: Sized + Send + Sync + 'static {
    /// The format's own options. One named `table` or `listTables` replaces the SDK's.
    const OPTIONS: &'static [OptionSpec] = &[];

    /// The counters that [`decode`](Self::decode) increments.
    const COUNTERS: &'static [Counter] = &[];

    /// Validates the options and creates the format. It runs on the driver, and once in each task.
    fn new(options: &Options) -> Result<Self>;

    /// See [`Format::recognises`](crate::Format::recognises).
    fn recognises(_name: &str, _head: &[u8]) -> bool {
        false
    }

    /// Returns the table to read if the option `table` is not set.
    fn default_table(&self) -> Option<&str> {
        None
    }

    /// Reads one file, declares its tables and writes their rows. It must give the same result for
    /// the same bytes.
    ///
    /// An error or a panic is corrupt input: the finished rows stand, and the rest of the file is a
    /// bad record. Only [`Error::Options`](crate::Error::Options) fails the query in every `mode`.
    ///
    /// After a storage error, or once the query needs no more rows, `input` and `tables` return
    /// errors. Return such an error, as with `?`. The result is then ignored.
    fn decode(&self, input: SequentialInput, tables: &mut Tables) -> Result<(), DecodeError>;
}
