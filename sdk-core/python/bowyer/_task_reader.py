"""Reads the splits of one task, with or without Spark."""

import logging
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Protocol, TypeVar

import pyarrow as pa

from ._decoder import Decoder, Scan
from ._execution import ScanExecution
from ._input import Input
from ._resolved_options import ResolvedOptions
from ._split_reader import SplitReader
from ._splits import Split
from ._task_files import EntryKind, TaskFiles, TaskOutput

_LOG = logging.getLogger(__package__)
_T_co = TypeVar("_T_co", covariant=True)


class SplitScanner(Protocol[_T_co]):
    """Decides what is decoded from one split, and converts it to the task's results."""

    def open_scan(self, decoder: Decoder, file_input: Input, max_pending_count: int) -> Scan: ...

    def convert_batch(self, batch: pa.RecordBatch) -> _T_co | None:
        """Returns `None` to skip `batch`, which may be empty."""

    def convert_entry(self, entry: str) -> _T_co:
        """Converts the entry of a `PERMISSIVE` row."""


class TaskReader:
    """Reads splits in order, and publishes the task's files on success."""

    def __init__(
        self, options: ResolvedOptions, splits: Sequence[Split], execution: ScanExecution
    ) -> None:
        self._common = options.common
        self._splits = splits
        self._decoder = options.create_decoder()
        self._files = TaskFiles(options, splits, execution)
        self._logged_warnings: set[str] = set()

    def read_splits(
        self, create_scanner: Callable[[Split], SplitScanner[_T_co]]
    ) -> Iterator[_T_co]:
        def read_results() -> Iterator[_T_co]:
            for split in self._splits:
                with closing(self.read_split(split, create_scanner(split), self)) as results:
                    yield from (result for result in results if result is not None)

        return self.publish_after(read_results())

    def publish_after(self, results: Iterator[_T_co]) -> Iterator[_T_co]:
        """Yields `results`, and publishes the task's files unless they raise an error."""
        with closing(self._files):
            try:
                yield from results
            except GeneratorExit:
                self._files.publish(stopped_early=True)
                raise
            self._files.publish(stopped_early=False)

    def read_split(
        self,
        split: Split,
        scanner: SplitScanner[_T_co],
        output: TaskOutput,
        *,
        raises_bad_file: bool = False,
    ) -> Generator[_T_co | None, None, None]:
        """Yields what `scanner` returns. Threads may share this reader, each with its `output`."""
        open_scan = partial(scanner.open_scan, self._decoder)
        reader = SplitReader(
            self._common, split, open_scan, output, raises_bad_file=raises_bad_file
        )
        with closing(reader):
            try:
                while (chunk := reader.read_chunk()) is not None:
                    if isinstance(chunk, str):
                        yield scanner.convert_entry(chunk)
                    else:
                        yield scanner.convert_batch(chunk)
            except GeneratorExit:
                self._record_metrics(reader, output)
                raise
            self._record_metrics(reader, output)

    def add_entry(self, kind: EntryKind, entry: Mapping[str, object]) -> None:
        self._files.add_entry(kind, entry)

    def log_warning(self, message: str) -> None:
        if message not in self._logged_warnings:
            self._logged_warnings.add(message)
            _LOG.warning("%s", message)

    def _record_metrics(self, reader: SplitReader, output: TaskOutput) -> None:
        if self._common.metrics_path:
            output.add_entry(EntryKind.METRICS, reader.collect_metrics())
