"""A Python data source that yields one tuple for each word."""

import struct
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import chapter10_packets
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.types import StructType

_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class RowSource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "rows429"

    def schema(self) -> str:
        return chapter10_packets.WORDS_SCHEMA

    def reader(self, schema: StructType) -> DataSourceReader:
        return RowReader(self.options["path"])


class RowReader(DataSourceReader):
    def __init__(self, path: str) -> None:
        self.path = path

    def partitions(self) -> Sequence[InputPartition]:
        return chapter10_packets.plan_splits(self.path)

    def read(self, partition: InputPartition) -> Iterator[tuple[object, ...]]:
        assert isinstance(partition, chapter10_packets.Split)
        data = chapter10_packets.open_file(self.path)
        names = chapter10_packets.read_bus_names(data)
        labels = chapter10_packets.LABELS
        packets = chapter10_packets.read_packets(data, partition)
        for offset, word_count, channel, rtc, rtc_epoch_ticks, year_start_micros in packets:
            year_start = _UNIX_EPOCH + timedelta(microseconds=year_start_micros)
            for header, word in struct.iter_unpack("<II", data[offset : offset + 8 * word_count]):
                rtc += header & 0xFFFFF
                time_of_year = timedelta(0, 0, (rtc_epoch_ticks + rtc) // 10 - year_start_micros)
                bus = header >> 24
                yield (
                    year_start + time_of_year,
                    time_of_year,
                    channel,
                    bus,
                    names.get((channel, bus)),
                    labels[word & 0xFF],
                    word >> 8 & 3,
                    word >> 29 & 3,
                    word >> 10 & 0x7FFFF,
                    word,
                    word.bit_count() & 1 == 1 and not header & 1 << 22,
                    header & 1 << 23 != 0,
                    header & 1 << 21 != 0,
                    rtc,
                    offset + 4,
                )
                offset += 8


def register(spark: SparkSession) -> None:
    spark.dataSource.register(RowSource)
