"""Converts decoded arrays to the columns of a table."""

from collections.abc import Mapping

import pyarrow as pa
from pyarrow import types

from ._evolution import match_fields


def build_batch(
    schema: pa.Schema,
    arrays: Mapping[str, pa.Array],
    constants: Mapping[str, pa.Scalar],
    row_count: int,
) -> pa.RecordBatch:
    """Takes each column of `schema` from `arrays` or `constants`. The others are null."""

    def build_column(field: pa.Field) -> pa.Array:
        if field.name in arrays:
            return cast_array(arrays[field.name], field.type)
        if field.name in constants:
            return pa.repeat(constants[field.name], row_count)
        return pa.nulls(row_count, field.type)

    return pa.RecordBatch.from_arrays([build_column(field) for field in schema], schema=schema)


def cast_array(array: pa.Array, data_type: pa.DataType) -> pa.Array:
    """`array` must fit `data_type`. Unlike `Array.cast`, matches struct fields as columns match."""
    if array.type == data_type:
        return array
    if types.is_boolean(array.type):  # PyArrow has no cast from a boolean to a decimal.
        return array.cast(pa.int8()).cast(data_type)
    if not types.is_nested(data_type):
        return array.cast(data_type)
    if types.is_dictionary(array.type):
        return cast_array(array.dictionary_decode(), data_type)
    if types.is_struct(data_type):
        return _cast_struct(array, data_type)
    if types.is_map(data_type):
        keys = cast_array(array.keys, data_type.key_type)
        items = cast_array(array.items, data_type.item_type)
        fields = [data_type.key_field, data_type.item_field]
        values = pa.StructArray.from_arrays([keys, items], fields=fields)
    else:
        array = array.cast(pa.list_(array.type.value_field))
        values = cast_array(array.values, data_type.value_type)
    validity_and_offsets = array.buffers()[:2]
    return pa.Array.from_buffers(
        data_type, len(array), validity_and_offsets, array.null_count, array.offset, [values]
    )


def _cast_struct(array: pa.StructArray, data_type: pa.StructType) -> pa.Array:
    indices = match_fields(list(data_type), list(array.type))
    children = [
        pa.nulls(len(array), field.type)
        if index is None
        else cast_array(array.field(index), field.type)
        for field, index in zip(data_type, indices, strict=True)
    ]
    validity = array.is_valid().buffers()[1] if array.null_count else None
    return pa.Array.from_buffers(data_type, len(array), [validity], children=children)
