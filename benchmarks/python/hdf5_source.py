"""A Python data source that reads a group's datasets with h5py and yields Arrow batches."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import h5py
import hdf5plugin  # noqa: F401  (registers the filters)
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

BATCH_ROWS = 1 << 16
SPLIT_BYTES = 128 << 20
CORE_COUNT = 2


@dataclass
class RowRange(InputPartition):
    start: int
    end: int
    step: int


def split_rows(path: str, row_count: int, step: int) -> list[RowRange]:
    """Returns equal row ranges that are aligned to `step`, enough to load all cores evenly."""
    task_count = CORE_COUNT * math.ceil(os.path.getsize(path) / SPLIT_BYTES / CORE_COUNT)
    rows_per_task = math.ceil(row_count / task_count / step) * step
    return [
        RowRange(start, min(start + rows_per_task, row_count), step)
        for start in range(0, row_count, rows_per_task)
    ]


def open_file(path: str) -> h5py.File:
    # Each chunk is read once and in full, so the chunk cache would only add a copy.
    return h5py.File(path, "r", rdcc_nbytes=0)


def to_arrow(data: NDArray[Any]) -> pa.Array:
    if data.ndim > 1:
        offsets = np.arange(len(data) + 1, dtype="i4") * data.shape[1]
        return pa.ListArray.from_arrays(offsets, to_arrow(data.reshape(-1, *data.shape[2:])))
    array = pa.array(np.ascontiguousarray(data))
    return array.view(pa.string()) if data.dtype.kind == "S" else array


def read_batch(datasets: dict[str, h5py.Dataset], start: int, end: int) -> pa.RecordBatch:
    columns: dict[str, NDArray[Any]] = {}
    for name, dataset in datasets.items():
        data = dataset[start:end]
        columns |= {member: data[member] for member in data.dtype.names or ()} or {name: data}
    return pa.record_batch({name: to_arrow(data) for name, data in columns.items()})


class H5pySource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "h5py"

    def schema(self) -> StructType:
        with open_file(self.options["path"]) as file:
            return from_arrow_schema(read_batch(dict(file[self.options["group"]]), 0, 1).schema)

    def reader(self, schema: StructType) -> DataSourceReader:
        return H5pyReader(self.options["path"], self.options["group"])


class H5pyReader(DataSourceReader):
    def __init__(self, path: str, group: str) -> None:
        self.path = path
        self.group = group

    def partitions(self) -> Sequence[InputPartition]:
        with open_file(self.path) as file:
            datasets = list(file[self.group].values())
            row_count = len(datasets[0])
            chunk_rows = math.lcm(*(dataset.chunks[0] for dataset in datasets if dataset.chunks))
        return split_rows(self.path, row_count, math.ceil(BATCH_ROWS / chunk_rows) * chunk_rows)

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        assert isinstance(partition, RowRange)
        with open_file(self.path) as file:
            datasets = dict(file[self.group])
            for start in range(partition.start, partition.end, partition.step):
                yield read_batch(datasets, start, min(start + partition.step, partition.end))


def register(spark: SparkSession) -> None:
    spark.dataSource.register(H5pySource)
