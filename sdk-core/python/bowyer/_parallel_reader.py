"""Decodes splits on several threads, with the rows, entries and errors of one pass over each file.

The threads only record what they find. The consumer's thread replays it in order. Where a split
fails, a single pass may fail differently or not at all, so the consumer then decodes the whole file
itself, and omits what it has already delivered.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from ._prefetch import chain_with_prefetch
from ._splits import Split
from ._task_files import EntryKind
from ._task_reader import SplitScanner, TaskReader

#: How much a thread decodes from one partition before the consumer has to take it.
_MAX_CHUNK_BYTES = 32 << 20
#: An upper estimate of an entry's size, and of a batch's size without its buffers.
_EVENT_BYTES = 4 << 10


class _Entry(NamedTuple):
    kind: EntryKind
    fields: Mapping[str, object]


#: The start of a split, its rows, a bad-record entry, a warning, or the error that ended it.
_Event: TypeAlias = Split | pa.RecordBatch | _Entry | str | Exception
_ScannerFactory: TypeAlias = Callable[[Split], SplitScanner[pa.RecordBatch]]


def read_partitions(
    task: TaskReader,
    partitions: Sequence[Sequence[Split]],
    create_scanner: _ScannerFactory,
    thread_count: int,
) -> Iterator[pa.RecordBatch]:
    """`partitions` must cover each file in order, from its first byte to its last."""
    recordings = (_record_splits(task, splits, create_scanner) for splits in partitions)
    replay = None
    for event in chain_with_prefetch(recordings, thread_count, _get_size, _MAX_CHUNK_BYTES):
        if isinstance(event, Split):
            if event.start == 0:
                replay = _FileReplay(task, event, create_scanner)
        elif replay is not None:
            yield from replay.apply_event(event)


class _Recorder:
    """A `TaskOutput` that turns each call into an event."""

    def __init__(self) -> None:
        self._events: deque[_Event] = deque()

    def add_entry(self, kind: EntryKind, entry: Mapping[str, object]) -> None:
        self._events.append(_Entry(kind, entry))

    def log_warning(self, message: str) -> None:
        self._events.append(message)

    def drain_events(self) -> Iterator[_Event]:
        while self._events:
            yield self._events.popleft()


def _record_splits(
    task: TaskReader, splits: Sequence[Split], create_scanner: _ScannerFactory
) -> Iterator[_Event]:
    for split in splits:
        yield split
        recorder = _Recorder()
        try:
            is_partial = split.length < split.file.length
            scanner = create_scanner(split)
            for batch in task.read_split(split, scanner, recorder, raises_bad_file=is_partial):
                yield from recorder.drain_events()
                if batch is not None:
                    yield batch
            yield from recorder.drain_events()
        except Exception as error:
            yield from recorder.drain_events()
            yield error


def _get_size(event: _Event) -> int:
    buffer_bytes = event.get_total_buffer_size() if isinstance(event, pa.RecordBatch) else 0
    return _EVENT_BYTES + buffer_bytes


class _FileReplay:
    """Delivers the events of one file's splits."""

    def __init__(
        self, task: TaskReader, first_split: Split, create_scanner: _ScannerFactory
    ) -> None:
        self._task = task
        self._first_split = first_split
        self._create_scanner = create_scanner
        self._row_count = 0
        self._entry_count = 0
        self._is_complete = False

    def apply_event(self, event: _Event) -> Iterator[pa.RecordBatch]:
        if self._is_complete:
            return
        if isinstance(event, pa.RecordBatch):
            self._row_count += event.num_rows
            yield event
        elif isinstance(event, _Entry):
            self._entry_count += 1
            self._task.add_entry(*event)
        elif isinstance(event, str):
            self._task.log_warning(event)
        elif isinstance(event, Exception):
            file = self._first_split.file
            if self._first_split.length == file.length:
                raise event
            yield from self._read_remainder(Split(file, 0, file.length))
            self._is_complete = True

    def _read_remainder(self, whole_file: Split) -> Iterator[pa.RecordBatch]:
        skipped_row_count, skipped_entry_count = self._row_count, self._entry_count
        self._first_split = whole_file
        for event in _record_splits(self._task, [whole_file], self._create_scanner):
            if isinstance(event, _Entry) and skipped_entry_count:
                skipped_entry_count -= 1
            elif isinstance(event, pa.RecordBatch) and skipped_row_count:
                if skipped_row_count < event.num_rows:
                    yield event.slice(skipped_row_count)
                skipped_row_count = max(0, skipped_row_count - event.num_rows)
            else:
                yield from self.apply_event(event)
