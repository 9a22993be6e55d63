"""The read loop over one split."""

from collections.abc import Callable

import pyarrow as pa

from ._bad_records import BadRecordHandler
from ._common_options import CommonOptions, Mode
from ._decoder import (
    BadFileError,
    Corruption,
    CorruptionKind,
    MissingTableError,
    Scan,
    get_declarations,
)
from ._input import Input, open_input
from ._splits import Split
from ._task_files import TaskOutput


class SplitReader:
    """Runs the decoder over a split, and keeps corrupt data in order with the rows."""

    def __init__(
        self,
        options: CommonOptions,
        split: Split,
        open_scan: Callable[[Input, int], Scan],
        output: TaskOutput,
        *,
        raises_bad_file: bool,
    ) -> None:
        """`open_scan` receives the file's content and the maximum number of pending reports.

        If `raises_bad_file`, the decoder's `BadFileError` is raised in every mode.
        """
        split.file.check_unchanged()
        self._mode = options.mode
        self._open_scan = open_scan
        self._split = split
        self._output = output
        self._raises_bad_file = raises_bad_file
        self._input = open_input(split.file)
        self._handler = BadRecordHandler(split.file, options, output)
        self._counts = dict.fromkeys(get_declarations().counter_names, 0)
        self._scan: Scan | None = None
        self._finished = False

    def read_chunk(self) -> pa.RecordBatch | str | None:
        """Returns a batch, which may be empty, a `PERMISSIVE` row's entry, or `None` at the end."""
        while True:
            if (entry := self._handler.process_pending()) is not None:
                return entry
            if self._finished:
                return None
            if (batch := self._decode_batch()) is not None:
                if self._mode is Mode.DROPMALFORMED:
                    # The pending reports belong to this batch, and a limit may request no other.
                    self._handler.process_pending()
                return batch

    def collect_metrics(self) -> dict[str, object]:
        """Returns the entry for `metricsPath`. It is partial if the query stopped early."""
        self._drain_report()
        split = self._split
        location = {"path": split.file.path, "start": split.start, "length": split.length}
        return {**location, "partial": not self._finished, **self._counts, **self._handler.counts}

    def close(self) -> None:
        try:
            if self._scan is not None:
                self._scan.close()
        finally:
            self._input.close()
            self._handler.close()

    def _decode_batch(self) -> pa.RecordBatch | None:
        batch, failure_reason = None, None
        try:
            if self._scan is None and self._input.read_at(0, 1):
                self._scan = self._open_scan(self._input, self._handler.max_pending_count)
            if self._scan is not None:
                batch = self._scan.read_batch()
        except BadFileError as error:
            if self._raises_bad_file:
                raise
            failure_reason = str(error)
        except MissingTableError:
            pass
        finally:
            self._input.check_storage()
        if self._scan is not None and self._scan.has_report():
            self._drain_report()
        if batch is None:
            self._finished = True
            if failure_reason is None:
                self._report_truncation()
            else:
                self._report_failure(failure_reason)
        return batch

    def _drain_report(self) -> None:
        if self._scan is None:
            return
        report = self._scan.drain_report()
        for name, count in report.counts.items():
            self._counts[name] += count
        self._handler.add_pending(report.corruptions)
        for message in report.warnings:
            self._output.log_warning(message)

    def _report_failure(self, reason: str) -> None:
        """A failure to open a file occurs in all its splits, so only the first one records it."""
        if self._scan is not None:
            self._report_bad_record(self._split.start, self._split.length, reason)
        elif self._split.start == 0 or self._mode is Mode.FAILFAST:
            self._report_bad_file(self._input.truncation_reason or reason)

    def _report_truncation(self) -> None:
        if (reason := self._input.truncation_reason) is None:
            return
        if (length := self._input.get_length()) == 0:
            self._report_bad_file(reason)
        else:
            caveat = "Unless the file is only truncated, its earlier rows may be wrong too"
            self._report_bad_record(length, 0, f"the rest of the file is lost: {reason}. {caveat}")

    def _report_bad_record(self, offset: int, length: int, reason: str) -> None:
        self._handler.add_pending([Corruption(CorruptionKind.BAD_RECORD, offset, length, reason)])

    def _report_bad_file(self, reason: str) -> None:
        self._handler.add_pending([Corruption(CorruptionKind.BAD_FILE, 0, 0, reason)])
