"""Reads datasets larger than 4 GiB with the 1 GB heap that conftest.py sets."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
import pytest
from pyspark.sql import DataFrameReader, SparkSession
from pyspark.sql import functions as sf

CHUNK_LENGTH = 1 << 17
CHUNK_COUNT = 4_200
ROW_COUNT = CHUNK_LENGTH * CHUNK_COUNT


@pytest.fixture(scope="module")
def path(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """Each value of /plain is its row index, and each value of /gzip is its chunk index."""
    path = tmp_path_factory.mktemp("large") / "large.h5"
    with h5py.File(path, "w") as file:
        plain = file.create_dataset("plain", (ROW_COUNT,), "i8")
        gzip = file.create_dataset(
            "gzip", (ROW_COUNT,), "i8", chunks=(CHUNK_LENGTH,), compression="gzip"
        )
        for chunk_index, start in enumerate(range(0, ROW_COUNT, CHUNK_LENGTH)):
            plain[start : start + CHUNK_LENGTH] = np.arange(start, start + CHUNK_LENGTH)
            gzip.id.write_direct_chunk(
                (start,), zlib.compress(np.full(CHUNK_LENGTH, chunk_index).tobytes(), 1)
            )
        assert plain.nbytes > 4 << 30
    yield path
    path.unlink()


@pytest.fixture
def reader(spark: SparkSession) -> DataFrameReader:
    spark.conf.set("spark.sql.codegen.wholeStage", "true")
    return spark.read.format("hdf5").options(group="/", rowIndex=True)


def test_reads_all_rows_in_many_tasks(reader: DataFrameReader, path: Path) -> None:
    table = reader.load(str(path))
    is_correct = (table.plain == table.index_0) & (table.gzip == sf.shiftright(table.index_0, 17))
    totals = table.agg(sf.count("*"), sf.count_if(is_correct), sf.sum("plain")).collect()[0]
    assert tuple(totals) == (ROW_COUNT, ROW_COUNT, ROW_COUNT * (ROW_COUNT - 1) // 2)
    assert table.rdd.getNumPartitions() > 30


def test_row_index_filter_reads_only_matching_chunks(
    reader: DataFrameReader, path: Path, tmp_path: Path
) -> None:
    boundary = 4_150 * CHUNK_LENGTH
    table = reader.option("metricsPath", str(tmp_path)).load(str(path))
    rows = (
        table.where(table.index_0.between(boundary - 1, boundary)).select("plain", "gzip").collect()
    )
    assert [tuple(row) for row in rows] == [(boundary - 1, 4_149), (boundary, 4_150)]
    lines = [line for f in tmp_path.rglob("[!.]*.json*") for line in f.read_text().splitlines()]
    assert sum(json.loads(line).get("chunks_read", 0) for line in lines) == 2
