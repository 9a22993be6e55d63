"""Compares every table of the packaged jar with pymavlink. ci/dataflash runs it."""

import array
import collections
import os
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

import pytest
from pymavlink.DFReader import DFReader_binary
from pyspark.sql import DataFrameReader, SparkSession

SAMPLE = Path(__file__).parents[3] / "samples/synthetic.bin"
CORPUS = os.environ.get("BOWYER_CORPUS", "")


@pytest.fixture(scope="module")
def spark() -> Iterator[SparkSession]:
    settings = {
        "spark.jars": os.environ["BOWYER_JAR"],
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.codegen.wholeStage": "false",
    }
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
        yield session


def create_reader(spark: SparkSession, **options: str) -> DataFrameReader:
    return spark.read.format("dataflash").options(**options)


def format_value(value: object) -> str:
    """Returns text that is equal only for equal values. It preserves NaN and negative zero."""
    match value:
        case array.array():
            return repr(list(value))
        case Decimal():
            return repr(int(value))
        case bytearray():
            return repr(bytes(value))
    return repr(value)


def read_expected(path: Path) -> tuple[dict[str, list[str]], dict[str, list[list[str]]]]:
    """Returns pymavlink's column names and rows, by message name."""
    rows_by_name = collections.defaultdict(list)
    with DFReader_binary(str(path)) as log:
        while message := log.recv_msg():
            values = [getattr(message, name) for name in message.get_fieldnames()]
            rows_by_name[message.get_type()].append([format_value(value) for value in values])
        return {entry.name: entry.columns for entry in log.formats.values()}, rows_by_name


def compare_tables(spark: SparkSession, path: Path) -> tuple[int, int]:
    """Returns the number of tables that have rows, and the number of rows."""
    columns_by_name, rows_by_name = read_expected(path)
    listing = create_reader(spark, listTables="true").load(str(path)).collect()
    assert sorted(entry.table for entry in listing) == sorted(columns_by_name)
    for entry in listing:
        table = create_reader(spark, table=entry.table).load(str(path))
        assert table.columns == columns_by_name[entry.table]
        assert table.schema.toDDL() == entry["schema"]
        rows = [[format_value(value) for value in row] for row in table.collect()]
        assert rows == rows_by_name.get(entry.table, []), entry.table
    return len(rows_by_name), sum(map(len, rows_by_name.values()))


def test_synthetic_log_equals_pymavlink(spark: SparkSession) -> None:
    assert compare_tables(spark, SAMPLE) == (7, 802)


@pytest.mark.skipif(not CORPUS, reason="BOWYER_CORPUS is not set")
def test_public_log_equals_pymavlink(spark: SparkSession) -> None:
    assert compare_tables(spark, Path(CORPUS, "logs/copter_log171.bin")) == (37, 91_530)
