"""Replaces Arrow's view types, which Polars exports and PyArrow's `take` does not support."""

import pyarrow as pa
from pyarrow import types


def replace_view_types(array: pa.Array) -> pa.Array:
    """Returns `array` with large strings and large binaries in place of views, at any depth."""
    data_type = _replace_type(array.type)
    return array if data_type == array.type else array.cast(data_type)


def _replace_type(data_type: pa.DataType) -> pa.DataType:
    if types.is_string_view(data_type):
        return pa.large_string()
    if types.is_binary_view(data_type):
        return pa.large_binary()
    if types.is_dictionary(data_type):
        value_type = _replace_type(data_type.value_type)
        return pa.dictionary(data_type.index_type, value_type, data_type.ordered)
    if types.is_struct(data_type):
        return pa.struct(map(_replace_field, data_type))
    if types.is_large_list(data_type):
        return pa.large_list(_replace_field(data_type.value_field))
    if types.is_list(data_type):
        return pa.list_(_replace_field(data_type.value_field))
    if types.is_fixed_size_list(data_type):
        return pa.list_(_replace_field(data_type.value_field), data_type.list_size)
    return data_type


def _replace_field(field: pa.Field) -> pa.Field:
    return field.with_type(_replace_type(field.type))
