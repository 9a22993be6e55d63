"""The columns and filters of one query."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from ._decoder import BadFileError
from ._evolution import TypeConflictError, check_fit, match_fields
from ._filters import Predicate
from ._resolved_options import ResolvedOptions
from ._storage import DataFile
from ._widening import widen_field


@dataclass(frozen=True)
class ReadPlan:
    """What to read from each file. It is pickled for the tasks."""

    options: ResolvedOptions
    #: All columns. Each file is checked against them, so that its rows do not depend on `schema`.
    table_schema: pa.Schema
    #: The selected columns.
    schema: pa.Schema
    #: A decoder may drop a row that matches none of these, if there are any.
    conjunctions: Sequence[Sequence[Predicate]] = ()

    def get_decoded_fields(self, file: DataFile) -> list[pa.Field]:
        """Returns the table's columns that come from the content of `file`."""
        partition_names = {name.lower() for name in file.partition}
        return [
            field
            for field in self.table_schema
            if field.name != self.options.common.corrupt_record_column
            and field.name.lower() not in partition_names
            and not self.options.common.is_file_path_column(field.name)
        ]

    def match_columns(self, file: DataFile, file_schema: pa.Schema) -> dict[str, pa.Field]:
        """Maps the name of each selected column that `file` has to the decoder's field.

        Raises `BadFileError` if any column of the file does not fit the table's.
        """
        decoder = self.options.create_decoder()
        if self.table_schema is decoder.widened_schema:
            # Every file has the format's schema. Matching it would cost more than a small file.
            return {name: file_schema.field(name) for name in self.schema.names}
        fields, matches = self.get_decoded_fields(file), {}
        indices = match_fields(fields, list(file_schema), use_ids=True)
        for field, index in zip(fields, indices, strict=True):
            if index is not None:
                decoded = matches[field.name] = file_schema.field(index)
                try:
                    file_type = widen_field(decoded, decoded.name, keep_uint32=True).type
                    check_fit(file_type, field.type, field.name)
                except TypeConflictError as error:
                    raise BadFileError(str(error)) from None
        return {name: matches[name] for name in self.schema.names if name in matches}
