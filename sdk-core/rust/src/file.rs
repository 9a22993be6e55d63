use std::io;
use std::sync::Arc;

use crate::Result;

/// Random access to the bytes of a file. Each host implements it.
pub trait Input: Send + Sync {
    /// Returns the length in bytes.
    fn length(&self) -> io::Result<u64>;

    /// Reads from `offset` into `buffer` and returns the byte count, which is less than the
    /// buffer's length only at the end of the file.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;
}

impl Input for Vec<u8> {
    fn length(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let remaining = &self[offset.min(self.len() as u64) as usize..];
        let count = remaining.len().min(buffer.len());
        buffer[..count].copy_from_slice(&remaining[..count]);
        Ok(count)
    }
}

/// A file on any storage, decompressed if its name has a compression suffix.
///
/// Clones share the underlying input, and any thread may read it while the
/// [`Reader`](crate::Reader) that it was opened for exists. A later read may return an I/O error.
///
/// Small reads use the host's block cache, and sequential reads share one request. In a compressed
/// file, a long backward seek restarts decompression at offset 0.
#[derive(Clone)]
pub struct File {
    path: Arc<str>,
    name: Arc<str>,
    input: Arc<dyn Input>,
}

impl File {
    /// Creates a file. `name` is the last segment of `path`, without its compression suffix.
    pub fn new(path: &str, name: &str, input: impl Input + 'static) -> Self {
        File { path: path.into(), name: name.into(), input: Arc::new(input) }
    }

    /// Returns the full path, not URL-encoded.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns the file's name, without its directory or a compression suffix.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns `false` for bytes that came with no file name, such as a Kafka message. Their path is
    /// a placeholder in angle brackets.
    pub fn has_name(&self) -> bool {
        !self.path.starts_with('<')
    }

    /// Returns the length in bytes. For a compressed file the first call reads all of it.
    pub fn length(&self) -> Result<u64> {
        Ok(self.input.length()?)
    }

    /// Reads from `offset` into `buffer` and returns the byte count, which is less than the
    /// buffer's length only at the end of the file.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<usize> {
        Ok(self.input.read_at(offset, buffer)?)
    }

    /// Returns `len` bytes from `offset`, or fewer at the end of the file. It allocates `len`
    /// bytes, so check a length that comes from the file against a limit.
    pub fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; len];
        let count = self.read_at(offset, &mut bytes)?;
        bytes.truncate(count);
        Ok(bytes)
    }
}
