use std::collections::HashMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use arrow_schema::{Fields, Schema};

use super::builder::{BatchState, TableBuilder};
use super::outbox::Outbox;
use super::protocol::{
    DecodeError, Ending, Event, ScanPlan, Selection, raise_violation, truncate_reason,
};
use super::schema::{create_listing_schema, format_ddl, normalize_fields};
use super::writer::ValueWriter;
use crate::format::TABLE_NAME_KEY;
use crate::{Counter, Damage, DamageKind, Error, Report};

const MAX_TABLE_COUNT: usize = 65_536;
const MAX_NAME_LEN: usize = 1024;

/// The number of corrupt ranges that are kept while the schema is being inferred.
const MAX_EARLY_DAMAGE_COUNT: usize = 1024;

/// The number of table names in the reason for a bad file.
const MAX_LISTED_COUNT: usize = 100;

/// A read of all tables sends every table's rows after this many bytes of input, so that its memory
/// does not grow by a batch for each table.
const FLUSH_INTERVAL_BYTES: u64 = 16 << 20;

/// A declared table. It is valid only for the file that declared it.
#[derive(Clone, Copy, Debug)]
pub struct TableId {
    /// The index in `selected_tables`, if the query reads the table.
    selected_index: Option<usize>,
}

/// Receives the tables, rows, counts and corrupt ranges of one file.
pub struct Tables {
    path: String,
    selection: Selection,
    /// `None` until the host, which is inferring the schema, starts the scan.
    plan: Option<ScanPlan>,
    ids: HashMap<String, TableId>,
    selected_tables: Vec<SelectedTable>,
    /// Why the selected table cannot be read.
    declaration_error: Option<String>,
    has_discarded_damage: bool,
    listing: Option<TableBuilder>,
    /// The input offset at which every table's rows are sent.
    flush_offset: u64,
    outbox: Outbox,
}

struct SelectedTable {
    declared_fields: Fields,
    builder: TableBuilder,
}

/// One row of a table. Append each field through the methods of [`ValueWriter`], and then call
/// [`finish`](Self::finish). A row that is dropped instead is discarded.
#[must_use = "a row is discarded unless it is finished"]
pub struct RowWriter<'a> {
    values: ValueWriter<'a>,
    batch: &'a mut BatchState,
    outbox: &'a mut Outbox,
}

impl<'a> RowWriter<'a> {
    #[inline]
    fn new(builder: &'a mut TableBuilder, outbox: &'a mut Outbox) -> Self {
        let (values, batch) = builder.start_row();
        RowWriter { values, batch, outbox }
    }

    /// Adds the row to its table if it matches the query's filters. It may block until the query
    /// takes a batch, and fails once the query has stopped.
    #[inline]
    pub fn finish(self) -> Result<(), DecodeError> {
        if let Some(columns) = self.values.finish_row()
            && self.batch.commit_row(columns, self.outbox.get_input_offset())
        {
            return self.outbox.send_batch(Some(self.batch.finish_batch(columns)));
        }
        Ok(())
    }
}

impl<'a> Deref for RowWriter<'a> {
    type Target = ValueWriter<'a>;

    fn deref(&self) -> &Self::Target {
        &self.values
    }
}

impl DerefMut for RowWriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.values
    }
}

impl Tables {
    pub(super) fn new(
        path: &str,
        selection: Selection,
        plan: Option<ScanPlan>,
        outbox: Outbox,
    ) -> Self {
        Tables {
            path: path.into(),
            flush_offset: match selection {
                Selection::All => FLUSH_INTERVAL_BYTES,
                _ => u64::MAX,
            },
            selection,
            plan,
            ids: HashMap::new(),
            selected_tables: Vec::new(),
            declaration_error: None,
            has_discarded_damage: false,
            listing: None,
            outbox,
        }
    }

