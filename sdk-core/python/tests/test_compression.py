"""Compressed files and archives."""

import bz2
import gzip
import lzma
import random
import shutil
from itertools import pairwise

import pyarrow as pa
import pytest
from bowyer_lines import DamagedInputError, read
from harness import read_entries, write_file
from samples import HEADER, LARGE, LARGE_ROW_COUNT, VALID, read_ids

COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": lambda content: bz2.compress(content, 1),
    "xz": lambda content: lzma.compress(content, preset=0),
    "zst": lambda content: pa.compress(content, "zstd", asbytes=True),
}
each_codec = pytest.mark.parametrize(("suffix", "compress"), COMPRESSORS.items(), ids=COMPRESSORS)


@each_codec
def test_suffixes_match_in_any_letter_case(tmp_path, suffix, compress):
    for name in f"a.txt.{suffix}", f"b.txt.{suffix.upper()}":
        assert read_ids(write_file(tmp_path / name, compress(LARGE))) == [*range(LARGE_ROW_COUNT)]
    with pytest.raises(DamagedInputError, match=r": c\.txt has no header"):
        read(write_file(tmp_path / f"c.txt.{suffix.upper()}", compress(b"text")))


@each_codec
def test_concatenated_streams_are_one_file(tmp_path, suffix, compress):
    boundaries = [0, *sorted(random.Random(0).sample(range(len(LARGE)), 5)), len(LARGE)]
    parts = [LARGE[start:end] for start, end in pairwise(boundaries)]
    padding = b"" if suffix == "zst" else bytes(4)
    content = b"".join(compress(part) + padding for part in [b"", *parts])
    assert read_ids(write_file(tmp_path / f"a.{suffix}", content)) == [*range(LARGE_ROW_COUNT)]


@each_codec
def test_a_truncated_file_gives_its_first_rows_and_a_bad_record(tmp_path, suffix, compress):
    content = compress(LARGE)
    path = write_file(tmp_path / f"a.{suffix}", content[: len(content) * 3 // 4])
    ids = read_ids(path, badRecordsPath=tmp_path / "bad")
    assert 0 < len(ids) < LARGE_ROW_COUNT
    assert ids == [*range(len(ids))]
    reasons = [entry["reason"] for entry in read_entries(tmp_path / "bad", "bad_records")]
    assert any(f"is lost: cannot decompress as .{suffix}: " in reason for reason in reasons)


@each_codec
def test_truncation_at_any_length_is_an_error(tmp_path, suffix, compress):
    content = compress(VALID)
    for length in range(1, len(content)):
        with pytest.raises(DamagedInputError):
            read_ids(write_file(tmp_path / f"a.{suffix}", content[:length]))


@each_codec
def test_a_corrupt_second_stream_is_an_error(tmp_path, suffix, compress):
    path = write_file(tmp_path / f"a.{suffix}", compress(VALID) + b"?" + compress(b"4,d\n")[1:])
    with pytest.raises(DamagedInputError, match=f"cannot decompress as .{suffix}"):
        read_ids(path)


@pytest.mark.parametrize("suffix", COMPRESSORS)
@pytest.mark.parametrize("options", [{}, {"header": HEADER}], ids=str)
def test_an_uncompressed_file_with_a_codec_suffix_is_a_bad_file(tmp_path, suffix, options):
    with pytest.raises(DamagedInputError, match=f"Cannot read .*: cannot decompress as .{suffix}"):
        read_ids(write_file(tmp_path / f"a.{suffix}", VALID), **options)


def test_a_codec_that_only_hadoop_has_is_rejected(tmp_path):
    with pytest.raises(ValueError, match=r"no codec for \.snappy\. Use the jar"):
        read_ids(write_file(tmp_path / "a.SNAPPY", VALID))


@pytest.mark.parametrize(
    ("name", "archive_format"),
    [
        ("b.zip", "zip"),
        ("b.ZIP", "zip"),
        ("b.tar", "tar"),
        ("b.tar.gz", "gztar"),
        ("b.tgz", "gztar"),
        ("b.Tar.XZ", "xztar"),
    ],
)
def test_an_archive_is_a_bad_file(tmp_path, name, archive_format):
    directory = write_file(tmp_path / "in/a.txt", VALID).parent
    archive = shutil.make_archive(tmp_path / "archive", archive_format, directory)
    shutil.move(archive, directory / name)
    with pytest.raises(DamagedInputError, match=f"Cannot read .*/{name}: .*archive"):
        read_ids(directory / name)
    assert read_ids(directory, badRecordsPath=tmp_path / "bad") == [1, 2, 3]
    [entry] = read_entries(tmp_path / "bad", "bad_files")
    assert "archive" in entry["reason"]


def test_a_format_that_recognizes_an_archive_reads_it(tmp_path):
    assert read_ids(write_file(tmp_path / "a.zip", VALID)) == [1, 2, 3]
