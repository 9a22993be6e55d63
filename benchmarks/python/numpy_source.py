"""A Python data source that decodes with NumPy and yields Arrow batches."""

from collections.abc import Iterator, Sequence

import chapter10_packets
import numpy_parameters
import numpy_words
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.types import StructType


class NumpySource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "numpy429"

    def schema(self) -> str:
        return numpy_parameters.SCHEMA if "icd" in self.options else chapter10_packets.WORDS_SCHEMA

    def reader(self, schema: StructType) -> DataSourceReader:
        return NumpyReader(self.options["path"], self.options.get("icd"), schema.names)


class NumpyReader(DataSourceReader):
    def __init__(self, path: str, icd: str | None, columns: list[str]) -> None:
        self.path = path
        self.icd = icd
        self.columns = columns

    def partitions(self) -> Sequence[InputPartition]:
        return chapter10_packets.plan_splits(self.path)

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        assert isinstance(partition, chapter10_packets.Split)
        data = chapter10_packets.open_file(self.path)
        shared = numpy_words.SharedColumns(data)
        icd = numpy_parameters.Icd(self.icd) if self.icd else None
        for batch in numpy_words.read_batches(data, partition):
            words, columns = (
                icd.decode_parameters(batch)
                if icd
                else (batch, numpy_words.build_word_columns(batch))
            )
            columns |= shared.build(words)
            yield pa.record_batch({name: columns[name] for name in self.columns})


def register(spark: SparkSession) -> None:
    spark.dataSource.register(NumpySource)
