"""The files that one task writes under `badRecordsPath` and `metricsPath`."""

import io
import json
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import IO, Protocol

from ._execution import ScanExecution
from ._resolved_options import ResolvedOptions
from ._splits import Split
from ._storage import delete_file, get_file_info, list_directory, publish_file, read_head

_MAX_MEMORY_BYTES = 1 << 20


class EntryKind(Enum):
    """The value of a bad-record kind is the name of its directory."""

    BAD_RECORDS = "bad_records"
    BAD_FILES = "bad_files"
    METRICS = "metrics"


class TaskOutput(Protocol):
    """Receives what a split produces besides its rows."""

    def add_entry(self, kind: EntryKind, entry: Mapping[str, object]) -> None: ...

    def log_warning(self, message: str) -> None: ...


def format_entry(entry: Mapping[str, object]) -> str:
    """Returns one line of JSON, formatted as the jar formats it."""
    return json.dumps(entry, ensure_ascii=False, separators=(",", ":"))


class TaskFiles:
    """Buffers JSON lines until the task has succeeded."""

    def __init__(
        self, options: ResolvedOptions, splits: Sequence[Split], execution: ScanExecution
    ) -> None:
        self._options = options
        self._splits = splits
        self._execution = execution
        self._buffers: dict[EntryKind, IO[bytes]] = defaultdict(
            lambda: tempfile.SpooledTemporaryFile(_MAX_MEMORY_BYTES)  # noqa: SIM115
        )

    def add_entry(self, kind: EntryKind, entry: Mapping[str, object]) -> None:
        if kind is EntryKind.METRICS and self._execution.batch_id is not None:
            entry = {**entry, "batch_id": self._execution.batch_id}
        self._buffers[kind].write(f"{format_entry(entry)}\n".encode())

    def publish(self, *, stopped_early: bool) -> None:
        """Writes the files. All attempts of a task use the same names, so one copy remains."""
        for kind, buffer in self._buffers.items():
            directory = self._get_directory(kind)
            stale_paths = self._list_stale_files(directory)
            # A partial replay must not replace the complete entries of the earlier run.
            if stale_paths and stopped_early:
                continue
            task_id = _compute_digest(__package__, self._options.values, self._splits)
            publish_file(buffer, f"{self._get_run_prefix(directory)}{task_id}.json")
            for path in stale_paths:
                delete_file(path)

    def close(self) -> None:
        for buffer in self._buffers.values():
            buffer.close()

    def _list_stale_files(self, directory: str) -> list[str]:
        """Returns what earlier runs wrote for this micro-batch, possibly from different tasks."""
        if not self._execution.may_be_replay:
            return []
        batch_prefix = f"{directory}/part-{self._execution.id}-"
        run_prefix = self._get_run_prefix(directory)
        paths = (path for path in list_directory(directory) if path.startswith(batch_prefix))
        return [path for path in paths if not path.startswith(run_prefix)]

    def _get_run_prefix(self, directory: str) -> str:
        prefix = f"{directory}/part-{self._execution.id}-"
        if self._execution.batch_id is None:
            return prefix
        return f"{prefix}{_compute_digest(self._execution.run_id)}-"

    def _get_directory(self, kind: EntryKind) -> str:
        if kind is EntryKind.METRICS:
            return f"{self._options.common.metrics_path}"
        return f"{self._options.common.bad_records_path}/{self._get_timestamp()}/{kind.value}"

    def _get_timestamp(self) -> str:
        """A marker file keeps a replayed micro-batch in the directory of its first execution."""
        execution = self._execution
        if execution.batch_id is None:
            return execution.timestamp
        marker_path = f"{self._options.common.bad_records_path}/.micro-batches/.{execution.id}"
        if not get_file_info(marker_path).is_file:
            publish_file(io.BytesIO(execution.timestamp.encode()), marker_path)
        return read_head(marker_path, 64).decode().strip()


def _compute_digest(*values: object) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_OID, repr(values))
