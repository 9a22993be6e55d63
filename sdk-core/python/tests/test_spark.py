"""Batch queries through PySpark."""

import gzip

import pytest
from harness import read_entries, write_file
from pyspark import TaskContext
from pyspark.errors import PySparkException
from pyspark.sql import functions
from samples import CORRUPT, CORRUPT_OFFSET, HEADER, LARGE, LARGE_ROW_COUNT, VALID, encode_lines


def load_lines(spark, path, schema=None, **options):
    text_options = {name: str(value) for name, value in options.items()}
    return spark.read.load(str(path), "lines", schema, **text_options)


def test_only_an_uncompressed_file_is_split(spark, tmp_path):
    write_file(tmp_path / "in/a.txt", LARGE)
    write_file(tmp_path / "in/b.GZ", gzip.compress(LARGE, 0))
    for name in "c.txt", "d.zip":
        write_file(tmp_path / "in" / name, bytes(len(LARGE)))
    options = {"maxPartitionBytes": len(LARGE) // 3 + 1, "badRecordsPath": tmp_path / "bad"}
    frame = load_lines(spark, tmp_path / "in", **options)
    counts = dict(frame.groupBy(functions.spark_partition_id()).count().collect())
    assert (len(counts), sum(counts.values())) == (4, 2 * LARGE_ROW_COUNT)
    assert [entry["length"] for entry in read_entries(tmp_path / "bad")] == [len(LARGE)] * 2


def test_an_empty_directory_has_columns_and_no_rows(spark, tmp_path):
    frame = load_lines(spark, tmp_path, header=HEADER)
    assert (frame.columns, frame.count()) == (["id", "name"], 0)


def test_a_filter_does_not_affect_the_next_query_of_a_dataframe(spark, tmp_path):
    frame = load_lines(spark, write_file(tmp_path / "a.txt", VALID))
    assert (frame.where("id = 2").count(), frame.count()) == (1, 3)


def test_pushed_filters_drop_rows_in_the_decoder(spark, tmp_path):
    header = "#wind speed:long,T(K):ubyte,温度:string,a.b`c:long,day:date,time:timestamp"
    # Each predicate is the only one that excludes one of the rows after the first.
    lines = ["2,3,n1,4,2,3", "1,3,n1,4,2,3", "2,4,n1,4,2,3", "2,3,n0,4,2,3", "2,3,n2,4,2,3"]
    lines += ["2,3,n1,5,2,3", "2,3,n1,4,1,3", "2,3,n1,4,2,4"]
    path = write_file(tmp_path / "a.txt", encode_lines(*lines, header=header))
    query = load_lines(spark, path, filterPushdown=True).where(
        "`wind speed` >= 2 and `T(K)` not in (2, 4) and `温度` in ('n1', 'n2', 'n3')"
        " and `温度` != 'n2' and `a.b``c` < 5 and day > date '1970-01-02'"
        " and time <= timestamp '1970-01-01 00:00:00.000003Z'"
    )
    assert [row[:4] for row in query.collect()] == [(2, 3, "n1", 4)]
    scan = query._jdf.queryExecution().executedPlan().collectLeaves().head()
    assert scan.metrics().apply("numOutputRows").value() == 1


def test_a_filter_applies_to_merged_and_missing_columns(spark, tmp_path):
    write_file(tmp_path / "a.txt", encode_lines("2", "200", header="#ID:ubyte"))
    write_file(tmp_path / "b.txt", VALID)
    frame = load_lines(spark, tmp_path, mergeSchema=True, filterPushdown=True)
    assert frame.schema.simpleString() == "struct<ID:bigint,name:string>"
    rows = frame.where("id in (2, 3, 1000) and name != 'n3'").collect()
    assert [tuple(row) for row in rows] == [(2, "n2")]


def test_corrupt_data_fails_the_query_by_default(spark, tmp_path):
    path = write_file(tmp_path / "a.txt", CORRUPT)
    with pytest.raises(PySparkException, match=f"in file:{path} at offset {CORRUPT_OFFSET}"):
        load_lines(spark, path).count()


def test_permissive_counts_the_rows_that_it_collects(spark, tmp_path):
    path = write_file(tmp_path / "a.txt", encode_lines("1,a", "two,b"))
    corrupt_rows = load_lines(spark, path, mode="permissive").where("_corrupt_record is not null")
    assert corrupt_rows.count() == len(corrupt_rows.collect()) == 1


def test_a_given_schema_that_fits_no_file_fails_in_every_mode(spark, tmp_path):
    path = write_file(tmp_path / "a.txt", VALID)
    with pytest.raises(PySparkException, match=r"Invalid schema: .* column id has the type int64"):
        load_lines(spark, path, "id int", mode="dropMalformed").collect()


def test_a_retried_task_writes_one_entry_for_each_query(spark, tmp_path):
    def fail_first_attempt(batches):
        yield from batches
        if TaskContext.get().attemptNumber() == 0:
            raise OSError("the first attempt fails after it has read all rows")

    path = write_file(tmp_path / "a.txt", CORRUPT)
    frame = load_lines(spark, path, badRecordsPath=tmp_path / "bad")
    frame.mapInArrow(fail_first_attempt, frame.schema).count()
    assert [entry["offset"] for entry in read_entries(tmp_path / "bad")] == [CORRUPT_OFFSET]
    frame.count()
    assert len(read_entries(tmp_path / "bad")) == 2
