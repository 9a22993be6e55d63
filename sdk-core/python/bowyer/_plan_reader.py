"""Reads the selected columns of one table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pyarrow as pa

from ._casts import build_batch
from ._decoder import Decoder, Scan
from ._execution import ScanExecution
from ._file_columns import get_file_values, validate_file_columns
from ._filters import fold_predicates
from ._input import Input
from ._parallel_reader import read_partitions
from ._plan import ReadPlan
from ._splits import Split, plan_partitions
from ._storage import DataFile
from ._task_reader import TaskReader

#: The stored size of a thread's unit of work. Its rows wait in memory for the earlier units.
_THREAD_PARTITION_BYTES = 4 << 20
#: The default `batchSize` for more input than that. Each batch costs a fixed time with the GIL.
_LARGE_BATCH_SIZE = 1 << 16


def read_batches(
    plan: ReadPlan, splits: Sequence[Split], execution: ScanExecution
) -> Iterator[pa.RecordBatch]:
    """Returns non-empty batches with the plan's schema."""
    return TaskReader(plan.options, splits, execution).read_splits(partial(_PlanScanner, plan))


def read_files(
    plan: ReadPlan, files: Sequence[DataFile], thread_count: int
) -> Iterator[pa.RecordBatch]:
    """Returns the batches of `files` in order. The result does not depend on `thread_count`."""
    is_large = sum(file.length for file in files) > _THREAD_PARTITION_BYTES
    if is_large and "batchSize" not in plan.options.values:
        common = replace(plan.options.common, batch_size=_LARGE_BATCH_SIZE)
        plan = replace(plan, options=replace(plan.options, common=common))
    whole_files, execution = [Split(file, 0, file.length) for file in files], ScanExecution.start()
    # The metrics have an entry for each split, and some counters depend on the splits.
    if thread_count > 1 and not plan.options.common.metrics_path:
        partitions = plan_partitions(files, plan.options, _THREAD_PARTITION_BYTES)
        if len(partitions) > 1:
            task = TaskReader(plan.options, whole_files, execution)
            create_scanner = partial(_PlanScanner, plan)
            return task.publish_after(
                read_partitions(task, partitions, create_scanner, thread_count)
            )
    return read_batches(plan, whole_files, execution)


class _PlanScanner:
    def __init__(self, plan: ReadPlan, split: Split) -> None:
        self._plan = plan
        self._common = plan.options.common
        self._split = split
        self._constants = get_file_values(self._common, split.file, plan.schema)
        #: The table's names for the columns of each decoded batch, in order.
        self._decoded_names: list[str] = []

    def open_scan(self, decoder: Decoder, file_input: Input, max_pending_count: int) -> Scan:
        file, start, length = self._split.file, self._split.start, self._split.length
        open_file = decoder.open_file(file_input)
        validate_file_columns(self._common, file, open_file.schema.names)
        matches = self._plan.match_columns(file, open_file.schema)
        self._decoded_names = list(matches)
        return decoder.open_scan(
            open_file,
            start=start,
            # The last range is unbounded, because the file may be compressed.
            end=start + length if start + length < file.length else None,
            columns=[field.name for field in matches.values()],
            filters=fold_predicates(self._plan.conjunctions, matches),
            batch_size=self._common.batch_size,
            max_pending_count=max_pending_count,
        )

    def convert_batch(self, batch: pa.RecordBatch) -> pa.RecordBatch | None:
        if batch.num_rows == 0:
            return None
        if batch.schema == self._plan.schema:
            return batch
        arrays = dict(zip(self._decoded_names, batch.columns, strict=True))
        return build_batch(self._plan.schema, arrays, self._constants, batch.num_rows)

    def convert_entry(self, entry: str) -> pa.RecordBatch:
        arrays = {self._common.corrupt_record_column: pa.array([entry])}
        return build_batch(self._plan.schema, arrays, self._constants, 1)
