use std::{fmt, io};

/// An error that ends a read. Corrupt data that a reader can skip goes to its
/// [`Report`](crate::Report) instead.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The options are invalid, or do not match the file. The query fails in every `mode`.
    Options(String),
    /// The file's content cannot be read. The user's `mode` decides how it is handled.
    BadFile(String),
    /// The file lacks the table that the options select, or they select none. It has the names of
    /// the file's tables. The file gives no rows, and the query fails if no file has the table.
    /// Return it only from [`Format::file_schema`](crate::Format::file_schema).
    MissingTable(Vec<String>),
    /// A bad file that lacks what the options select. If no file has the selection, Spark reports the
    /// options as invalid. Return it only from [`Format::file_schema`](crate::Format::file_schema).
    MissingSelection(String),
    /// The storage failed. The task fails, so that Spark retries it.
    Io(io::Error),
    /// Two adjacent ranges of a file found different record boundaries. The query fails in every
    /// `mode`.
    SplitMismatch {
        /// The end of the first range, which is the start of the second.
        offset: u64,
    },
}

/// A result whose error type defaults to [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Options(message)
            | Error::BadFile(message)
            | Error::MissingSelection(message) => f.write_str(message),
            Error::MissingTable(candidates) => {
                write!(f, "The file has only the tables [{}]", candidates.join(", "))
            }
            Error::Io(error) => error.fmt(f),
            Error::SplitMismatch { offset } => write!(
                f,
                "Two tasks disagree on the record boundary near offset {offset}, so rows could be \
                 lost or duplicated. Set splitFiles=false to read the file in one task."
            ),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Error::Io(error) => Some(error),
            _ => None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Io(error)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn source_returns_the_io_error() {
        let error = Error::from(io::Error::from(io::ErrorKind::TimedOut));
        let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
        assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::TimedOut));
    }
}
