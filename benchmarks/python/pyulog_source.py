"""A Python data source that reads one topic of each log with pyulog and yields Arrow batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType
from pyulog import ULog

CORE_COUNT = 2
# Spark has no unsigned types.
SPARK_TYPES = {
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
}


@dataclass
class FileGroup(InputPartition):
    paths: list[str]


def list_logs(directory: str) -> list[str]:
    return sorted(str(path) for path in Path(directory).glob("*.ulg"))


def convert_instance(instance: ULog.Data) -> pa.RecordBatch:
    """Converts a topic without nested messages, and joins `q[0]`, `q[1]`, ... into arrays."""
    row_count = len(instance.data["timestamp"])
    columns = {}
    for name, group in groupby(instance.data, lambda field: field.split("[")[0]):
        fields = list(group)
        values = pa.array(np.stack([instance.data[field] for field in fields], axis=1).ravel())
        values = values.cast(SPARK_TYPES.get(values.type, values.type))
        if fields != [name]:
            offsets = np.arange(row_count + 1, dtype="i4") * len(fields)
            values = pa.ListArray.from_arrays(offsets, values)
        columns[name] = values
    columns["multi_id"] = pa.array(np.full(row_count, instance.multi_id, "i2"))
    return pa.record_batch(columns)


def read_log(path: str, topic: str) -> Iterator[pa.RecordBatch]:
    # With the filter, pyulog skips the messages of other topics.
    return map(convert_instance, ULog(path, [topic]).data_list)


class PyulogSource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "pyulog"

    def schema(self) -> StructType:
        batches = read_log(list_logs(self.options["path"])[0], self.options["table"])
        return from_arrow_schema(next(batches).schema)

    def reader(self, schema: StructType) -> DataSourceReader:
        return PyulogReader(self.options["path"], self.options["table"])


class PyulogReader(DataSourceReader):
    def __init__(self, directory: str, topic: str) -> None:
        self.directory = directory
        self.topic = topic

    def partitions(self) -> Sequence[InputPartition]:
        """Returns one task for each core, because the logs have equal sizes."""
        paths = list_logs(self.directory)
        return [FileGroup(paths[index::CORE_COUNT]) for index in range(CORE_COUNT)]

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        assert isinstance(partition, FileGroup)
        for path in partition.paths:
            yield from read_log(path, self.topic)


def register(spark: SparkSession) -> None:
    spark.dataSource.register(PyulogSource)
