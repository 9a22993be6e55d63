"""The PySpark data source. No other module imports PySpark."""

from __future__ import annotations

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql.datasource import (
    DataSource,
    DataSourceReader,
    DataSourceStreamReader,
    InputPartition,
)
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema
from pyspark.sql.types import StructField, StructType

from ._evolution import FIELD_ID_KEY
from ._execution import ScanExecution
from ._listing import list_files
from ._offsets import Offset, decode_offset, encode_offset
from ._partition_columns import validate_partition_layout
from ._plan import ReadPlan
from ._plan_reader import read_batches
from ._resolved_options import ResolvedOptions, read_side_files
from ._schemas import infer_schema
from ._spark_filters import convert_filter
from ._splits import Split, plan_partitions
from ._storage import DataFile
from ._validation import validate_files, validate_given_schema, validate_time_zone

if TYPE_CHECKING:
    from pyspark.sql.datasource import Filter


def create_source_class(format_name: str) -> type[DataSource]:
    class NamedSource(_Source):
        @classmethod
        def name(cls) -> str:
            return format_name

    return NamedSource


class _Source(DataSource):
    def __init__(self, options: dict[str, str]) -> None:
        super().__init__({})
        paths = json.loads(options.get("paths", "[]"))
        paths += [options["path"]] if "path" in options else []
        self._resolved = ResolvedOptions.resolve(paths, dict(options), strict=False)
        #: It stays `None` if the user gives a schema, because Spark then does not call `schema`.
        self._partition_names: list[str] | None = None

    def schema(self) -> StructType:
        def convert_field(field: pa.Field) -> StructField:
            metadata = {k.decode(): v.decode() for k, v in (field.metadata or {}).items()}
            data_type = from_arrow_type(field.type, prefer_timestamp_ntz=True)
            return StructField(field.name, data_type, True, metadata)

        files = self._list_files()
        schema = infer_schema(self._resolved, files)
        validate_time_zone(self._resolved, schema, files)
        self._partition_names = list(files[0].partition) if files else []
        return StructType([convert_field(field) for field in schema])

    def reader(self, schema: StructType) -> DataSourceReader:
        reader_class = _PushdownReader if self._resolved.common.filter_pushdown else _BatchReader
        return reader_class(self._create_plan(schema), self._partition_names)

    def streamReader(self, schema: StructType) -> DataSourceStreamReader:
        return _StreamReader(self._create_plan(schema), self._partition_names)

    def _create_plan(self, schema: StructType) -> ReadPlan:
        # PySpark 4.2 and later require `timezone`. Earlier versions lack it and use UTC.
        has_timezone = "timezone" in inspect.signature(to_arrow_schema).parameters
        arguments: dict[str, Any] = {"timezone": "UTC"} if has_timezone else {}
        fields = zip(to_arrow_schema(schema, **arguments), schema, strict=True)
        table_schema = pa.schema([_copy_field_id(*pair) for pair in fields])
        plan = ReadPlan(self._resolved, table_schema, table_schema)
        if self._partition_names is None:
            validate_given_schema(plan, self._list_files)
        return plan

    def _list_files(self) -> list[DataFile]:
        # The source may be a stream, whose glob need not match a file yet.
        return list_files(self._resolved.paths, self._resolved.common, allow_unmatched_glob=True)


def _copy_field_id(field: pa.Field, spark_field: StructField) -> pa.Field:
    if (field_id := spark_field.metadata.get(FIELD_ID_KEY.decode())) is None:
        return field
    return field.with_metadata({**(field.metadata or {}), FIELD_ID_KEY: str(field_id)})


@dataclass
class _Partition(InputPartition):
    splits: list[Split]
    execution: ScanExecution
    #: The side files that changed between `load` and the start of a stream.
    changed_side_files: dict[str, bytes]


class _BaseReader:
    """Plans and reads partitions, for batch queries and streams."""

    def __init__(self, plan: ReadPlan, inferred_partition_names: list[str] | None) -> None:
        self._plan = plan
        self._inferred_partition_names = inferred_partition_names

    def read(self, partition: InputPartition | None) -> Iterator[pa.RecordBatch]:
        # For an input without files, Spark runs one task without a partition.
        if isinstance(partition, _Partition):
            plan = self._update_side_files(partition.changed_side_files)
            execution = _identify_execution(partition.execution)
            yield from read_batches(plan, partition.splits, execution)

    def _create_partitions(
        self,
        files: Sequence[DataFile],
        execution: ScanExecution,
        changed_side_files: dict[str, bytes],
    ) -> list[InputPartition]:
        plan = self._update_side_files(changed_side_files)
        self._validate_files(plan, files)
        partitions = plan_partitions(files, plan.options)
        return [_Partition(splits, execution, changed_side_files) for splits in partitions]

    def _validate_files(self, plan: ReadPlan, files: Sequence[DataFile]) -> None:
        validate_files(plan, files)
        if self._inferred_partition_names is not None:
            validate_partition_layout(files, self._inferred_partition_names)

    def _update_side_files(self, changed_side_files: dict[str, bytes]) -> ReadPlan:
        side_files = self._plan.options.side_files | changed_side_files
        return replace(self._plan, options=replace(self._plan.options, side_files=side_files))


