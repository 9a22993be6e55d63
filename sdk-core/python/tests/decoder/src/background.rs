//! Reads a file on a second thread, and verifies every read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use bowyer::{File, Result};

pub struct BackgroundReader {
    stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl BackgroundReader {
    pub fn start(file: &File) -> Result<Self> {
        let content = file.read(0, file.length()? as usize)?;
        let stopped = Arc::new(AtomicBool::new(false));
        let (file, stop_flag) = (file.clone(), stopped.clone());
        let thread = thread::spawn(move || {
            for offset in (0..content.len()).step_by(70_001).cycle() {
                let expected = &content[offset..content.len().min(offset + 100)];
                let matches = file.read(offset as u64, 100).is_ok_and(|bytes| bytes == expected);
                if !matches || stop_flag.load(Relaxed) {
                    return;
                }
            }
        });
        Ok(BackgroundReader { stopped, thread: Some(thread) })
    }

    pub fn has_failed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }
}

impl Drop for BackgroundReader {
    /// Deadlocks if the host drops a scan while it holds the GIL.
    fn drop(&mut self) {
        self.stopped.store(true, Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
