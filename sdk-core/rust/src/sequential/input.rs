use std::io::{self, BufRead, Read};
use std::mem::replace;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender};

use super::protocol::{CHUNK_LEN, Event, StopSignal};
use crate::File;

/// The bytes of one file from its start, decompressed if its name has a compression suffix.
///
/// It is buffered, and the next bytes are read while the parser decodes the current ones.
pub struct SequentialInput {
    path: String,
    name: String,
    chunk: Vec<u8>,
    /// The file offset of `chunk`.
    chunk_offset: u64,
    /// The number of consumed bytes in `chunk`.
    position: usize,
    is_last_chunk: bool,
    /// Shared with `Tables`, because the parser may own this input.
    shared_offset: Arc<AtomicU64>,
    events: SyncSender<Event>,
    chunks: Receiver<Vec<u8>>,
    stop_signal: StopSignal,
}

impl SequentialInput {
    /// The host sends the first chunk without a request.
    pub(super) fn new(
        file: &File,
        shared_offset: Arc<AtomicU64>,
        events: SyncSender<Event>,
        chunks: Receiver<Vec<u8>>,
    ) -> Self {
        SequentialInput {
            path: file.path().into(),
            name: file.name().into(),
            chunk: Vec::new(),
            chunk_offset: 0,
            position: 0,
            is_last_chunk: false,
            shared_offset,
            events,
            chunks,
            stop_signal: StopSignal::default(),
        }
    }

    /// See [`File::path`].
    pub fn path(&self) -> &str {
        &self.path
    }

    /// See [`File::name`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the number of bytes that have been consumed.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.chunk_offset + self.position as u64
    }

    #[cold]
    fn load_chunk(&mut self) -> io::Result<()> {
        let chunk = self.chunks.recv().map_err(|_| self.stop_signal.create_error())?;
        let spare_buffer = replace(&mut self.chunk, chunk);
        self.chunk_offset += replace(&mut self.position, 0) as u64;
        self.is_last_chunk = self.chunk.len() < CHUNK_LEN;
        if !self.is_last_chunk {
            let request = Event::Read(spare_buffer);
            self.events.send(request).map_err(|_| self.stop_signal.create_error())?;
        }
        Ok(())
    }

    #[cold]
    fn read_across_chunks(&mut self, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            match self.read(buffer)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                count => buffer = &mut buffer[count..],
            }
        }
        Ok(())
    }
}

impl BufRead for SequentialInput {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.position == self.chunk.len() && !self.is_last_chunk {
            self.load_chunk()?;
        }
        Ok(&self.chunk[self.position..])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.position += count.min(self.chunk.len() - self.position);
        self.shared_offset.store(self.offset(), Relaxed);
    }
}

impl Read for SequentialInput {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }

    #[inline]
    fn read_exact(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let Some(bytes) = self.chunk[self.position..].get(..buffer.len()) else {
            return self.read_across_chunks(buffer);
        };
        buffer.copy_from_slice(bytes);
        self.consume(buffer.len());
        Ok(())
    }
}
