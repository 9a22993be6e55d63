"""The format's function of stored values, as a function of Arrow tables."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from ._bound_function import FunctionDeclaration, bind_function, get_function_declaration
from ._option_names import OptionNameValidator
from ._resolved_options import read_side_file
from ._view_types import replace_view_types

#: A table is decoded in batches of this many rows, because a string array is limited to 2 GiB.
_MAX_BATCH_ROW_COUNT = 65_536


def create_functions() -> dict[str, Callable[..., Any]]:
    """Returns the format's function by its name, or nothing if the format declares none."""
    declaration = get_function_declaration()
    if declaration is None:
        return {}

    def decode(table: Any, *, columns: Sequence[str] | None = None, **options: object) -> Any:
        """Decodes stored values, and returns a row for each result beside its input columns.

        A `pyarrow.RecordBatch`, a `pyarrow.RecordBatchReader` or an iterator of batches gives a
        result of the same kind. Anything else that `pyarrow.table` accepts, such as a pandas or
        Polars frame, gives a `pyarrow.Table`. `columns` selects among the input's columns and the
        decoded ones, by default all. An option whose value is `None` is unset.

        Raises `ValueError` for an invalid option, a missing column or an invalid value.
        """
        return _decode_input(table, _Call(declaration, columns, options))

    # With these names, pickle finds the function in a Spark worker's copy of the package.
    decode.__name__ = decode.__qualname__ = declaration.name
    decode.__module__ = __name__.rpartition(".")[0]
    return {declaration.name: decode}


def _decode_input(table: Any, call: _Call) -> Any:
    if isinstance(table, pa.RecordBatch):
        return call.decode_batch(table)
    if isinstance(table, pa.RecordBatchReader):
        batches = map(call.decode_batch, table)
        return pa.RecordBatchReader.from_batches(call.get_schema(table.schema), batches)
    if isinstance(table, Iterator):
        return map(call.decode_batch, table)
    table = pa.table(table)
    schema = call.get_schema(table.schema)
    return pa.Table.from_batches(
        map(call.decode_batch, table.to_batches(_MAX_BATCH_ROW_COUNT)), schema
    )


class _Call:
    """One call of the function. Its side files are read once, however many batches it has."""

    def __init__(
        self,
        declaration: FunctionDeclaration,
        columns: Sequence[str] | None,
        options: Mapping[str, object],
    ) -> None:
        given = {name: str(value) for name, value in options.items() if value is not None}
        validator = OptionNameValidator(declaration.option_names, strict=True)
        for name in given:
            validator.validate(name)
        self._values = tuple(
            (declared_name, value)
            for declared_name, (name, value) in itertools.product(
                declaration.option_names, given.items()
            )
            if name.lower() == declared_name.lower()
        )
        self._side_files = tuple(
            (name, read_side_file(name, path))
            for name, path in self._values
            if name in declaration.side_file_option_names
        )
        self._columns = columns

    def get_schema(self, input_schema: pa.Schema) -> pa.Schema:
        """Validates the input's columns, and returns the schema of the result."""
        arrays = [pa.nulls(0, field.type) for field in input_schema]
        return self.decode_batch(pa.RecordBatch.from_arrays(arrays, schema=input_schema)).schema

    def decode_batch(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        function = bind_function(self._values, self._side_files, batch.schema)
        input_indices, decoded = function.call(batch)
        names = self._select_names(batch.schema.names, list(decoded))
        arrays = [
            decoded[name]
            if name in decoded
            else replace_view_types(batch[name]).take(input_indices)
            for name in names
        ]
        return pa.RecordBatch.from_arrays(arrays, names)

    def _select_names(self, input_names: list[str], decoded_names: list[str]) -> list[str]:
        all_names = [*input_names, *decoded_names]
        if self._columns is None:
            if duplicates := [name for name in all_names if all_names.count(name) > 1]:
                raise ValueError(
                    f"The result would have two columns named {duplicates[0]}. Rename or drop the"
                    " input's column, or select the result's columns with columns=."
                )
            return all_names
        if unknown := [name for name in self._columns if name not in all_names]:
            raise ValueError(
                f"Invalid name in columns: '{unknown[0]}'. The columns are {', '.join(all_names)}."
            )
        return list(self._columns)
