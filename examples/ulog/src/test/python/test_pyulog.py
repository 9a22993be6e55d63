"""Compares the packaged jar with pyulog. Run it with ci/ulog."""

import os
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from numpy.typing import NDArray
from pyspark.errors import IllegalArgumentException
from pyspark.sql import DataFrameReader, SparkSession
from pyulog import ULog
from synthetic_log import CYCLE, write_log

SAMPLE = Path(__file__).parents[3] / "samples/synthetic.ulg"
CLI = Path(__file__).parents[5] / "cli/target"
PUBLIC_LOGS = ["sample.ulg", "sample_appended_multiple.ulg", "sample_log_small.ulg"]


@pytest.fixture(scope="module")
def spark() -> Iterator[SparkSession]:
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
    with builder.getOrCreate() as session:
        yield session


@pytest.fixture
def log_directory() -> Path:
    if not (corpus := os.environ.get("BOWYER_CORPUS")):
        pytest.skip("BOWYER_CORPUS is not set")
    return Path(corpus) / "logs"


def create_reader(spark: SparkSession, **options: str) -> DataFrameReader:
    return spark.read.format("ulog").options(mode="FAILFAST", **options)


def flatten_column(name: str, column: pa.Array) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yields each scalar of a column, with the name that pyulog gives it."""
    if pa.types.is_struct(column.type):
        for field, child in zip(column.type, column.flatten(), strict=True):
            yield from flatten_column(f"{name}.{field.name}", child)
    elif pa.types.is_list(column.type):
        for index in range(pc.max(column.value_lengths()).as_py()):
            yield from flatten_column(f"{name}[{index}]", pc.list_element(column, index))
    else:
        values = column.cast(pa.uint64()) if pa.types.is_decimal(column.type) else column
        yield name, values.to_numpy(zero_copy_only=False)


def assert_equal_rows(table: pa.Table, expected: ULog.Data) -> None:
    rows = table.filter(pc.field("multi_id") == expected.multi_id).drop_columns("multi_id")
    actual = {
        name: values
        for column in rows.column_names
        for name, values in flatten_column(column, rows[column].combine_chunks())
    }
    assert list(actual) == [name for name in expected.data if "_padding" not in name]
    for name, values in actual.items():
        np.testing.assert_array_equal(values, expected.data[name], f"{expected.name}.{name}")


def assert_equal_log(spark: SparkSession, path: Path) -> None:
    instances = ULog(str(path)).data_list
    topics = [
        row.table for row in create_reader(spark, listTables="true").load(str(path)).collect()
    ]
    assert sorted(topics) == sorted({instance.name for instance in instances})
    for topic in topics:
        table = create_reader(spark, table=topic).load(str(path)).toArrow()
        expected = [instance for instance in instances if instance.name == topic]
        assert len(table) == sum(len(instance.data["timestamp"]) for instance in expected)
        for instance in expected:
            assert_equal_rows(table, instance)


def test_the_generator_writes_the_sample(tmp_path: Path) -> None:
    write_log(tmp_path / "log.ulg", 200)
    assert (tmp_path / "log.ulg").read_bytes() == SAMPLE.read_bytes()


def test_a_synthetic_log_equals_pyulog(spark: SparkSession, tmp_path: Path) -> None:
    write_log(tmp_path / "log.ulg", 10_000)
    assert_equal_log(spark, tmp_path / "log.ulg")


@pytest.mark.parametrize("name", PUBLIC_LOGS)
def test_a_public_log_equals_pyulog(spark: SparkSession, log_directory: Path, name: str) -> None:
    assert_equal_log(spark, log_directory / name)


def test_logs_of_three_firmware_versions_are_one_table(
    spark: SparkSession, log_directory: Path
) -> None:
    paths = [str(log_directory / name) for name in PUBLIC_LOGS]
    reader = create_reader(spark, table="vehicle_attitude", mergeSchema="true")
    table = reader.load(paths).select("*", "_metadata.file_name").toArrow()
    for name, path in zip(PUBLIC_LOGS, paths, strict=True):
        expected = ULog(path, ["vehicle_attitude"]).get_dataset("vehicle_attitude")
        present = [*dict.fromkeys(field.split("[")[0] for field in expected.data), "multi_id"]
        rows = table.filter(pc.field("file_name") == name).drop_columns("file_name")
        assert_equal_rows(rows.select(present), expected)
        missing = rows.drop_columns(present).columns
        assert {column.null_count for column in missing} == {len(rows)}


def test_a_field_that_changed_from_float_to_uint32_is_a_double(
    spark: SparkSession, log_directory: Path
) -> None:
    paths = [str(log_directory / name) for name in PUBLIC_LOGS]
    table = create_reader(spark, table="sensor_combined", mergeSchema="true").load(paths)
    datasets = [ULog(path, ["sensor_combined"]).get_dataset("sensor_combined") for path in paths]
    expected = [value for each in datasets for value in each.data["gyro_integral_dt"].tolist()]
    assert sorted(table.select("gyro_integral_dt").toArrow()[0].to_pylist()) == sorted(expected)


def test_all_tables_are_converted_with_merged_schemas(
    spark: SparkSession, log_directory: Path, tmp_path: Path
) -> None:
    paths = [str(log_directory / name) for name in PUBLIC_LOGS]
    bowyer = [
        "java",
        f"@{CLI}/jvm.options",
        "-XX:TieredStopAtLevel=1",
        "-jar",
        f"{CLI}/bowyer-cli.jar",
    ]
    arguments = ["--jar", os.environ["BOWYER_JAR"], "-f", "ulog", "--to", f"{tmp_path}/"]
    subprocess.run([*bowyer, "convert", "--all-tables", *arguments, *paths], check=True)
    expected_counts: Counter[str] = Counter()
    for instance in (instance for path in paths for instance in ULog(path).data_list):
        expected_counts[instance.name] += len(instance.data["timestamp"])
    tables = {each.name: pq.read_table(each) for each in tmp_path.iterdir() if each.is_dir()}
    assert {name: len(table) for name, table in tables.items()} == expected_counts
    for name in ["sensor_combined", "vehicle_attitude"]:
        expected = create_reader(spark, table=name, mergeSchema="true").load(paths)
        actual = spark.read.parquet(str(tmp_path / name))
        assert actual.schema == expected.schema
        assert actual.exceptAll(expected).isEmpty()


def test_the_packaged_jar_merges_schemas_in_tasks(spark: SparkSession, tmp_path: Path) -> None:
    # The driver examines only 20 files itself.
    for index in range(21):
        (tmp_path / f"{index}.ulg").write_bytes(SAMPLE.read_bytes())
    reader = create_reader(spark, table="vehicle_attitude", mergeSchema="true")
    assert reader.load(str(tmp_path)).count() == 21 * 200


def test_an_unknown_topic_lists_the_candidates(spark: SparkSession, tmp_path: Path) -> None:
    truncated = tmp_path / "truncated.ulg"
    truncated.write_bytes(SAMPLE.read_bytes()[:-1])
    for path in [SAMPLE, truncated]:
        with pytest.raises(IllegalArgumentException, match="sensor_combined, vehicle_attitude"):
            create_reader(spark, table="attitude").load(str(path)).count()


@pytest.mark.skipif("BOWYER_LARGE" not in os.environ, reason="it needs ci/ulog --large")
def test_a_log_of_2_gb_reads_with_a_heap_of_1_gb(spark: SparkSession, tmp_path: Path) -> None:
    cycle_count = (2 << 30) // CYCLE.itemsize + 1
    write_log(tmp_path / "large.ulg", cycle_count)
    table = create_reader(spark, table="sensor_combined").load(str(tmp_path / "large.ulg"))
    table.write.format("noop").mode("overwrite").save()
    row = table.selectExpr("count(*)", "sum(size(gyro_rad))", "max(timestamp)").collect()[0]
    assert tuple(row) == (3 * cycle_count, 9 * cycle_count, 4000 * cycle_count - 1000)
    assert spark._jvm is not None
    assert spark._jvm.java.lang.Runtime.getRuntime().maxMemory() <= 1 << 30
