"""Paths and file systems. Paths use Hadoop's syntax, so that entries equal those of the jar."""

import functools
import os
import re
import uuid
from dataclasses import dataclass
from shutil import copyfileobj
from typing import IO, TYPE_CHECKING, Protocol

from pyarrow import fs

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_REMOTE_PATH = re.compile(r"([a-zA-Z][\w+.-]+://[^/]*)(.*)", re.DOTALL)


class StoredBytes(Protocol):
    """An open file, before any decompression."""

    def seek(self, offset: int, whence: int) -> int: ...

    def readinto(self, buffer: "WriteableBuffer") -> int: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class DataFile:
    """A file as it was listed, with the values of its partition directories."""

    path: str
    length: int
    modified_millis: int
    partition: dict[str, str | None]

    def check_unchanged(self) -> None:
        info = get_file_info(self.path)
        if not info.is_file:
            raise FileNotFoundError(
                f"Cannot read {self.path}: it was deleted after it was listed. Load the path again."
            )
        # Object stores give the time to the millisecond in a listing, and to the second otherwise.
        is_newer = abs(get_modified_millis(info) - self.modified_millis) >= 1000
        if info.size != self.length or is_newer:
            raise OSError(
                f"Cannot read {self.path}: it has changed since it was listed (then {self.length}"
                f" bytes, now {info.size}). Write each file elsewhere and move it in when it is"
                " complete. Then load the path again."
            )

    def has_random_access(self) -> bool:
        return True

    def open_bytes(self) -> StoredBytes:
        file_system, name = resolve_path(self.path)
        stored: StoredBytes = file_system.open_input_file(name)
        return stored


def qualify_path(path: str) -> str:
    """Returns an absolute path with a scheme, which means the same in every process."""
    if not path.strip():
        raise ValueError(f"Invalid path: '{path}'. Expected a file, a directory or a glob.")
    bare_path = re.sub(r"^file:(//(?=/))?", "", path)
    if _REMOTE_PATH.match(bare_path):
        return path.rstrip("/")
    return "file:" + os.path.abspath(bare_path)


def is_remote(path: str) -> bool:
    return _REMOTE_PATH.match(path) is not None


def canonicalize_path(path: str) -> str:
    """Returns a qualified path without symbolic links or scheme aliases, for comparisons."""
    if _REMOTE_PATH.match(path):
        return _normalize_scheme(path)
    return "file:" + os.path.realpath(path.removeprefix("file:"))


def is_within(path: str, directory: str) -> bool:
    """Returns whether `path` is `directory` or one of its descendants."""
    return f"{path}/".startswith(f"{directory.rstrip('/')}/")


def resolve_path(path: str) -> tuple[fs.FileSystem, str]:
    """Returns the file system of a qualified path, and the path within that file system."""
    if remote := _REMOTE_PATH.match(path):
        file_system, root = _connect_file_system(remote[1])
        return file_system, root.rstrip("/") + remote[2] or "/"
    return fs.LocalFileSystem(), path.removeprefix("file:")


@functools.cache
def _connect_file_system(root_uri: str) -> tuple[fs.FileSystem, str]:
    file_system, root = fs.FileSystem.from_uri(_normalize_scheme(root_uri) + "/")
    return file_system, root


def _normalize_scheme(path: str) -> str:
    return re.sub(r"^s3[an]:", "s3:", path)


def get_file_info(path: str) -> fs.FileInfo:
    file_system, name = resolve_path(path)
    return file_system.get_file_info(name)


def get_modified_millis(info: fs.FileInfo) -> int:
    return int(info.mtime_ns or 0) // 1_000_000


def list_directory(directory: str) -> dict[str, fs.FileInfo]:
    """Returns the children of `directory` by qualified path, or none if it does not exist."""
    file_system, name = resolve_path(directory + "/")
    children = file_system.get_file_info(fs.FileSelector(name, allow_not_found=True))
    return {f"{directory}/{child.base_name}": child for child in children}


def read_head(path: str, max_length: int) -> bytes:
    file_system, name = resolve_path(path)
    with file_system.open_input_file(name) as file:
        return bytes(file.read(min(max_length, file.size())))


def publish_file(content: IO[bytes], path: str) -> None:
    """Writes a file atomically, unless another task attempt has written one at least as long."""
    file_system, name = resolve_path(path)
    if (get_file_info(path).size or 0) >= content.seek(0, os.SEEK_END):
        return
    directory = name.rpartition("/")[0]
    temporary_name = f"{directory}/.{uuid.uuid4()}.tmp"
    file_system.create_dir(directory)
    content.seek(0)
    with file_system.open_output_stream(temporary_name, compression=None) as target:
        copyfileobj(content, target)
    file_system.move(temporary_name, name)


def delete_file(path: str) -> None:
    """Deletes a file, which another task may have deleted already."""
    file_system, name = resolve_path(path)
    try:
        file_system.delete_file(name)
    except OSError:
        # File systems differ in the error that they raise for a missing file.
        if get_file_info(path).is_file:
            raise
