"""The codecs, by file name suffix in any letter case."""

from __future__ import annotations

import bz2
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from typing import TYPE_CHECKING

import pyarrow as pa

if TYPE_CHECKING:
    from lzma import LZMADecompressor

#: What codecs raise for corrupt or truncated data.
CODEC_ERRORS = (OSError, EOFError, zlib.error)

_CHUNK_BYTES = 64 << 10


def _decompress_gzip(stored: BufferedIOBase) -> Iterator[bytes]:
    # Unlike `read`, `read1` returns the bytes that precede an error.
    with gzip.GzipFile(fileobj=stored) as file:
        while chunk := file.read1(_CHUNK_BYTES):
            yield chunk


def _decompress_zstd(stored: BufferedIOBase) -> Iterator[bytes]:
    stream = pa.CompressedInputStream(stored, "zstd")
    while chunk := stream.read(_CHUNK_BYTES):
        yield chunk


def _decompress_xz(stored: BufferedIOBase) -> Iterator[bytes]:
    # Some builds of Python lack this module, and must still read other files.
    import lzma

    try:
        yield from _decompress_concatenated(stored, lzma.LZMADecompressor)
    except lzma.LZMAError as error:
        raise OSError(str(error)) from error


def _decompress_concatenated(
    stored: BufferedIOBase,
    create_decompressor: Callable[[], bz2.BZ2Decompressor | LZMADecompressor],
) -> Iterator[bytes]:
    """Unlike `BZ2File` and `LZMAFile`, raises an error for a corrupt stream after the first."""
    decompressor = create_decompressor()
    while compressed := stored.read(_CHUNK_BYTES):
        while compressed or not (decompressor.eof or decompressor.needs_input):
            if decompressor.eof:
                # Null bytes may pad a stream.
                if not (compressed := compressed.lstrip(b"\0")):
                    break
                decompressor = create_decompressor()
            if chunk := decompressor.decompress(compressed, _CHUNK_BYTES):
                yield chunk
            compressed = decompressor.unused_data
    while not decompressor.eof:
        # `BZ2Decompressor` can ask for input while it still holds output.
        if not (chunk := decompressor.decompress(b"", _CHUNK_BYTES)):
            raise EOFError("the file ends before the end-of-stream marker")
        yield chunk


#: Each function yields non-empty chunks, whose boundaries depend only on the file.
CODECS: dict[str, Callable[[BufferedIOBase], Iterator[bytes]]] = {
    ".gz": _decompress_gzip,
    ".bz2": lambda stored: _decompress_concatenated(stored, bz2.BZ2Decompressor),
    ".xz": _decompress_xz,
    ".zst": _decompress_zstd,
}
_SUFFIXES = (*CODECS, ".deflate", ".lz4", ".snappy")
#: The first bytes of each codec's files. A Zstandard file may start with a skippable frame.
_SIGNATURES = {
    ".gz": rb"\x1f\x8b",
    ".bz2": rb"BZh",
    ".xz": rb"\xfd7zXZ\x00",
    ".zst": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
MAX_SIGNATURE_BYTES = 6


def lacks_signature(head: bytes, suffix: str) -> bool:
    """Returns whether content that starts with `head` cannot be in the codec of `suffix`."""
    return suffix in _SIGNATURES and re.match(_SIGNATURES[suffix], head) is None


def find_codec_suffix(path: str) -> str | None:
    """Returns the lower-case suffix of a compressed file. Those of Hadoop are not in `CODECS`."""
    return next((suffix for suffix in _SUFFIXES if path.lower().endswith(suffix)), None)
