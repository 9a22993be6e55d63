"""The type that Spark reads for each Arrow type, as in `test-vectors/type-widening.json`."""

from functools import partial

import pyarrow as pa
from pyarrow import types

#: The metadata key of an `int64` field that holds `uint32` values.
_UINT32_KEY = b"bowyer.uint32"
_WIDENED_TYPES = {
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
    pa.float16(): pa.float32(),
    pa.large_string(): pa.string(),
    pa.string_view(): pa.string(),
    pa.large_binary(): pa.binary(),
    pa.binary_view(): pa.binary(),
}
_SUPPORTED_TYPE_CHECKS = (
    types.is_null,
    types.is_boolean,
    types.is_signed_integer,
    types.is_floating,
    types.is_decimal128,
    types.is_date32,
    types.is_string,
    types.is_binary,
)


def widen_schema(schema: pa.Schema, *, keep_uint32: bool = False) -> pa.Schema:
    """Returns nullable columns that Spark can read and that hold every value of `schema`."""
    return pa.schema([widen_field(field, field.name, keep_uint32) for field in schema])


def widen_type(
    data_type: pa.DataType, column_name: str, *, keep_uint32: bool = False
) -> pa.DataType:
    """Raises `TypeError`, naming `column_name`, if no Spark type holds every value.

    Schema evolution sets `keep_uint32`, because `uint32` fits `float64` and `int64` does not.
    """
    widen = partial(widen_type, column_name=column_name, keep_uint32=keep_uint32)
    if keep_uint32 and types.is_uint32(data_type):
        return data_type
    if data_type in _WIDENED_TYPES:
        return _WIDENED_TYPES[data_type]
    if any(check(data_type) for check in _SUPPORTED_TYPE_CHECKS):
        return data_type
    if types.is_dictionary(data_type):
        return widen(data_type.value_type)
    if types.is_fixed_size_binary(data_type):
        return pa.binary()
    if types.is_timestamp(data_type) and data_type.unit != "ns":
        return pa.timestamp("us", data_type.tz and "UTC")
    if types.is_duration(data_type) and data_type.unit != "ns":
        return pa.duration("us")
    if types.is_struct(data_type):
        return pa.struct([widen_field(field, column_name, keep_uint32) for field in data_type])
    if types.is_map(data_type):
        return pa.map_(widen(data_type.key_type), widen(data_type.item_type))
    if isinstance(data_type, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.list_(widen_field(data_type.value_field, column_name, keep_uint32).type)
    raise TypeError(
        f"Cannot convert column {column_name} to a Spark type without loss: it contains"
        f" {data_type}. Use another type in the decoder's schema."
    )


def widen_field(field: pa.Field, column_name: str, keep_uint32: bool) -> pa.Field:
    data_type = widen_type(field.type, column_name, keep_uint32=keep_uint32)
    metadata = dict(field.metadata or {})
    if metadata.pop(_UINT32_KEY, None) and keep_uint32:
        data_type = pa.uint32()
    return pa.field(field.name, data_type, metadata=metadata or None)
