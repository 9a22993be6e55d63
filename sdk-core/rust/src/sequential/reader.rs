use std::sync::Arc;

use arrow_array::RecordBatch;

use super::SequentialFormat;
use super::protocol::{Ending, Event, ScanPlan, Selection};
use super::session::Session;
use crate::{Damage, DamageKind, Error, Reader, Report, Request, Result};

/// Returns the batches of a parser.
pub(super) struct SequentialReader<F> {
    format: Arc<F>,
    selection: Selection,
    request: Request,
    state: State,
}

enum State {
    /// With the parser that has inferred the schema, if it can continue.
    Unstarted(Option<Session>),
    Running(Session),
    Ended,
}

impl<F: SequentialFormat> SequentialReader<F> {
    pub fn new(
        format: Arc<F>,
        selection: Selection,
        request: Request,
        paused_session: Option<Session>,
    ) -> Self {
        SequentialReader { format, selection, request, state: State::Unstarted(paused_session) }
    }

    fn start_scan(&self, paused_session: Option<Session>, report: &Report) -> Result<Session> {
        let Request { file, columns, filters, batch_size, .. } = self.request.clone();
        let columns = (!matches!(self.selection, Selection::All)).then_some(columns);
        let max_pending_count = report.max_pending_count;
        let plan = ScanPlan { columns, filters, batch_size, max_pending_count };
        let Some(session) = paused_session else {
            return Session::start(self.format.clone(), file, self.selection.clone(), Some(plan));
        };
        session.send_plan(plan);
        Ok(session)
    }

    fn report_tail(
        &self,
        report: &mut Report,
        kind: DamageKind,
        offset: u64,
        reason: String,
    ) -> Result<()> {
        let length = self.request.file.length()?.saturating_sub(offset);
        report.damage(Damage { kind, offset, length, reason });
        Ok(())
    }
}

impl<F: SequentialFormat> Reader for SequentialReader<F> {
    fn next_batch(&mut self, report: &mut Report) -> Result<Option<RecordBatch>> {
        let mut session = match std::mem::replace(&mut self.state, State::Ended) {
            State::Unstarted(paused_session) => self.start_scan(paused_session, report)?,
            State::Running(session) => session,
            State::Ended => return Ok(None),
        };
        match session.receive_event() {
            Ok(Event::Batch(batch, update)) => {
                self.state = State::Running(session);
                report.append(update);
                let create_empty = || RecordBatch::new_empty(self.request.columns.clone());
                return Ok(Some(batch.unwrap_or_else(create_empty)));
            }
            Ok(Event::End(Ending::CorruptTail { offset, reason })) => {
                self.report_tail(report, DamageKind::BadRecord, offset, reason)?;
            }
            Err(Error::BadFile(reason)) => {
                self.report_tail(report, DamageKind::BadFile, 0, reason)?;
            }
            result => drop(result?),
        }
        Ok(None)
    }
}
