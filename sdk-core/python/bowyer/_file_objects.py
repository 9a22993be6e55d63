"""Presents bytes or a binary file object as one input file."""

from __future__ import annotations

import io
import os
import tempfile
import threading
import weakref
from dataclasses import dataclass, field
from shutil import copyfileobj
from typing import IO, TYPE_CHECKING

import pyarrow as pa

from ._compression import MAX_SIGNATURE_BYTES, find_codec_suffix, lacks_signature
from ._storage import DataFile, StoredBytes

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

#: A copy of a file object that is longer than this goes to a temporary file.
_MAX_MEMORY_BYTES = 16 << 20


@dataclass(frozen=True)
class _ObjectFile(DataFile):
    """The `length` bytes of a seekable `stream`, from the position `start`."""

    stream: IO[bytes] = field(repr=False)
    start: int
    #: Guards the position of `stream`, which all cursors share.
    lock: threading.Lock = field(repr=False, default_factory=threading.Lock)

    def check_unchanged(self) -> None:
        """A file object has no modification time. A read reports one that has become shorter."""

    def has_random_access(self) -> bool:
        """Another object may emulate each backward seek by starting again, as a ZIP member does."""
        return isinstance(self.stream, pa.BufferReader | io.BytesIO)

    def open_bytes(self) -> StoredBytes:
        return _Cursor(self)


class _Cursor:
    """A position in an `_ObjectFile`. Closing it leaves the caller's file object open."""

    def __init__(self, file: _ObjectFile) -> None:
        self._file = file
        self._position = 0

    def seek(self, offset: int, whence: int) -> int:
        self._position = offset + (0, self._position, self._file.length)[whence]
        return self._position

    def readinto(self, buffer: WriteableBuffer) -> int:
        target, file = memoryview(buffer), self._file
        with file.lock:
            file.stream.seek(file.start + self._position)
            content = file.stream.read(min(len(target), file.length - self._position))
        target[: len(content)] = content
        self._position += len(content)
        return len(content)

    def close(self) -> None:
        pass


def wrap_bytes(content: bytes | bytearray | memoryview | pa.Buffer) -> DataFile:
    """Returns a file that reads `content` in place."""
    stream = pa.BufferReader(content)
    return _ObjectFile("<bytes>", stream.size(), 0, {}, stream, 0)


def wrap_file_object(stream: IO[bytes]) -> DataFile:
    """Returns the file that starts at the position of `stream`. Its path is the object's `name`."""
    name = getattr(stream, "name", None)
    path = os.fsdecode(name) if name and isinstance(name, str | bytes | os.PathLike) else "<file>"
    if isinstance(stream.read(0), str):
        raise TypeError(f"Cannot read {path}: it is open in text mode. Open it with mode 'rb'.")
    head = stream.read(MAX_SIGNATURE_BYTES)
    suffix = find_codec_suffix(path)
    if suffix and lacks_signature(head, suffix):
        # An object such as `gzip.open` returns has the name of the file that it decompresses.
        # Each backward seek would restart the decompression.
        return _copy_stream(path[: -len(suffix)], head, stream)
    if not (hasattr(stream, "seekable") and stream.seekable()):
        return _copy_stream(path, head, stream)
    start = stream.tell() - len(head)
    if start and not head:
        raise ValueError(f"Cannot read {path}: its position ({start}) is its end. Call seek(0).")
    stream.seek(0, os.SEEK_END)
    return _ObjectFile(path, stream.tell() - start, 0, {}, stream, start)


def _copy_stream(path: str, head: bytes, rest: IO[bytes]) -> DataFile:
    """A decoder may read any offset, and a bad record's bytes are read a second time."""
    copy = tempfile.SpooledTemporaryFile(_MAX_MEMORY_BYTES)  # noqa: SIM115
    copy.write(head)
    copyfileobj(rest, copy)
    file = _ObjectFile(path, copy.tell(), 0, {}, copy, 0)
    weakref.finalize(file, copy.close)
    return file
