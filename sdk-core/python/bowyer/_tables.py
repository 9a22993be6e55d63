"""Reads every table of a `SequentialFormat` in one pass over each file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from ._casts import build_batch
from ._common_options import CommonOptions, Mode
from ._decoder import Decoder, Scan, get_table_name
from ._evolution import match_fields
from ._execution import ScanExecution
from ._file_columns import get_file_values, infer_file_fields, validate_file_columns
from ._input import Input
from ._resolved_options import ResolvedOptions
from ._schemas import merge_file_schemas
from ._splits import Split
from ._storage import DataFile
from ._task_reader import TaskReader


class _TableBatch(NamedTuple):
    table_name: str
    file: DataFile
    batch: pa.RecordBatch


def read_all_tables(options: ResolvedOptions, files: Sequence[DataFile]) -> dict[str, pa.Table]:
    """Returns the tables in order of first appearance, each with the union of its schemas."""
    common = options.common
    file_fields = infer_file_fields(common, files)
    splits = [Split(file, 0, file.length) for file in files]
    reader = TaskReader(options, splits, ScanExecution.start())
    batches: dict[str, list[_TableBatch]] = defaultdict(list)
    for each in reader.read_splits(lambda split: _TablesScanner(common, split.file)):
        batches[each.table_name].append(each)
    # Popping frees a table's decoded batches before the next table is widened.
    return {name: _build_table(batches.pop(name), common, file_fields) for name in list(batches)}


class _TablesScanner:
    """A corrupt record belongs to no table, so `PERMISSIVE` rows form a table of their own."""

    def __init__(self, common: CommonOptions, file: DataFile) -> None:
        self._common = common
        self._file = file

    def open_scan(self, decoder: Decoder, file_input: Input, max_pending_count: int) -> Scan:
        return decoder.open_tables(file_input, self._common.batch_size, max_pending_count)

    def convert_batch(self, batch: pa.RecordBatch) -> _TableBatch | None:
        if (name := get_table_name(batch)) is None:
            return None
        if self._common.mode is Mode.PERMISSIVE and name == self._common.corrupt_record_column:
            raise ValueError(
                f"Option columnNameOfCorruptRecord is '{name}', which is a table of"
                f" {self._file.path}. Choose another name."
            )
        return _TableBatch(name, self._file, batch)

    def convert_entry(self, entry: str) -> _TableBatch:
        name = self._common.corrupt_record_column
        return _TableBatch(name, self._file, pa.record_batch({name: [entry]}))


def _build_table(
    batches: list[_TableBatch], common: CommonOptions, file_fields: list[pa.Field]
) -> pa.Table:
    schemas = ((each.file, each.batch.schema) for each in batches)
    decoded_schema = merge_file_schemas(schemas, f"table {batches[0].table_name}")
    schema = pa.schema([*decoded_schema, *file_fields])
    return pa.Table.from_batches(_convert_batches(batches, common, schema), schema)


def _convert_batches(
    batches: list[_TableBatch], common: CommonOptions, schema: pa.Schema
) -> Iterator[pa.RecordBatch]:
    for (file, file_schema), group in groupby(batches, lambda each: (each.file, each.batch.schema)):
        validate_file_columns(common, file, file_schema.names)
        constants = get_file_values(common, file, schema)
        indices = match_fields(list(schema), list(file_schema), use_ids=True)
        for batch in (each.batch for each in group if each.batch.num_rows):
            if file_schema == schema:
                yield batch
                continue
            pairs = zip(schema.names, indices, strict=True)
            arrays = {name: batch.column(index) for name, index in pairs if index is not None}
            yield build_batch(schema, arrays, constants, batch.num_rows)
