"""Calls the format's Rust function. The messages are those of `src/host/messages.rs`."""

from __future__ import annotations

import functools
import json
import threading
from typing import NamedTuple

import pyarrow as pa
from pyarrow import types

from . import _native
from ._view_types import replace_view_types

_ARROW_TYPES = {
    "BOOLEAN": pa.bool_(),
    "INT32": pa.int32(),
    "INT64": pa.int64(),
    "FLOAT64": pa.float64(),
    "TEXT": pa.string(),
}

_Values = tuple[tuple[str, str], ...]
_SideFiles = tuple[tuple[str, bytes], ...]


class FunctionDeclaration(NamedTuple):
    name: str
    option_names: list[str]
    side_file_option_names: list[str]


def get_function_declaration() -> FunctionDeclaration | None:
    function = json.loads(_native.LIBRARY.get_declarations())["function"]
    if function is None:
        return None
    return FunctionDeclaration(
        function["name"],
        [option["name"] for option in function["options"]],
        [option["name"] for option in function["options"] if option["sideFile"]],
    )


class BoundFunction:
    """The function with its options applied, for batches of one schema."""

    def __init__(self, values: _Values, side_files: _SideFiles, schema: pa.Schema) -> None:
        options = [{"name": name, "value": value} for name, value in values]
        fields = [
            {"name": each.name, "typeName": str(each.type), "scalarTypes": _list_types(each.type)}
            for each in schema
        ]
        self._handle, signature = _native.LIBRARY.open_function(
            json.dumps(options), dict(side_files), json.dumps(fields)
        )
        self._arguments = [
            (argument["fieldIndex"], _ARROW_TYPES[argument["scalarType"]])
            for argument in json.loads(signature)["arguments"]
        ]

    def call(self, batch: pa.RecordBatch) -> tuple[pa.Array, dict[str, pa.Array]]:
        """Returns the index in `batch` of each resulting row, and the decoded columns by name."""
        arguments = [_cast_column(batch, index, data_type) for index, data_type in self._arguments]
        result = pa.record_batch(self._handle.call(arguments, batch.num_rows))
        input_indices, *columns = result.columns
        return input_indices, dict(zip(result.schema.names[1:], columns, strict=True))


def bind_function(values: _Values, side_files: _SideFiles, schema: pa.Schema) -> BoundFunction:
    """Reuses a recent result, because parsing side files can cost more than decoding a batch."""
    # A function has mutable state, so threads that shared one would run in turn.
    return _bind_for_thread(threading.get_ident(), values, side_files, schema.remove_metadata())


@functools.lru_cache(maxsize=16)
def _bind_for_thread(
    _thread_id: int, values: _Values, side_files: _SideFiles, schema: pa.Schema
) -> BoundFunction:
    return BoundFunction(values, side_files, schema)


def _list_types(data_type: pa.DataType) -> list[str]:
    """Returns the scalar types to which a column can be cast, in order of preference."""
    if types.is_dictionary(data_type):
        return _list_types(data_type.value_type)
    if types.is_null(data_type):
        return list(_ARROW_TYPES)
    if types.is_boolean(data_type):
        return ["BOOLEAN"]
    if types.is_integer(data_type):
        return ["INT32", "INT64"] if types.is_int32(data_type) else ["INT64"]
    if types.is_float64(data_type):
        # pandas stores an integer column that has nulls as float64.
        return ["FLOAT64", "INT64"]
    return ["TEXT"] if data_type in (pa.string(), pa.large_string(), pa.string_view()) else []


def _cast_column(batch: pa.RecordBatch, index: int, data_type: pa.DataType) -> pa.Array:
    try:
        return replace_view_types(batch.column(index)).cast(data_type)
    except pa.ArrowInvalid as error:
        name = batch.schema.field(index).name
        raise ValueError(f"Invalid value in the column {name}: {error}") from error
