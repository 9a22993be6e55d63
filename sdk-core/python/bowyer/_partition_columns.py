"""The columns that `name=value` directories add."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import pyarrow as pa
from pyarrow import compute

from ._storage import DataFile

_ZONE_OFFSET = re.compile(r"[ T][\d:.]+[-+Z]")


def parse_partition(directory_names: Sequence[str]) -> dict[str, str | None]:
    pairs = (name.split("=", 1) for name in directory_names if "=" in name)
    return {
        unquote(name): None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
        for name, value in pairs
    }


def infer_partition_fields(files: Sequence[DataFile]) -> list[pa.Field]:
    """Returns a column for each level of partition directories."""
    names = list(files[0].partition) if files else []
    for file in files:
        if list(file.partition) != names:
            raise ValueError(
                f"Cannot infer partition columns: {files[0].path} has {names}, and {file.path} has"
                f" {list(file.partition)}. Load them separately, or set recursiveFileLookup=true."
            )
    return [pa.field(name, _infer_type([file.partition[name] for file in files])) for name in names]


def validate_partition_names(file: DataFile, column_names: Sequence[str]) -> None:
    """Rejects a partition directory that would replace a column, in any letter case."""
    columns = {name.lower(): name for name in column_names}
    for name in file.partition:
        if name.lower() in columns:
            raise ValueError(
                f"Cannot read {file.path}: its partition directory {name}= has the name of the"
                f" decoded column {columns[name.lower()]}. Rename the directory, or set"
                " recursiveFileLookup=true to read without partition columns."
            )


def validate_partition_layout(files: Sequence[DataFile], inferred_names: Sequence[str]) -> None:
    """Rejects a file whose partition columns are not those that `load` inferred."""
    for file in files:
        if list(map(str.lower, file.partition)) != list(map(str.lower, inferred_names)):
            raise ValueError(
                f"Cannot read {file.path}: it has the partition columns {list(file.partition)}, but"
                f" the input was loaded with {list(inferred_names)}. Load it again, or set"
                " recursiveFileLookup=true to read all files without partition columns."
            )


def parse_partition_values(
    file: DataFile, schema: pa.Schema, time_zone: str | None
) -> dict[str, pa.Scalar]:
    """Returns the value of each column of `schema` that is a partition column of `file`."""
    texts = {name.lower(): text for name, text in file.partition.items()}
    values = {}
    for field in schema if texts else ():
        if (text := texts.get(field.name.lower())) is not None:
            try:
                values[field.name] = _parse_value(text, field.type, time_zone)
            except pa.ArrowException as error:
                raise ValueError(
                    f"Cannot read {file.path}: the partition value {field.name}={text} is not a"
                    f" valid {field.type} ({error}). Rename the directory, or give a schema with"
                    " another type. A timestamp without an offset needs the option timeZone."
                ) from None
    return values


def _parse_value(text: str, data_type: pa.DataType, time_zone: str | None) -> pa.Scalar:
    value = pa.scalar(text)
    if time_zone and getattr(data_type, "tz", None) and not _ZONE_OFFSET.search(text):
        local_time = value.cast(pa.timestamp("us"))
        value = compute.assume_timezone(local_time, time_zone, ambiguous="earliest")
    return value.cast(data_type)


def _infer_type(values: list[str | None]) -> pa.DataType:
    """Returns the narrowest type that holds all `values`."""
    for data_type in pa.int32(), pa.int64(), pa.float64(), pa.date32():
        try:
            parsed = pa.array(values, pa.string()).cast(data_type).to_pylist()
        except pa.ArrowInvalid:
            continue
        # Arrow also parses hexadecimal and `nan`, and a double would round a long serial number.
        if data_type == pa.float64() and not all(abs(value or 0) < 2**53 for value in parsed):
            break
        if not any("x" in (value or "").lower() for value in values):
            return data_type
    return pa.string()
