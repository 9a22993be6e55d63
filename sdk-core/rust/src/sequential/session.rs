//! The host's side of one file's parser.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::thread::{self, JoinHandle};

use super::outbox::Outbox;
use super::protocol::{CHUNK_LEN, Ending, Event, ScanPlan, Selection};
use super::worker::run_parser;
use super::{SequentialFormat, SequentialInput, Tables};
use crate::{File, Report, Result};

/// The size of a main thread's stack, for which parsers are written. Untouched pages cost nothing.
const STACK_SIZE: usize = 8 << 20;

/// A running parser. Dropping it stops the parser and waits for its thread.
///
/// The file is read only in the host's thread, which has the task's credentials, metrics and
/// cancellation. A storage error therefore never passes through the parser.
pub(super) struct Session {
    file: File,
    read_offset: u64,
    events: Receiver<Event>,
    chunks: Sender<Vec<u8>>,
    plans: Sender<ScanPlan>,
    /// Dropped after the channels, whose closing stops the parser.
    _thread: JoinGuard,
}

struct JoinGuard(Option<JoinHandle<()>>);

impl Drop for JoinGuard {
    fn drop(&mut self) {
        // The thread has already reported any panic as its ending.
        drop(self.0.take().map(JoinHandle::join));
    }
}

impl Session {
    /// Without a `plan`, the parser pauses when it declares the selected table.
    pub fn start<F: SequentialFormat>(
        format: Arc<F>,
        file: File,
        selection: Selection,
        plan: Option<ScanPlan>,
    ) -> Result<Self> {
        // One batch waits here while the host reads the previous one and the parser builds the next.
        let (event_sender, events) = sync_channel(1);
        let ((chunks, chunk_receiver), (plans, plan_receiver)) = (channel(), channel());
        let offset = Arc::new(AtomicU64::new(0));
        let input =
            SequentialInput::new(&file, offset.clone(), event_sender.clone(), chunk_receiver);
        let report = Report::new(F::COUNTERS, usize::MAX);
        let outbox = Outbox::new(report, offset, event_sender.clone(), plan_receiver);
        let tables = Tables::new(file.path(), selection, plan, outbox);
        let builder = thread::Builder::new().name("bowyer-parser".into()).stack_size(STACK_SIZE);
        let thread = builder.spawn(move || {
            // It fails only if the host has stopped.
            drop(event_sender.send(Event::End(run_parser(&*format, input, tables))));
        })?;
        let _thread = JoinGuard(Some(thread));
        let mut session = Session { file, read_offset: 0, events, chunks, plans, _thread };
        session.send_chunk(Vec::new())?;
        Ok(session)
    }

    /// Resumes a parser that has sent [`Event::Schema`].
    pub fn send_plan(&self, plan: ScanPlan) {
        drop(self.plans.send(plan));
    }

    /// Reads the file for the parser until it sends another event than [`Event::Read`].
    ///
    /// # Panics
    /// If the decoder has a bug.
    pub fn receive_event(&mut self) -> Result<Event> {
        loop {
            match self.events.recv().expect("the parser's thread must send its ending") {
                Event::Read(buffer) => self.send_chunk(buffer)?,
                Event::End(Ending::Bug(message)) => panic!("{message}"),
                Event::End(Ending::Failed(error)) => return Err(error),
                event => return Ok(event),
            }
        }
    }

    fn send_chunk(&mut self, mut buffer: Vec<u8>) -> Result<()> {
        buffer.resize(CHUNK_LEN, 0);
        let count = self.file.read_at(self.read_offset, &mut buffer)?;
        buffer.truncate(count);
        self.read_offset += count as u64;
        // The parser may have dropped its input.
        drop(self.chunks.send(buffer));
        Ok(())
    }
}
