"""Schema inference, column selection and type widening."""

import gzip
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pytest
from bowyer_lines import DamagedInputError, read
from bowyer_lines._widening import widen_type
from harness import write_file
from samples import (
    HEADER,
    LARGE,
    VALID,
    create_source,
    encode_lines,
    read_ids,
    read_source,
    read_table,
)

NOON = datetime(2024, 1, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("data_type", "value", "expected"),
    [
        (pa.uint8(), 255, 255),
        (pa.uint64(), 2**64 - 1, Decimal(2**64 - 1)),
        (pa.binary(2), b"ab", b"ab"),
        (pa.string_view(), "a", "a"),
        (pa.dictionary(pa.int8(), pa.string()), "a", "a"),
        (pa.timestamp("ms", "+01:00"), NOON, NOON),
        (pa.list_(pa.uint16(), 2), [1, 65535], [1, 65535]),
        (pa.struct({"a": pa.uint32()}), {"a": 2**31}, {"a": 2**31}),
    ],
    ids=str,
)
def test_widening_preserves_values(data_type, value, expected):
    widened = pa.array([value, None], data_type).cast(widen_type(data_type, "column"))
    assert widened.to_pylist() == [expected, None]


def test_decoded_batches_are_widened(tmp_path):
    path = write_file(tmp_path / "a.txt", encode_lines("255", header="#level:ubyte"))
    assert read_table(path) == pa.table({"level": pa.array([255], pa.int16())})


def test_columns_and_batch_size_do_not_change_rows(tmp_path):
    path = write_file(tmp_path / "a.txt", LARGE)
    expected = read_table(path)
    actual = read_table(path, columns=["name", "id"], batchSize=777)
    assert actual == expected.select(["name", "id"])
    assert actual["id"].chunk(0).to_pylist() == list(range(777))
    assert read_table(path, columns=[]).num_rows == expected.num_rows


def test_inference_skips_a_bad_file_unless_the_mode_is_failfast(tmp_path):
    write_file(tmp_path / "a.txt", b"no header\n")
    write_file(tmp_path / "b.txt", VALID)
    assert read_ids(tmp_path, mode="dropMalformed") == [1, 2, 3]
    with pytest.raises(DamagedInputError, match=r"Cannot read .*/a\.txt: a\.txt has no header"):
        read(tmp_path)


def test_inference_skips_a_compressed_empty_file(tmp_path):
    write_file(tmp_path / "a.gz", gzip.compress(b""))
    write_file(tmp_path / "b.txt", VALID)
    assert read_ids(tmp_path) == [1, 2, 3]


def test_an_empty_directory_needs_a_fixed_schema(tmp_path):
    assert read_table(tmp_path, header=HEADER).shape == (0, 2)
    with pytest.raises(ValueError, match="Cannot infer a schema"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "columns", "options", "message"),
    [
        ("id=7/a.txt", {"id": "int64"}, {"header": HEADER}, "directory id= .* column id"),
        ("ID=7/a.txt", {"name": "string"}, {}, "directory ID= .* column id"),
        ("old/a.txt", {"id": "int64"}, {}, "old/a.txt.*recursiveFileLookup"),
        ("a.txt", {"id": "int32"}, {"header": HEADER}, "Invalid schema: column id .* int64"),
        ("a.txt", {"nmae": "string"}, {"header": HEADER}, "Invalid schema: there is no column"),
        ("a.txt", {"_corrupt_record": "int32"}, {}, "Invalid schema: column _corrupt_record is"),
    ],
)
def test_a_given_schema_is_validated(tmp_path, name, columns, options, message):
    write_file(tmp_path / name, VALID)
    with pytest.raises(ValueError, match=message):
        read_source(create_source(tmp_path, **options), pa.schema(columns))
