"""A file's bytes for the decoder, decompressed if its name has a codec's suffix."""

from __future__ import annotations

import io
import os
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ._compression import CODEC_ERRORS, CODECS, find_codec_suffix
from ._storage import DataFile, StoredBytes, is_remote

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_LOCAL_BUFFER_BYTES = 64 << 10
#: On an object store each read is a request, so reads are few and large.
_REMOTE_BUFFER_BYTES = 8 << 20


def open_input(file: DataFile) -> Input:
    """Returns the content of `file`. The storage is not accessed before the first read."""
    if (suffix := find_codec_suffix(file.path)) is None:
        return Input(file)
    if suffix not in CODECS:
        raise ValueError(
            f"Cannot decompress {file.path}: the wheel has no codec for {suffix}. Use the jar, or"
            f" one of {', '.join(CODECS)}."
        )
    return _CompressedInput(file, suffix)


class Input:
    """An uncompressed file. A decoder may call `get_length` and `read_at` from any thread."""

    #: Why the content ends early. It is set when a read reaches that point.
    truncation_reason: str | None = None

    def __init__(self, file: DataFile) -> None:
        self.path = file.path
        self.name = file.path.rpartition("/")[2]
        self._length = file.length
        self._file = file
        self._stream: io.BufferedReader[_RawFile] | None = None
        self._storage_error: BaseException | None = None
        self._lock = threading.Lock()
        self._closed = False

    def get_length(self) -> int:
        return self._length

    def read_at(self, offset: int, length: int) -> bytes:
        """Returns `length` bytes from `offset`, or fewer at the end of the content."""
        with self._lock:
            if self._closed:
                raise OSError(f"Cannot read {self.path}: the scan is closed.")
            try:
                return self._read_range(offset, min(offset + length, self._length))
            except BaseException as error:
                self._storage_error = self._storage_error or error
                raise

    def check_storage(self) -> None:
        """Raises the first error of any read, which a decoder may have taken for corrupt data."""
        if self._storage_error is not None:
            raise self._storage_error

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._stream is not None:
                self._stream.close()

    def _read_range(self, start: int, end: int) -> bytes:
        if start >= end:
            return b""
        stream = self._stream or self._reopen_stream()
        stream.seek(start)
        return stream.read(end - start)

    def _reopen_stream(self) -> io.BufferedReader[_RawFile]:
        if self._stream is not None:
            self._stream.close()
        buffer_size = _REMOTE_BUFFER_BYTES if is_remote(self.path) else _LOCAL_BUFFER_BYTES
        self._stream = io.BufferedReader(_RawFile(self._file.open_bytes(), self._file), buffer_size)
        return self._stream


class _CompressedInput(Input):
    """A backward read restarts decompression. The content ends where the data is corrupt."""

    def __init__(self, file: DataFile, suffix: str) -> None:
        super().__init__(file)
        self.name = self.name[: -len(suffix)]
        self._suffix = suffix
        self._length = sys.maxsize
        self._chunks: Iterator[bytes] = iter(())
        self._chunk_offset, self._chunk = 0, b""

    def get_length(self) -> int:
        if self._length == sys.maxsize:
            self.read_at(sys.maxsize - 1, 1)
        return self._length

    def _read_range(self, start: int, end: int) -> bytes:
        parts = []
        while start < end and self._seek_chunk(start):
            parts.append(self._chunk[start - self._chunk_offset : end - self._chunk_offset])
            start += len(parts[-1])
        return b"".join(parts)

    def _seek_chunk(self, offset: int) -> bool:
        """Decompresses up to the chunk that contains `offset`, and returns whether there is one."""
        stream = self._stream
        if stream is None or offset < self._chunk_offset:
            stream = self._reopen_stream()
            self._chunks = CODECS[self._suffix](stream)
            self._chunk_offset, self._chunk = 0, b""
        raw_file = stream.raw
        while self._chunk_offset + len(self._chunk) <= offset < self._length:
            self._chunk_offset += len(self._chunk)
            self._chunk = b""
            try:
                self._chunk = next(self._chunks, b"")
            except CODEC_ERRORS as error:
                if raw_file.error is not None:
                    raise raw_file.error from None
                self.truncation_reason = f"cannot decompress as {self._suffix}: {error}"
            if not self._chunk:
                self._length = self._chunk_offset
        return offset < self._length


class _RawFile(io.RawIOBase):
    """Keeps the storage's error, because a codec raises the same types for corrupt data."""

    def __init__(self, stored: StoredBytes, file: DataFile) -> None:
        self.error: Exception | None = None
        self._path = file.path
        self._listed_length = file.length
        self._file = stored
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = int(self._file.seek(offset, whence))
        return self._position

    def readinto(self, buffer: WriteableBuffer) -> int:
        try:
            count = int(self._file.readinto(buffer))
            if count == 0 and self._position < self._listed_length:
                raise OSError(
                    f"Cannot read {self._path} at offset {self._position}: it has become shorter"
                    f" than its listed length of {self._listed_length} bytes."
                )
        except Exception as error:
            self.error = error
            raise
        self._position += count
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
