"""The argument `filters` of `read`, which has the form and the meaning of PyArrow's."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa
from pyarrow import compute, types

from ._casts import build_batch
from ._common_options import CommonOptions
from ._file_columns import get_file_values
from ._filters import Operator, Predicate
from ._storage import DataFile

#: Comparisons that must all hold, or a list of such lists of which one must hold.
Filters: TypeAlias = Sequence[tuple[str, str, Any]] | Sequence[Sequence[tuple[str, str, Any]]]

#: The operator of a predicate for each of PyArrow's, and whether it is negated.
_OPERATORS = {
    "=": (Operator.IN, False),
    "==": (Operator.IN, False),
    "!=": (Operator.IN, True),
    "<": (Operator.LESS_THAN, False),
    ">=": (Operator.LESS_THAN, True),
    ">": (Operator.GREATER_THAN, False),
    "<=": (Operator.GREATER_THAN, True),
    "in": (Operator.IN, False),
    "not in": (Operator.IN, True),
}
_SET_OPERATORS = ("in", "not in")


class _Comparison(NamedTuple):
    column: str
    operator: str
    value: Any


class RowFilter:
    """PyArrow evaluates the filter on the rows. Files and decoders skip what it would reject."""

    def __init__(self, filters: Filters, table_schema: pa.Schema) -> None:
        """Raises `ValueError` if `filters` is malformed or does not fit `table_schema`."""
        self._schema = table_schema
        self._conjunctions = [
            [_parse_comparison(each, table_schema) for each in conjunction]
            for conjunction in _parse_conjunctions(filters)
        ]
        self._expression = _create_expression(self._conjunctions)

    def get_column_names(self) -> list[str]:
        return [each.column for conjunction in self._conjunctions for each in conjunction]

    def get_conjunctions(self) -> list[list[Predicate]]:
        """Returns predicates that hold for every matching row, and possibly for others."""
        return [
            [
                predicate
                for each in conjunction
                if (predicate := _convert_comparison(each, self._schema.field(each.column).type))
            ]
            for conjunction in self._conjunctions
        ]

    def select_files(self, common: CommonOptions, files: Sequence[DataFile]) -> Sequence[DataFile]:
        """Omits the files whose path or partition values match no conjunction."""
        names = {common.file_path_column, *(files[0].partition if files else ())}
        conjunctions = [
            [each for each in conjunction if each.column in names]
            for conjunction in self._conjunctions
        ]
        if not (files and all(conjunctions)):
            return files
        schema = pa.schema([field for field in self._schema if field.name in names])
        rows = [build_batch(schema, {}, get_file_values(common, file, schema), 1) for file in files]
        table = pa.Table.from_batches(rows).combine_chunks()
        # No partition column has this name, because a directory's name has no null character.
        table = table.append_column("\0index", pa.array(range(len(files))))
        indices = table.filter(_create_expression(conjunctions))["\0index"]
        return [files[index] for index in indices.to_pylist()]

    def filter_batches(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """Returns the matching rows in order, in non-empty batches."""
        for batch in batches:
            table = pa.Table.from_batches([batch]).filter(self._expression)
            yield from (each for each in table.to_batches() if each.num_rows)


def _parse_conjunctions(filters: Any) -> Sequence[Sequence[object]]:
    if _is_nonempty_list(filters) and all(map(_is_nonempty_list, filters)):
        return [filters] if isinstance(filters[0][0], str) else list(filters)
    raise ValueError(
        f"Invalid filters: {filters!r}. Give a list of (column, operator, value) tuples, or a list"
        " of such lists. No list may be empty."
    )


def _is_nonempty_list(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) > 0


def _parse_comparison(given: object, schema: pa.Schema) -> _Comparison:
    def create_error(problem: str) -> ValueError:
        return ValueError(f"Invalid comparison in filters: {given!r}. {problem}.")

    if not isinstance(given, list | tuple) or len(given) != 3:
        raise create_error("Give a (column, operator, value) tuple")
    column, operator, value = given
    if column not in schema.names:
        raise create_error(f"The columns are {', '.join(schema.names)}")
    if not isinstance(operator, str) or operator not in _OPERATORS:
        raise create_error(f"The operators are {', '.join(_OPERATORS)}")
    if operator in _SET_OPERATORS:
        # PyArrow would take a string for the list of its characters.
        if isinstance(value, str | bytes) or not isinstance(value, Iterable):
            raise create_error(f"The operator '{operator}' takes a list of values")
        value = list(value)
    comparison, field = _Comparison(column, operator, value), schema.field(column)
    try:
        pa.Table.from_batches([], pa.schema([field])).filter(_create_expression([[comparison]]))
    except (pa.ArrowException, TypeError, OverflowError) as error:
        reason = str(error).partition("\n")[0]
        raise create_error(f"Give a value for the column's type, {field.type} ({reason})") from None
    return comparison


def _create_expression(conjunctions: list[list[_Comparison]]) -> compute.Expression:
    # Importing this module takes longer than reading a small file.
    from pyarrow.parquet import filters_to_expression

    return filters_to_expression(conjunctions)


def _convert_comparison(comparison: _Comparison, column_type: pa.DataType) -> Predicate | None:
    """Returns `None` if a decoder cannot apply `comparison`."""
    is_set = comparison.operator in _SET_OPERATORS
    literals = pa.array(comparison.value if is_set else [comparison.value])
    values = _convert_literals(literals.drop_null(), column_type)
    if not values:
        return None
    operator, negated = _OPERATORS[comparison.operator]
    # In PyArrow's set operators, null is a value like any other.
    matches_null = is_set and (literals.null_count > 0) != negated
    return Predicate(comparison.column, operator, values, negated, matches_null)


def _convert_literals(literals: pa.Array, column_type: pa.DataType) -> list[int | str]:
    """Returns the values of a predicate, or none unless `literals` are of the column's kind."""
    if types.is_integer(literals.type) and types.is_integer(column_type):
        # A decoder's filter has signed 64-bit values.
        if literals.type == pa.uint64():
            return []
        converted = literals
    elif literals.type.id != column_type.id:
        return []
    elif types.is_string(column_type):
        converted = literals
    elif types.is_date32(column_type):
        converted = literals.view(pa.int32())
    elif getattr(literals.type, "unit", None) == "us":
        converted = literals.view(pa.int64())
    else:
        return []
    values: list[int | str] = converted.to_pylist()
    return values
