"""Matches and merges schemas that differ between files.

All types are results of `widen_type`, with `keep_uint32` for those of a file. In a merged schema,
`uint32` stands for any mix of integers of up to 32 bits until it is widened.
`test-vectors/schema-evolution.json` has the cases.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
from pyarrow import types

from ._widening import widen_type

#: The key of the field metadata that identifies a top-level column across files.
FIELD_ID_KEY = b"bowyer.id"

_MAX_DECIMAL_PRECISION = 38
#: The number of decimal digits that each integer type needs, narrowest first. A boolean is 0 or 1.
_INTEGER_DIGITS = {
    pa.bool_(): 3,
    pa.int8(): 3,
    pa.int16(): 5,
    pa.int32(): 10,
    pa.uint32(): 10,
    pa.int64(): 19,
}
#: The types whose values each floating-point type represents exactly, narrowest first.
_FLOAT_SOURCES = {
    pa.float32(): {pa.bool_(), pa.int8(), pa.int16(), pa.float32()},
    pa.float64(): {*_INTEGER_DIGITS, pa.float32(), pa.float64()} - {pa.int64()},
}


class TypeConflictError(Exception):
    """A file's column does not fit the table's, or no column holds both."""


def match_fields(
    table_fields: Sequence[pa.Field], file_fields: Sequence[pa.Field], *, use_ids: bool = False
) -> list[int | None]:
    """Returns the index in `file_fields` of each of `table_fields`, or `None` if it is missing.

    Names match in another letter case only if neither side has that name in two letter cases.
    """
    file_ids = [_get_id(field) if use_ids else None for field in file_fields]
    by_id = {field_id: index for index, field_id in enumerate(file_ids) if field_id is not None}
    by_name = {field.name: index for index, field in enumerate(file_fields)}
    by_lower_name = {name.lower(): index for name, index in by_name.items()}
    name_counts = Counter(field.name.lower() for field in (*table_fields, *file_fields))

    def find_index(field: pa.Field) -> int | None:
        if (field_id := _get_id(field)) in by_id:
            return by_id[field_id]
        index = by_name.get(field.name)
        if index is None and name_counts[field.name.lower()] == 2:
            index = by_lower_name.get(field.name.lower())
        return index if index is None or None in (field_id, file_ids[index]) else None

    return [find_index(field) for field in table_fields]


def check_fit(file_type: pa.DataType, table_type: pa.DataType, name: str) -> None:
    """Raises `TypeConflictError` unless `table_type` holds every value of the column `name`."""
    if file_type == table_type:
        return
    if types.is_struct(file_type) and types.is_struct(table_type):
        indices = match_fields(list(table_type), list(file_type))
        for field, index in zip(table_type, indices, strict=True):
            if index is not None:
                check_fit(file_type[index].type, field.type, f"{name}.{field.name}")
    elif types.is_map(file_type) and types.is_map(table_type):
        check_fit(file_type.key_type, table_type.key_type, f"{name}.key")
        check_fit(file_type.item_type, table_type.item_type, f"{name}.value")
    elif types.is_list(file_type) and types.is_list(table_type):
        check_fit(file_type.value_type, table_type.value_type, f"{name}.element")
    elif (merged_type := _merge_numbers(table_type, file_type)) != table_type:
        remedy = (
            "No type holds both, even with mergeSchema=true, so read such files separately"
            if merged_type is None
            else f"Set mergeSchema=true to infer {widen_type(merged_type, name)}, or give a schema"
            " with that type"
        )
        raise TypeConflictError(
            f"column {name} has the type {file_type}, which does not fit the table's {table_type}."
            f" {remedy}"
        )


def merge_schemas(table_schema: pa.Schema, file_schema: pa.Schema) -> pa.Schema:
    """Widens the columns of `table_schema` for `file_schema`, and appends those that it lacks.

    Raises `TypeConflictError` if no type holds both versions of a column.
    """
    return pa.schema(_merge_fields(list(table_schema), list(file_schema), ""))


def _merge_fields(
    table_fields: list[pa.Field], file_fields: list[pa.Field], prefix: str
) -> list[pa.Field]:
    indices = match_fields(table_fields, file_fields, use_ids=not prefix)
    merged = {}
    for field, index in zip(table_fields, indices, strict=True):
        file_type = field.type if index is None else file_fields[index].type
        merged_type = _merge_types(field.type, file_type, prefix + field.name)
        merged[field.name] = field.with_type(merged_type)
    for index in sorted(set(range(len(file_fields))).difference(indices)):
        field = file_fields[index]
        if field.name in merged:
            raise TypeConflictError(f"two different columns have the name {prefix}{field.name}")
        merged[field.name] = field
    return list(merged.values())


def _merge_types(table_type: pa.DataType, file_type: pa.DataType, name: str) -> pa.DataType:
    if table_type == file_type:
        return table_type
    if types.is_struct(table_type) and types.is_struct(file_type):
        return pa.struct(_merge_fields(list(table_type), list(file_type), f"{name}."))
    if types.is_map(table_type) and types.is_map(file_type):
        return pa.map_(
            _merge_types(table_type.key_type, file_type.key_type, f"{name}.key"),
            _merge_types(table_type.item_type, file_type.item_type, f"{name}.value"),
        )
    if types.is_list(table_type) and types.is_list(file_type):
        element_name = f"{name}.element"
        return pa.list_(_merge_types(table_type.value_type, file_type.value_type, element_name))
    if (merged_type := _merge_numbers(table_type, file_type)) is None:
        raise TypeConflictError(
            f"column {name} has the type {file_type} in it and {table_type} in earlier files, and"
            " no type holds both"
        )
    return merged_type


def _merge_numbers(left: pa.DataType, right: pa.DataType) -> pa.DataType | None:
    """Returns the narrowest numeric type that holds every value of both types, if there is one."""
    if left in _INTEGER_DIGITS and right in _INTEGER_DIGITS:
        return max(left, right, key=list(_INTEGER_DIGITS).index)
    if all(each in _INTEGER_DIGITS or types.is_decimal(each) for each in (left, right)):
        scale = max(getattr(each, "scale", 0) for each in (left, right))
        precision = scale + max(map(_count_integer_digits, (left, right)))
        return pa.decimal128(precision, scale) if precision <= _MAX_DECIMAL_PRECISION else None
    float_types = (each for each, sources in _FLOAT_SOURCES.items() if {left, right} <= sources)
    return next(float_types, None)


def _count_integer_digits(data_type: pa.DataType) -> int:
    return _INTEGER_DIGITS.get(data_type) or int(data_type.precision - data_type.scale)


def _get_id(field: pa.Field) -> bytes | None:
    return (field.metadata or {}).get(FIELD_ID_KEY)
