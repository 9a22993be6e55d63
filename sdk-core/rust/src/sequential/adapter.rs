//! Implements [`Format`] for a [`SequentialFormat`].

use std::sync::Arc;

use arrow_schema::Schema;

use super::SequentialFormat;
use super::protocol::{Event, Selection};
use super::reader::SequentialReader;
use super::schema::create_listing_schema;
use super::session::Session;
use crate::format::ReaderFactory;
use crate::{Counter, Error, File, Format, Opt, OptionSpec, Options, Reader, Request, Result};

const TABLE: Opt<String> = Opt::text("table", "The table to read from each file.");
const LIST_TABLES: Opt<bool> =
    Opt::flag("listTables", "Whether to list each file's tables and their schemas.");

/// A constant cannot have a length that depends on a type parameter.
const MAX_OPTION_COUNT: usize = 128;

/// The [`Format`] of a [`SequentialFormat`], for [`export!`](crate::export) and
/// [`Read::run`](crate::testing::Read::run).
pub struct Sequential<F> {
    format: Arc<F>,
    selection: Selection,
}

impl<F: SequentialFormat> Sequential<F> {
    /// The format's options and then the SDK's, and their number.
    const ALL_OPTIONS: ([OptionSpec; MAX_OPTION_COUNT], usize) = {
        assert!(F::OPTIONS.len() + 2 <= MAX_OPTION_COUNT, "a format can have up to 126 options");
        let (mut options, mut count) = ([TABLE.spec(); MAX_OPTION_COUNT], F::OPTIONS.len());
        options.split_at_mut(count).0.copy_from_slice(F::OPTIONS);
        if !Self::declares_option(TABLE.spec()) {
            count += 1;
        }
        if !Self::declares_option(LIST_TABLES.spec()) {
            options[count] = LIST_TABLES.spec();
            count += 1;
        }
        (options, count)
    };

    const fn declares_option(option: OptionSpec) -> bool {
        let mut index = 0;
        while index < F::OPTIONS.len() && !F::OPTIONS[index].name.eq_ignore_ascii_case(option.name)
        {
            index += 1;
        }
        index < F::OPTIONS.len()
    }

    fn find_sdk_option<T>(options: &Options, option: Opt<T>) -> Result<Option<T>> {
        if Self::declares_option(option.spec) { Ok(None) } else { options.find(option) }
    }

    fn create_reader_factory(
        &self,
        selection: Selection,
        session: Option<Session>,
    ) -> ReaderFactory {
        let format = self.format.clone();
        Box::new(|request| Box::new(SequentialReader::new(format, selection, request, session)))
    }
}

impl<F: SequentialFormat> Format for Sequential<F> {
    const OPTIONS: &'static [OptionSpec] = Self::ALL_OPTIONS.0.split_at(Self::ALL_OPTIONS.1).0;
    const COUNTERS: &'static [Counter] = F::COUNTERS;

    fn new(options: &Options) -> Result<Self> {
        let format = F::new(options)?;
        let table = Self::find_sdk_option(options, TABLE)?;
        let selection = match (Self::find_sdk_option(options, LIST_TABLES)?, table) {
            (Some(true), None) => Selection::Listing,
            (Some(true), Some(table)) => {
                return Err(Error::Options(format!(
                    "Cannot set both table ({table}) and listTables (true). Remove one."
                )));
            }
            (_, table) => {
                Selection::One(table.or_else(|| format.default_table().map(String::from)))
            }
        };
        Ok(Sequential { format: Arc::new(format), selection })
    }

    fn recognises(name: &str, head: &[u8]) -> bool {
        F::recognises(name, head)
    }

    fn schema(&self) -> Option<Schema> {
        matches!(self.selection, Selection::Listing).then(create_listing_schema)
    }

    fn file_schema(&self, file: &File) -> Result<Schema> {
        Ok(self.prepare_read(file)?.0)
    }

    fn filters(&self, _column: &str) -> bool {
        true
    }

    fn splittable(&self) -> bool {
        false
    }

    fn open(&self, request: Request) -> Result<Box<dyn Reader>> {
        Ok(self.create_reader_factory(self.selection.clone(), None)(request))
    }

    fn prepare_read(&self, file: &File) -> Result<(Schema, Option<ReaderFactory>)> {
        if let Some(schema) = self.schema() {
            return Ok((schema, None));
        }
        let selection = self.selection.clone();
        let mut session =
            Session::start(self.format.clone(), file.clone(), selection.clone(), None)?;
        let Event::Schema { schema, is_resumable } = session.receive_event()? else {
            unreachable!("a parser without a plan sends a schema or an error")
        };
        Ok((schema, is_resumable.then(|| self.create_reader_factory(selection, Some(session)))))
    }

    fn prepare_all_tables(&self) -> Option<ReaderFactory> {
        Some(self.create_reader_factory(Selection::All, None))
    }
}
