use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender};

use arrow_array::RecordBatch;
use arrow_schema::Schema;

use super::protocol::{DecodeError, Event, ScanPlan, StopSignal};
use crate::Report;

/// The parser's side of the channels to the host, and what it has to report with the next batch.
pub(super) struct Outbox {
    pub report: Report,
    input_offset: Arc<AtomicU64>,
    events: SyncSender<Event>,
    plans: Receiver<ScanPlan>,
    stop_signal: StopSignal,
}

impl Outbox {
    pub fn new(
        report: Report,
        input_offset: Arc<AtomicU64>,
        events: SyncSender<Event>,
        plans: Receiver<ScanPlan>,
    ) -> Self {
        Outbox { report, input_offset, events, plans, stop_signal: StopSignal::default() }
    }

    #[inline]
    pub fn get_input_offset(&self) -> u64 {
        self.input_offset.load(Relaxed)
    }

    /// Blocks while the host has not received the previous event.
    pub fn send_event(&mut self, event: Event) -> Result<(), DecodeError> {
        Ok(self.events.send(event).map_err(|_| self.stop_signal.create_error())?)
    }

    pub fn send_batch(&mut self, batch: Option<RecordBatch>) -> Result<(), DecodeError> {
        let report = self.report.split_off();
        self.send_event(Event::Batch(batch, report))
    }

    /// Sends the selected table's schema, and blocks until the host starts or abandons the scan.
    pub fn request_plan(
        &mut self,
        schema: Schema,
        is_resumable: bool,
    ) -> Result<ScanPlan, DecodeError> {
        self.send_event(Event::Schema { schema, is_resumable })?;
        Ok(self.plans.recv().map_err(|_| self.stop_signal.create_error())?)
    }
}
