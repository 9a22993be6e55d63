"""The upper bound on a Python data source's throughput: it repeats one prebuilt batch."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType


def _load_batch(directory: Path) -> pa.RecordBatch:
    batch = pa.ipc.open_stream((directory / "batch.arrows").read_bytes()).read_next_batch()
    # Spark does not accept dictionary-encoded columns from Python.
    decoded_columns = [
        c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in batch.columns
    ]
    return pa.record_batch(decoded_columns, names=batch.schema.names)


class RepeatedBatchSource(DataSource):
    """Reads the input of `UpperBoundBaseline`, where the size of file `rows` is the row count."""

    @classmethod
    def name(cls) -> str:
        return "python_repeated_batch"

    def schema(self) -> StructType:
        return from_arrow_schema(_load_batch(Path(self.options["path"])).schema)

    def reader(self, schema: StructType) -> DataSourceReader:
        return RepeatedBatchReader(Path(self.options["path"]))


class RepeatedBatchReader(DataSourceReader):
    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def partitions(self) -> Sequence[InputPartition]:
        row_count = (self.directory / "rows").stat().st_size
        return [InputPartition(row_count // 2), InputPartition(row_count - row_count // 2)]

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        batch = _load_batch(self.directory)
        for remaining_row_count in range(partition.value, 0, -batch.num_rows):
            yield batch.slice(0, remaining_row_count)


def register(spark: SparkSession) -> None:
    spark.dataSource.register(RepeatedBatchSource)
