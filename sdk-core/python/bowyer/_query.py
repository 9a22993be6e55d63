"""Runs a call of `read`: selects the columns and rows, and returns the batches."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from ._common_options import Mode
from ._plan import ReadPlan
from ._plan_reader import read_files
from ._resolved_options import ResolvedOptions
from ._row_filter import Filters, RowFilter
from ._schemas import infer_schema
from ._storage import DataFile
from ._validation import validate_time_zone

#: Each thread adds buffered batches, and needs the GIL for a part of each batch.
_MAX_THREAD_COUNT = 8


def run_query(
    options: ResolvedOptions,
    files: Sequence[DataFile],
    columns: Sequence[str] | None,
    filters: Filters | None,
    *,
    use_threads: bool,
) -> pa.RecordBatchReader:
    """Validates the query at once. The reader decodes `files` as its batches are requested."""
    table_schema = infer_schema(options, files)
    validate_time_zone(options, table_schema, files)
    schema = table_schema if columns is None else _select_columns(table_schema, columns)
    row_filter = None if filters is None else RowFilter(filters, table_schema)
    if columns is None or _needs_all_columns(options):
        scan_schema = table_schema
    elif row_filter:
        names = dict.fromkeys([*columns, *row_filter.get_column_names()])
        scan_schema = _select_columns(table_schema, list(names))
    else:
        scan_schema = schema
    conjunctions = row_filter.get_conjunctions() if row_filter else ()
    plan = ReadPlan(options, table_schema, scan_schema, conjunctions)
    if row_filter:
        files = row_filter.select_files(options.common, files)
    batches = read_files(plan, files, min(pa.cpu_count(), _MAX_THREAD_COUNT) if use_threads else 1)
    if row_filter:
        batches = row_filter.filter_batches(batches)
    if scan_schema is not schema:
        batches = (batch.select(schema.names) for batch in batches)
    return pa.RecordBatchReader.from_batches(schema, _ErrorRepeatingIterator(batches))


def _select_columns(schema: pa.Schema, columns: Sequence[str]) -> pa.Schema:
    if unknown := [name for name in columns if name not in schema.names]:
        raise ValueError(
            f"Invalid name in columns: '{unknown[0]}'. The columns are {', '.join(schema.names)}."
        )
    return pa.schema([schema.field(name) for name in columns])


def _needs_all_columns(options: ResolvedOptions) -> bool:
    """Returns whether decoding fewer columns could change which rows are corrupt."""
    if options.common.mode is Mode.DROPMALFORMED:
        return options.create_decoder().finds_corruption_per_column()
    return options.common.mode is Mode.PERMISSIVE


class _ErrorRepeatingIterator(Iterator[pa.RecordBatch]):
    """Raises its first error on every later call. A failed generator would report a normal end."""

    def __init__(self, batches: Iterator[pa.RecordBatch]) -> None:
        self._batches = batches
        self._error: BaseException | None = None

    def __next__(self) -> pa.RecordBatch:
        if self._error is not None:
            raise self._error
        try:
            return next(self._batches)
        except StopIteration:
            raise
        except BaseException as error:
            self._error = error
            raise
