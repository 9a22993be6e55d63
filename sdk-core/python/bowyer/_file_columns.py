"""The columns that have one value for each file: its path, and its partition values."""

from collections.abc import Sequence

import pyarrow as pa

from ._common_options import CommonOptions
from ._partition_columns import (
    infer_partition_fields,
    parse_partition_values,
    validate_partition_names,
)
from ._storage import DataFile


def infer_file_fields(common: CommonOptions, files: Sequence[DataFile]) -> list[pa.Field]:
    """Returns the `filePathColumn`, if it is set, and then the partition columns."""
    path_fields = (
        [pa.field(common.file_path_column, pa.string())] if common.file_path_column else []
    )
    return [*path_fields, *infer_partition_fields(files)]


def validate_file_columns(
    common: CommonOptions, file: DataFile, decoded_names: Sequence[str]
) -> None:
    """Rejects a column of `file` that has the name of another or of a decoded column."""
    common.validate_file_path_column(file.partition, f"a partition column of {file.path}")
    common.validate_file_path_column(decoded_names, f"a column of {file.path}")
    validate_partition_names(file, decoded_names)


def get_file_values(
    common: CommonOptions, file: DataFile, schema: pa.Schema
) -> dict[str, pa.Scalar]:
    """Returns the value of each column of `schema` that `file` has one value for, unless null."""
    values = parse_partition_values(file, schema, common.time_zone)
    for name in filter(common.is_file_path_column, schema.names if common.file_path_column else ()):
        values[name] = pa.scalar(file.path, pa.string())
    return values
