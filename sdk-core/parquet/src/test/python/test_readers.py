"""Other readers on the output of bowyer-parquet. ci/pyspark runs this with the packaged jars."""

from pathlib import Path

import duckdb
import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import SparkSession

EXAMPLES = Path(__file__).parents[5] / "examples"


@pytest.fixture(scope="module")
def spark():
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.session.timeZone", "UTC")
        .getOrCreate()
    )
    yield session
    session.stop()


def assert_readers_agree(spark, rows, output, order):
    """Writes `rows`, and compares what Spark, PyArrow and DuckDB read with the scan's rows."""
    rows.write.format("bowyer-parquet").save(str(output))
    expected = rows.toArrow().sort_by(order)
    written = spark.read.parquet(str(output))
    assert written.schema == rows.schema.toNullable()
    assert written.toArrow().sort_by(order).equals(expected)
    assert pq.read_table(output).sort_by(order).cast(expected.schema).equals(expected)
    from_duckdb = duckdb.read_parquet(f"{output}/*.parquet").to_arrow_table()
    assert from_duckdb.sort_by(order).cast(expected.schema).equals(expected)
    return expected


def test_rust_decoder(spark, tmp_path):
    reader = spark.read.format("arinc429").option("icd", str(EXAMPLES / "icd.csv"))
    rows = reader.load(str(EXAMPLES / "flight.c10"))
    order = [("file_offset", "ascending"), ("parameter", "ascending")]
    assert assert_readers_agree(spark, rows, tmp_path / "output", order).num_rows > 100_000
    assert pq.read_table(tmp_path / "output")["time_of_year"].type == pa.duration("us")


def test_java_decoder_with_nested_and_evolved_columns(spark, tmp_path):
    (tmp_path / "input").mkdir()
    for index, level_type in enumerate(["i2", "i8"]):
        ids = np.arange(10_000) + 10_000 * index
        with h5py.File(tmp_path / "input" / f"{index}.h5", "w") as file:
            file["id"] = ids.astype("u4")
            file["level"] = (ids % 1000).astype(level_type)
            file["large"] = np.uint64(2**64 - 1) - ids.astype("u8")
            file["name"] = np.array([f"n{i % 7}" for i in ids], dtype="S3")
            file["pair"] = np.stack([ids / 2, -ids], axis=1)
            file["pair"].attrs["units"] = "m"
            file["point"] = np.rec.fromarrays([ids % 2 == 0, ids / 4], names="even,x")
            file[f"only_{index}"] = np.stack([ids, ids], axis=1)
    reader = spark.read.format("hdf5").options(group="/", mergeSchema=True)
    rows = reader.load(str(tmp_path / "input"))

    table = assert_readers_agree(spark, rows, tmp_path / "output", "id")

    assert table["level"].to_pylist() == [i % 1000 for i in range(20_000)]
    assert pq.read_table(tmp_path / "output").field("pair").metadata[b"units"] == b"m"