def _identify_execution(planned: ScanExecution) -> ScanExecution:
    """Spark plans a DataFrame once for all its queries, and a micro-batch again after a restart."""
    context = TaskContext.get()
    assert context is not None
    query_id = context.getLocalProperty("sql.streaming.queryId")
    batch_id = context.getLocalProperty("streaming.sql.batchId")
    if query_id and batch_id:
        # Spark sets the job group of a stream to its run ID.
        run_id = context.getLocalProperty("spark.jobGroup.id") or ""
        return replace(planned, id=f"{query_id}-{batch_id}", batch_id=int(batch_id), run_id=run_id)
    execution_id = context.getLocalProperty("spark.sql.execution.id") or f"s{context.stageId()}"
    return ScanExecution(planned.timestamp, f"{planned.id}-{execution_id}")


class _BatchReader(_BaseReader, DataSourceReader):
    def partitions(self) -> list[InputPartition]:
        files = list_files(self._plan.options.paths, self._plan.options.common)
        return self._create_partitions(files, ScanExecution.start(), {})


class _PushdownReader(_BatchReader):
    """Spark reuses the last filtered reader of a DataFrame for its other scans, which then lose
    rows. A source cannot detect that, so this reader requires `filterPushdown=true`.
    """

    def pushFilters(self, filters: list[Filter]) -> Iterable[Filter]:
        predicates = [predicate for each in filters if (predicate := convert_filter(each))]
        self._plan = replace(self._plan, conjunctions=[predicates])
        # A decoder may return rows that a filter excludes, so Spark evaluates all filters again.
        return filters


class _StreamReader(_BaseReader, DataSourceStreamReader):
    """An offset lists every file seen, so that a late file with an old timestamp is read too.

    Each start of a query has one instance that computes its offsets and partitions.
    """

    def __init__(self, plan: ReadPlan, inferred_partition_names: list[str] | None) -> None:
        super().__init__(plan, inferred_partition_names)
        self._seen_files: dict[str, DataFile] = {}
        self._first_start_offset: Offset | None = None

    @cached_property
    def _changed_side_files(self) -> dict[str, bytes]:
        """Reads the side files once for each start, because a DataFrame may be started again."""
        loaded = self._plan.options.side_files
        current = read_side_files(self._plan.options.values)
        return {name: content for name, content in current.items() if content != loaded[name]}

    def initialOffset(self) -> Offset:
        return encode_offset({})

    # PySpark 4.0 and 4.1 pass no read limit, and later versions accept this signature too.
    def latestOffset(self) -> Offset:  # type: ignore[override]
        plan = self._update_side_files(self._changed_side_files)
        files = list_files(plan.options.paths, plan.options.common, allow_unmatched_glob=True)
        if new_files := [file for file in files if file.path not in self._seen_files]:
            # An invalid file must fail the query before it enters the checkpoint.
            self._validate_files(plan, new_files)
            self._seen_files |= {file.path: file for file in new_files}
        return encode_offset(self._seen_files)

    def partitions(self, start: Offset, end: Offset) -> list[InputPartition]:
        start_files, end_files = decode_offset(start), decode_offset(end)
        # A restarted reader may learn only here of files that were read and then deleted. They are
        # kept with length 0, so that they are not read when they enter the next offset.
        deleted_paths = start_files.keys() - end_files.keys()
        self._seen_files |= end_files
        self._seen_files |= {path: replace(start_files[path], length=0) for path in deleted_paths}
        files = [end_files[path] for path in sorted(end_files.keys() - start_files.keys())]
        files = [file for file in files if file.length]
        # Only the first micro-batch of a run can be a replay. Spark may plan an empty one earlier.
        if files and self._first_start_offset is None:
            self._first_start_offset = start
        execution = ScanExecution.start(may_be_replay=start == self._first_start_offset)
        return self._create_partitions(files, execution, self._changed_side_files)
