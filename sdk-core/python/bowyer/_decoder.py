"""Calls the Rust decoder. The messages are those of `src/host/messages.rs` in the support crate."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

import pyarrow as pa

from . import _native
from ._input import Input
from ._native import BadFileError as BadFileError
from ._native import MissingSelectionError as MissingSelectionError
from ._native import MissingTableError as MissingTableError
from ._widening import widen_schema

ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tgz|tbz2|txz|7z|rar)\Z", re.IGNORECASE)
#: How much of a file `Format::recognises` receives.
_HEAD_BYTES = 64 << 10
#: `TABLE_NAME_KEY` in the support crate.
_TABLE_NAME_KEY = b"bowyer.table"


class Declarations(NamedTuple):
    option_names: list[str]
    side_file_option_names: list[str]
    counter_names: list[str]


class CorruptionKind(Enum):
    BAD_RECORD = "BAD_RECORD"
    BAD_FILE = "BAD_FILE"
    #: The range contains no rows.
    HARMLESS = "HARMLESS"


class Corruption(NamedTuple):
    kind: CorruptionKind
    offset: int
    length: int
    reason: str


class ReportUpdate(NamedTuple):
    """What a scan has reported since the previous update."""

    counts: dict[str, int]
    corruptions: list[Corruption]
    warnings: list[str]


class OpenFile(NamedTuple):
    """A file and its schema, which is computed once. Opening a scan consumes `handle`."""

    handle: _native.OpenFile
    schema: pa.Schema


@functools.cache
def get_declarations() -> Declarations:
    message = json.loads(_native.LIBRARY.get_declarations())
    return Declarations(
        [option["name"] for option in message["options"]],
        [option["name"] for option in message["options"] if option["sideFile"]],
        [counter["name"] for counter in message["counters"]],
    )


class Decoder:
    """The format with its options applied. A method that reads may raise `BadFileError`."""

    def __init__(self, values: Mapping[str, str], side_files: dict[str, bytes]) -> None:
        message = [{"name": name, "value": value} for name, value in values.items()]
        self._handle = _native.LIBRARY.open_decoder(json.dumps(message), side_files)
        schema = self._handle.get_schema()
        self._schema = None if schema is None else pa.schema(schema)

    def is_splittable(self) -> bool:
        return bool(json.loads(self._handle.get_properties())["splittable"])

    def finds_corruption_per_column(self) -> bool:
        return bool(json.loads(self._handle.get_properties())["findsCorruptionPerColumn"])

    def get_schema(self) -> pa.Schema | None:
        """Returns `None` if each file has its own schema."""
        return self._schema

    @functools.cached_property
    def widened_schema(self) -> pa.Schema | None:
        return None if self._schema is None else widen_schema(self._schema)

    def has_tables(self) -> bool:
        return self._handle.has_tables()

    def open_file(self, file_input: Input) -> OpenFile:
        """Raises `MissingTableError` if the file lacks the selected table."""
        _reject_archive(file_input)
        handle = self._handle.open_file(file_input, _describe_file(file_input))
        schema = pa.schema(handle.get_schema()) if self._schema is None else self._schema
        return OpenFile(handle, schema)

    def open_tables(self, file_input: Input, batch_size: int, max_pending_count: int) -> Scan:
        """Opens a scan of all tables. A table's first batch is empty, and gives its schema."""
        _reject_archive(file_input)
        description = _describe_file(file_input)
        return Scan(
            self._handle.open_tables(file_input, description, batch_size, max_pending_count)
        )

    def open_scan(
        self,
        file: OpenFile,
        *,
        start: int,
        end: int | None,
        columns: Sequence[str],
        filters: Mapping[str, object],
        batch_size: int,
        max_pending_count: int,
    ) -> Scan:
        """Opens the byte range from `start` to `end`, which is `None` for the file's last range."""
        message = {
            "start": start,
            "end": 2**63 - 1 if end is None else end,
            "columns": columns,
            "filters": filters,
            "batchSize": batch_size,
            "maxPendingCount": max_pending_count,
        }
        return Scan(self._handle.open_scan(file.handle, json.dumps(message)))


def _reject_archive(file_input: Input) -> None:
    """An archive that the format does not recognize could give garbage rows."""
    archive = ARCHIVE_SUFFIX.search(file_input.name)
    if archive and not _native.LIBRARY.recognizes_file(
        file_input.name, file_input.read_at(0, _HEAD_BYTES)
    ):
        raise BadFileError(
            f"it is a {archive[0]} archive. Extract its files, which may be compressed individually"
        )


def _describe_file(file_input: Input) -> str:
    return json.dumps({"path": file_input.path, "name": file_input.name})


def get_table_name(batch: pa.RecordBatch) -> str | None:
    """Returns the table of a batch of `Decoder.open_tables`. A batch without one is empty."""
    name = (batch.schema.metadata or {}).get(_TABLE_NAME_KEY)
    return None if name is None else str(name, "utf-8")


class Scan:
    """The decoder's reader for one byte range."""

    def __init__(self, handle: _native.Scan) -> None:
        self._handle = handle

    def read_batch(self) -> pa.RecordBatch | None:
        """Returns a batch, which may be empty, or `None` at the end of the range."""
        batch = self._handle.next_batch()
        return None if batch is None else pa.record_batch(batch)

    def has_report(self) -> bool:
        """Returns whether corruptions or warnings are pending. Counts accumulate until drained."""
        return self._handle.has_damage_or_warnings()

    def drain_report(self) -> ReportUpdate:
        message = json.loads(self._handle.drain_report())
        counts = dict(zip(get_declarations().counter_names, message["counts"], strict=True))
        corruptions = [
            Corruption(CorruptionKind(each["kind"]), each["offset"], each["length"], each["reason"])
            for each in message["damage"]
        ]
        return ReportUpdate(counts, corruptions, message["warnings"])

    def close(self) -> None:
        self._handle.close()
