"""Synthetic files for the test decoder in `decoder/`, and functions that read them."""

from importlib import import_module
from unittest import mock

import bowyer_lines
import pyarrow as pa
from bowyer_lines import read
from pyspark import TaskContext
from pyspark.sql.pandas.types import from_arrow_schema

HEADER = "#id:long,name:string"


def encode_lines(*lines, header=HEADER):
    return "".join(f"{line}\n" for line in (header, *lines)).encode()


def encode_rows(ids):
    return encode_lines(*(f"{row_id},n{row_id}" for row_id in ids))


def read_table(path, **options):
    return read(path, **options).read_all()


def read_ids(path, **options):
    return read_table(path, **options)["id"].to_pylist()


def create_source(path, package=bowyer_lines, **options):
    """Returns the PySpark data source. Calling it directly is much faster than a Spark query."""
    text_options = {name: str(value) for name, value in options.items()}
    source_class = import_module("._spark", package.__name__).create_source_class("test")
    return source_class({"path": str(path), **text_options})


def read_source(source, given_schema):
    """Makes the calls of a batch query with a user's schema."""
    reader = source.reader(from_arrow_schema(given_schema))
    with mock.patch.object(TaskContext, "get"):
        TaskContext.get().getLocalProperty.return_value = None
        batches = [batch for each in reader.partitions() for batch in reader.read(each)]
    return pa.Table.from_batches(batches)


VALID = encode_rows([1, 2, 3])
CORRUPT = encode_lines("1,a", "garbage", "3,c")
CORRUPT_OFFSET = CORRUPT.index(b"garbage")
#: Longer than a buffer of the host, and than a block of any codec.
LARGE_ROW_COUNT = 40_000
LARGE = encode_rows(range(LARGE_ROW_COUNT))
