"""Applies the mode to the corrupt data of one split, and counts it."""

import base64
import logging
from collections import deque
from collections.abc import Iterable

from ._common_options import CommonOptions, Mode
from ._decoder import Corruption, CorruptionKind
from ._errors import create_bad_file_error, create_bad_record_error
from ._input import open_input
from ._storage import DataFile
from ._task_files import EntryKind, TaskOutput, format_entry

_LOG = logging.getLogger(__package__)
#: The maximum number of a record's bytes in an entry.
_MAX_SAMPLE_BYTES = 1024


class BadRecordHandler:
    """Queues corrupt data, so that it is handled in order with the rows."""

    def __init__(self, file: DataFile, options: CommonOptions, output: TaskOutput) -> None:
        self.counts = {"bad_records": 0, "bad_files": 0, "skipped_bytes": 0}
        #: How many reports may wait for the end of a batch. 1 keeps their order among the rows.
        self.max_pending_count = 1024 if options.mode is Mode.DROPMALFORMED else 1
        self._file = file
        self._options = options
        self._output = output
        self._pending: deque[Corruption] = deque()
        # Separate from the decoder's input, so that neither makes the other seek backward.
        self._sample_input = open_input(file)

    def add_pending(self, corruptions: Iterable[Corruption]) -> None:
        self._pending.extend(corruptions)

    def process_pending(self) -> str | None:
        """Handles the queue up to the first `PERMISSIVE` row, and returns that row's entry.

        Raises `DamagedInputError` in mode `FAILFAST`.
        """
        while self._pending:
            corruption = self._pending.popleft()
            is_file = corruption.kind is CorruptionKind.BAD_FILE
            if is_file:
                corruption = corruption._replace(offset=0, length=self._file.length)
            path, (kind, offset, length, reason) = self._file.path, corruption
            self.counts["skipped_bytes"] += length
            if kind is CorruptionKind.HARMLESS:
                _LOG.warning("%s at offset %d: %s.", path, offset, reason)
            else:
                self.counts["bad_files" if is_file else "bad_records"] += 1
                if self._options.mode is Mode.PERMISSIVE:
                    return format_entry(self._create_entry(corruption))
                if self._options.mode is Mode.FAILFAST and is_file:
                    raise create_bad_file_error(path, reason)
                if self._options.mode is Mode.FAILFAST:
                    raise create_bad_record_error(path, offset, length, reason)
            if self._options.bad_records_path:
                entry_kind = EntryKind.BAD_FILES if is_file else EntryKind.BAD_RECORDS
                self._output.add_entry(entry_kind, self._create_entry(corruption))
        return None

    def close(self) -> None:
        self._sample_input.close()

    def _create_entry(self, corruption: Corruption) -> dict[str, object]:
        kind, offset, length, reason = corruption
        entry: dict[str, object] = {"path": self._file.path}
        if kind is not CorruptionKind.BAD_FILE:
            sample = self._sample_input.read_at(offset, min(length, _MAX_SAMPLE_BYTES))
            entry["record"] = base64.b64encode(sample).decode()
        return entry | {"reason": reason, "offset": offset, "length": length}
