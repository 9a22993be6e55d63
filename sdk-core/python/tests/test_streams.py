"""Streams through PySpark."""

import gzip
import os
from contextlib import contextmanager

import bowyer_lines
import pytest
from harness import read_entries, write_file
from pyspark.errors import StreamingQueryException
from samples import CORRUPT, CORRUPT_OFFSET, HEADER, VALID, create_source, encode_rows


class StreamFixture:
    """The input, checkpoint and output directories of one query."""

    def __init__(self, spark, directory):
        self.spark = spark
        self.directory = directory
        (directory / "in").mkdir()

    def add_file(self, name, content):
        """Moves a file in atomically, with a modification time in 2001."""
        staged = write_file(self.directory / "staged", content)
        os.utime(staged, (1e9, 1e9))
        target = self.directory / "in" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        return staged.rename(target)

    def load_stream(self, name="lines", **options):
        text_options = {key: str(value) for key, value in options.items()}
        return self.spark.readStream.load(str(self.directory / "in"), name, **text_options)

    @contextmanager
    def run_query(self, frame):
        """Processes all files on entry and on exit."""
        writer = frame.writeStream.option("checkpointLocation", str(self.directory / "checkpoint"))
        query = writer.trigger(processingTime="100 milliseconds").start(str(self.directory / "out"))
        try:
            query.processAllAvailable()
            yield query
            query.processAllAvailable()
        finally:
            query.stop()

    def process_files(self, frame):
        with self.run_query(frame):
            pass

    def uncommit_batch(self, batch_id):
        """Simulates a crash between the end of the batch's tasks and its commit."""
        for name in str(batch_id), f".{batch_id}.crc":
            (self.directory / "checkpoint/commits" / name).unlink()
            (self.directory / "out/_spark_metadata" / name).unlink()

    def read_output(self, *columns):
        rows = self.spark.read.parquet(str(self.directory / "out")).select(*columns).collect()
        return sorted(map(tuple, rows))


@pytest.fixture
def stream(spark, tmp_path):
    return StreamFixture(spark, tmp_path)


def test_a_restart_neither_loses_nor_duplicates_rows(stream, tmp_path):
    frame_options = {"badRecordsPath": tmp_path / "bad"}
    deleted_file = stream.add_file("sortie=1/a.gz", gzip.compress(encode_rows([1])))
    with stream.run_query(stream.load_stream(**frame_options)):
        stream.add_file("sortie=2/a.txt", CORRUPT)
    stream.uncommit_batch(1)
    stream.process_files(stream.load_stream(**frame_options))

    deleted_file.unlink()
    stream.add_file("sortie=3/a.txt", encode_rows([5]))
    with stream.run_query(stream.load_stream(**frame_options)):
        stream.add_file("sortie=4/a.txt", encode_rows([6]))

    assert stream.read_output("sortie", "id") == [(1, 1), (2, 1), (2, 3), (3, 5), (4, 6)]
    assert [entry["offset"] for entry in read_entries(tmp_path / "bad")] == [CORRUPT_OFFSET]


def test_a_file_deleted_before_a_restart_is_not_read_again(tmp_path):
    """Covers the call order in which `latestOffset` precedes the first `partitions`."""
    deleted_file = write_file(tmp_path / "a.gz", gzip.compress(VALID))
    source = create_source(tmp_path, header=HEADER)
    committed_offset = source.streamReader(source.schema()).latestOffset()
    deleted_file.unlink()

    reader = source.streamReader(source.schema())
    first_offset = reader.latestOffset()
    assert reader.partitions(committed_offset, first_offset) == []
    assert reader.partitions(first_offset, reader.latestOffset()) == []


def test_a_replay_on_another_core_count_replaces_entries_and_metrics(stream, tmp_path, monkeypatch):
    def process_with_cores(core_count):
        """Returns the number of tasks that have published metrics."""
        environment = stream.spark.sparkContext.environment
        monkeypatch.setitem(environment, "PYTHON_CPU_COUNT", str(core_count))
        name = f"lines_on_{core_count}_cores"
        bowyer_lines.register(stream.spark, name)
        options = {"badRecordsPath": tmp_path / "bad", "metricsPath": tmp_path / "metrics"}
        frame = stream.load_stream(name, **options)
        # Two sources in one query write to the same directories.
        stream.process_files(frame.union(stream.load_stream(name, header=HEADER, **options)))
        return len(list((tmp_path / "metrics").glob("part-*")))

    for index in range(40):
        stream.add_file(f"{index}.txt", CORRUPT)
    assert process_with_cores(4) == 2 * 3
    expected = read_entries(tmp_path / "bad"), read_entries(tmp_path / "metrics")
    assert [len(entries) for entries in expected] == [80, 80]

    stream.uncommit_batch(0)
    assert process_with_cores(1) == 2
    assert (read_entries(tmp_path / "bad"), read_entries(tmp_path / "metrics")) == expected


def test_side_files_are_read_once_for_each_start(stream, tmp_path):
    prefix = write_file(tmp_path / "prefix", b"old-")
    stream.add_file("1.txt", encode_rows([1]))
    frame = stream.load_stream(prefix=prefix)
    with stream.run_query(frame):
        prefix.write_bytes(b"new-")
        stream.add_file("2.txt", encode_rows([2]))
    stream.add_file("3.txt", encode_rows([3]))
    stream.process_files(frame)
    assert stream.read_output("name") == [("new-n3",), ("old-n1",), ("old-n2",)]


@pytest.mark.parametrize(
    ("name", "message"),
    [("b.txt", "b.txt.*recursiveFileLookup"), ("ID=7/b.txt", "directory ID= .* column id")],
)
def test_a_late_file_in_an_invalid_directory_enters_no_offset(tmp_path, name, message):
    write_file(tmp_path / "tail=1/a.txt", VALID)
    source = create_source(tmp_path)
    reader = source.streamReader(source.schema())
    offset = reader.latestOffset()
    path = write_file(tmp_path / name, VALID)
    with pytest.raises(ValueError, match=message):
        reader.latestOffset()
    path.unlink()
    assert reader.latestOffset() == offset


def test_a_late_file_in_an_invalid_directory_fails_the_query(stream):
    stream.add_file("tail=1/a.txt", VALID)
    frame = stream.load_stream()
    message = "old/b.txt.*recursiveFileLookup"
    with pytest.raises(StreamingQueryException, match=message), stream.run_query(frame):
        path = stream.add_file("old/b.txt", encode_rows([4]))

    # The checkpoint does not refer to the file, so moving it fixes the query.
    path.rename(stream.directory / "in/tail=1/b.txt")
    stream.process_files(frame)
    assert stream.read_output("id") == [(1,), (2,), (3,), (4,)]