    /// Declares a table, or returns the ID of the table that already has this name.
    ///
    /// Create each field with [`Value::field`](crate::Value::field), or from Arrow types where they
    /// are known only at run time. An invalid schema or a different schema for the same name is an
    /// error, but only if the query reads that table.
    pub fn declare_table(
        &mut self,
        name: &str,
        fields: impl Into<Fields>,
    ) -> Result<TableId, DecodeError> {
        let fields: Fields = fields.into();
        if let Some(&id) = self.ids.get(name) {
            return match id.selected_index.map(|index| &self.selected_tables[index]) {
                Some(table) if table.declared_fields != fields => {
                    Err(format!("the table {name} is declared again with other columns").into())
                }
                _ => Ok(id),
            };
        }
        if name.len() > MAX_NAME_LEN {
            return Err(format!("a table's name has more than {MAX_NAME_LEN} bytes").into());
        }
        if self.ids.len() == MAX_TABLE_COUNT {
            return Err(format!("the file has more than {MAX_TABLE_COUNT} tables").into());
        }
        let table = match &self.selection {
            Selection::One(selected) if selected.as_deref() != Some(name) => None,
            _ => self.select_table(name, fields)?,
        };
        let id = TableId { selected_index: table.is_some().then_some(self.selected_tables.len()) };
        self.ids.insert(name.into(), id);
        self.selected_tables.extend(table);
        Ok(id)
    }

