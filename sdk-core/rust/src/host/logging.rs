//! Collects the records of the `log` crate for the host's logger.
//!
//! Records are queued, and the host drains the queue after each call. A decoder's thread therefore
//! never enters the JVM or waits for Python's GIL.

use std::mem::take;
use std::sync::{Mutex, MutexGuard, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};
use serde::Serialize;

/// Further records are counted and discarded while the queue has about this many bytes.
const MAX_QUEUE_BYTES: usize = 4 << 20;

static QUEUE: Mutex<Queue> = Mutex::new(Queue { records: Vec::new(), size: 0, discarded_count: 0 });

/// A record. Levels are from 1 (error) to 5 (trace).
#[derive(Serialize)]
pub(super) struct LogRecord {
    pub level: usize,
    pub message: String,
}

#[derive(Default)]
struct Queue {
    records: Vec<LogRecord>,
    size: usize,
    discarded_count: u64,
}

struct QueueLogger;

impl Log for QueueLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        // The `jni` crate logs the details of each call from the host.
        metadata.level() <= log::max_level() && metadata.target().split("::").next() != Some("jni")
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let message = format!("{}: {}", record.target(), record.args());
        let mut queue = lock_queue();
        if queue.size < MAX_QUEUE_BYTES {
            queue.size += message.len() + size_of::<LogRecord>();
            queue.records.push(LogRecord { level: record.level() as usize, message });
        } else {
            queue.discarded_count += 1;
        }
    }

    fn flush(&self) {}
}

fn lock_queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Enables the records of up to `level`, or none if it is 0. A decoder that has installed its own
/// logger keeps it.
pub(super) fn set_max_level(level: usize) {
    static IS_INSTALLED: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    if *IS_INSTALLED.get_or_init(|| log::set_logger(&QueueLogger).is_ok()) {
        log::set_max_level(LevelFilter::iter().nth(level).unwrap_or(LevelFilter::Trace));
    }
}

/// Removes and returns the queued records.
pub(super) fn drain_records() -> Vec<LogRecord> {
    let Queue { mut records, discarded_count, .. } = take(&mut *lock_queue());
    if discarded_count > 0 {
        let message = format!(
            "Discarded {discarded_count} log records, because the decoder logged more than \
             {MAX_QUEUE_BYTES} bytes for one batch."
        );
        records.push(LogRecord { level: Level::Warn as usize, message });
    }
    records
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_by_level_and_bounds_the_queue() {
        set_max_level(Level::Info as usize);
        log::debug!(target: "parser", "hidden");
        log::info!(target: "jni::env", "hidden");
        (0..6).for_each(|_| log::info!(target: "parser", "{}", "x".repeat(1 << 20)));

        let records = drain_records();

        assert_eq!(records.iter().map(|record| record.level).collect::<Vec<_>>(), [3, 3, 3, 3, 2]);
        assert!(records[0].message.starts_with("parser: xx"));
        assert!(records[4].message.starts_with("Discarded 2 log records"));
        assert!(drain_records().is_empty());
    }
}
