"""Bytes and file objects as the input of `read` and `read_tables`."""

import bz2
import gzip
import io
import lzma
import os
import zipfile
from types import SimpleNamespace

import bowyer_tables
import pyarrow as pa
import pytest
from bowyer_lines import DamagedInputError, read
from harness import read_entries, write_file
from samples import CORRUPT, CORRUPT_OFFSET, HEADER, LARGE, VALID, read_ids, read_table


def open_unseekable(content):
    """Returns an object that has only `read`, and returns few bytes at a time as a socket does."""
    stream = io.BytesIO(content)
    return SimpleNamespace(read=lambda size: stream.read(min(size, 1000)))


def open_after_prefix(content):
    stream = io.BytesIO(b"prefix" + content)
    stream.seek(len(b"prefix"))
    return stream


def open_zip_member(content):
    archive = zipfile.ZipFile(io.BytesIO(), "w", zipfile.ZIP_DEFLATED)
    archive.writestr("a.txt", content)
    return archive.open("a.txt")


SOURCE_FACTORIES = [
    bytes,
    bytearray,
    memoryview,
    pa.py_buffer,
    pa.scalar,
    io.BytesIO,
    pa.BufferReader,
]
SOURCE_FACTORIES += [open_unseekable, open_after_prefix, open_zip_member]


@pytest.mark.parametrize("create_source", SOURCE_FACTORIES)
def test_content_gives_the_rows_and_entries_of_a_file(tmp_path, create_source):
    content = CORRUPT + LARGE
    expected = read_table(write_file(tmp_path / "a.txt", content), badRecordsPath=tmp_path / "file")
    assert read_table(create_source(content), badRecordsPath=tmp_path / "content") == expected
    expected_entries, entries = (
        [entry | {"path": None} for entry in read_entries(tmp_path / name)]
        for name in ("file", "content")
    )
    assert entries == expected_entries != []


def test_an_error_names_the_source_and_the_offset(tmp_path):
    with pytest.raises(DamagedInputError, match=f"in <bytes> at offset {CORRUPT_OFFSET}"):
        read_table(CORRUPT)
    path = write_file(tmp_path / "a.txt", CORRUPT)
    with path.open("rb") as file:
        with pytest.raises(DamagedInputError, match=f"in {path} at offset {CORRUPT_OFFSET}"):
            read_table(file)
        assert not file.closed


@pytest.mark.parametrize(("suffix", "codec"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_a_compressed_file_is_decompressed_once(tmp_path, suffix, codec):
    path = write_file(tmp_path / f"a.txt{suffix}", codec.compress(VALID))
    for open_file in open, codec.open:
        with open_file(path, "rb") as file:
            assert read_ids(file) == [1, 2, 3]


def test_a_pipe_is_read_to_its_end():
    read_end, write_end = os.pipe()
    os.write(write_end, VALID)
    os.close(write_end)
    with open(read_end, "rb") as pipe:
        assert read_ids(pipe) == [1, 2, 3]


def test_empty_content_has_no_rows():
    assert read_table(b"", header=HEADER).shape == read_table(io.BytesIO(), header=HEADER).shape
    assert read_table(b"", header=HEADER).shape == (0, 2)


def test_read_tables_takes_bytes():
    tables = bowyer_tables.read_tables(b"#power volts:short\npower 27\n")
    assert tables["power"].to_pydict() == {"volts": [27]}


def test_a_changed_side_file_applies_to_the_next_call(tmp_path):
    for prefix in "x", "y":
        table = read_table(VALID, prefix=write_file(tmp_path / "prefix", prefix.encode()))
        assert table["name"][0].as_py() == f"{prefix}n1"


def test_a_misused_source_is_rejected():
    with pytest.raises(TypeError, match=r"text mode.*'rb'"):
        read(io.StringIO(VALID.decode()))
    with pytest.raises(TypeError, match="element of type bytes"):
        read([VALID, VALID])
    stream = io.BytesIO()
    stream.write(VALID)
    with pytest.raises(ValueError, match=rf"position \({len(VALID)}\) is its end. Call seek"):
        read(stream)


def test_a_closed_file_object_is_not_corrupt_data():
    with io.BytesIO(VALID) as stream:
        reader = read(stream, mode="dropMalformed")
    with pytest.raises(ValueError, match="closed file"):
        reader.read_all()