    /// Starts a row, or returns `None` if the query does not read the table. The parser can then
    /// skip decoding the row.
    #[inline]
    pub fn start_row(&mut self, table: TableId) -> Option<RowWriter<'_>> {
        let index = table.selected_index?;
        if self.offset() >= self.flush_offset {
            self.release_buffers();
        }
        let table = &mut self.selected_tables[index];
        Some(RowWriter::new(&mut table.builder, &mut self.outbox))
    }

    /// Returns the number of bytes that the parser has consumed from its input.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.outbox.get_input_offset()
    }

    /// Adds `amount` to one of the format's [`COUNTERS`](crate::SequentialFormat::COUNTERS).
    #[inline]
    pub fn count(&mut self, counter: Counter, amount: u64) {
        if let Err(violation) = self.outbox.report.try_count(counter, amount) {
            raise_violation(violation);
        }
    }

    /// Reports corrupt data that the parser has skipped. It fails once the query has stopped.
    pub fn report_damage(&mut self, damage: Damage) -> Result<(), DecodeError> {
        if self.plan.is_none() && self.outbox.report.damage.len() >= MAX_EARLY_DAMAGE_COUNT {
            self.has_discarded_damage = true;
            return Ok(());
        }
        self.outbox.report.damage(Damage { reason: truncate_reason(&damage.reason), ..damage });
        self.flush_damage()
    }

    fn select_table(
        &mut self,
        name: &str,
        declared_fields: Fields,
    ) -> Result<Option<SelectedTable>, DecodeError> {
        let fields = match normalize_fields(&declared_fields) {
            Ok(fields) => fields,
            Err(error) => return self.reject_table(name, &error).map(|()| None),
        };
        let mut schema = Schema::new(fields);
        let plan = match &mut self.plan {
            Some(plan) => plan,
            plan => {
                plan.insert(self.outbox.request_plan(schema.clone(), !self.has_discarded_damage)?)
            }
        };
        let builder = match self.selection {
            Selection::One(_) => TableBuilder::new(name, Arc::new(schema), plan),
            Selection::All => {
                schema.metadata.insert(TABLE_NAME_KEY.to_owned(), name.to_owned());
                let mut builder = TableBuilder::new(name, Arc::new(schema), plan);
                // An empty batch gives the host the schema of a table that has no rows.
                self.outbox.send_batch(Some(builder.finish_batch()))?;
                builder
            }
            Selection::Listing => {
                let listing = self.listing.get_or_insert_with(|| {
                    TableBuilder::new("listing", Arc::new(create_listing_schema()), plan)
                });
                let mut row = RowWriter::new(listing, &mut self.outbox);
                row.append(self.path.as_str());
                row.append(name);
                row.append(format_ddl(schema.fields()));
                return row.finish().map(|()| None);
            }
        };
        self.flush_damage()?;
        Ok(Some(SelectedTable { declared_fields, builder }))
    }

    /// Ends the read of one table, but lets a read of several continue with the others.
    fn reject_table(&mut self, name: &str, error: &str) -> Result<(), DecodeError> {
        let reason = format!("the table {name} is invalid: {error}");
        match self.selection {
            Selection::One(_) => Err(self.declaration_error.insert(reason).as_str().into()),
            _ => self.report_damage(Damage::bad_record(self.offset(), 0, reason)),
        }
    }

    /// Sends the pending corrupt ranges after the rows that precede them, if there are enough.
    fn flush_damage(&mut self) -> Result<(), DecodeError> {
        match &self.plan {
            Some(plan) if self.outbox.report.damage.len() >= plan.max_pending_count => self.flush(),
            _ => Ok(()),
        }
    }

    /// Sends every table's rows, and frees the capacity of the tables that have none.
    #[cold]
    fn release_buffers(&mut self) {
        self.flush_offset = self.offset() + FLUSH_INTERVAL_BYTES;
        let builders = self.selected_tables.iter_mut().map(|table| &mut table.builder);
        // A builder reserves the size of its previous batch.
        builders.filter(|builder| !builder.has_rows()).for_each(|idle| drop(idle.finish_batch()));
        // It fails only after the query has stopped, and the parser's next read then fails too.
        drop(self.flush());
    }

    fn flush(&mut self) -> Result<(), DecodeError> {
        let builders = self.selected_tables.iter_mut().map(|table| &mut table.builder);
        let mut builders = builders.chain(&mut self.listing).filter(|builder| builder.has_rows());
        let last_builder = builders.next_back();
        for builder in builders {
            let no_report = Report::new(&[], 1);
            self.outbox.send_event(Event::Batch(Some(builder.finish_batch()), no_report))?;
        }
        self.outbox.send_batch(last_builder.map(TableBuilder::finish_batch))
    }

    /// Sends the remaining rows, and returns how the file ends. `error` describes the parser's error.
    pub(super) fn finish(&mut self, error: Option<String>) -> Result<Ending, DecodeError> {
        if self.plan.is_none() {
            return Ok(Ending::Failed(self.explain_missing_table(error)));
        }
        self.flush()?;
        Ok(match error {
            None => Ending::Complete,
            Some(reason) if self.ids.is_empty() => {
                Ending::Failed(Error::BadFile(format!("at offset {}, {reason}", self.offset())))
            }
            Some(reason) => Ending::CorruptTail { offset: self.offset(), reason },
        })
    }

    /// A file that has corrupt data may have lost the table's declaration, so it is a bad file.
    fn explain_missing_table(&mut self, error: Option<String>) -> Error {
        let mut candidates: Vec<String> = self.ids.keys().cloned().collect();
        candidates.sort_unstable();
        if let Some(reason) = self.declaration_error.take() {
            return Error::BadFile(reason);
        }
        let damage = &self.outbox.report.damage;
        let damage = damage.iter().find(|damage| damage.kind != DamageKind::Harmless);
        let damage = damage.map(|damage| (damage.reason.clone(), damage.offset));
        match (damage.or(error.map(|reason| (reason, self.offset()))), &self.selection) {
            (Some((reason, offset)), _) if candidates.is_empty() => {
                Error::BadFile(format!("at offset {offset}, {reason}"))
            }
            (Some((reason, offset)), Selection::One(Some(name))) => {
                let more = if candidates.len() > MAX_LISTED_COUNT { ", ..." } else { "" };
                candidates.truncate(MAX_LISTED_COUNT);
                Error::MissingSelection(format!(
                    "at offset {offset}, {reason}. The table {name} is not among those that could \
                     be read: {}{more}",
                    candidates.join(", ")
                ))
            }
            _ => Error::MissingTable(candidates),
        }
    }
}
