"""Resolves the first argument and the options of `read` and `read_tables`."""

import os
from collections.abc import Mapping, Sequence
from typing import IO, TypeAlias, cast

import pyarrow as pa
from pyarrow import fs

from ._file_objects import wrap_bytes, wrap_file_object
from ._globs import escape_glob, is_glob
from ._listing import list_files
from ._resolved_options import ResolvedOptions
from ._storage import DataFile, get_file_info, is_remote, qualify_path

_Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = _Path | Sequence[_Path] | bytes | bytearray | memoryview | IO[bytes]


def resolve_source(
    source: Source, options: Mapping[str, object]
) -> tuple[ResolvedOptions, list[DataFile]]:
    """Returns the validated `options`, and the non-empty files of `source`."""
    given = {name: str(value) for name, value in options.items() if value is not None}
    if isinstance(source, str | os.PathLike):
        source = [source]
    elif isinstance(source, pa.BinaryScalar):
        source = source.as_buffer()
    is_buffer = isinstance(source, bytes | bytearray | memoryview | pa.Buffer)
    if is_buffer or hasattr(source, "read"):
        resolved = ResolvedOptions.resolve(None, given, strict=True)
        file = wrap_bytes(source) if is_buffer else wrap_file_object(cast("IO[bytes]", source))
        return resolved, [file] if file.length else []
    patterns = [_create_pattern(path) for path in cast("Sequence[object]", source)]
    resolved = ResolvedOptions.resolve(patterns, given, strict=True)
    return resolved, list_files(resolved.paths, resolved.common)


def _create_pattern(path: object) -> str:
    """Returns the glob for `path`. A path that exists is literal, as is the working directory."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"Invalid path: the list has an element of type {type(path).__name__}. Give a list of"
            " paths, or make one call for each bytes value or file object."
        )
    text = os.fspath(path)
    qualified = qualify_path(text)
    if not is_glob(qualified):
        return qualified
    if get_file_info(qualified).type != fs.FileType.NotFound:
        return escape_glob(qualified)
    if is_remote(text) or text.startswith("file:"):
        return qualified
    return os.path.join(escape_glob(os.getcwd()), text)
