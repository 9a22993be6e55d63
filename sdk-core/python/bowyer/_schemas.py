"""Infers a table's schema from its format, its files and its partition directories."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple, TypeAlias

import pyarrow as pa

from ._common_options import Mode
from ._decoder import BadFileError, Decoder, MissingSelectionError, MissingTableError
from ._errors import DamagedInputError, create_bad_file_error, create_missing_table_error
from ._evolution import TypeConflictError, merge_schemas
from ._file_columns import infer_file_fields, validate_file_columns
from ._input import open_input
from ._resolved_options import ResolvedOptions, validate_corrupt_record_column
from ._storage import DataFile
from ._widening import widen_schema


class MissingSelection(NamedTuple):
    """A bad file that lacks what the options select. If every file does, they are invalid."""

    path: str
    reason: str


#: A file's schema, why it is a bad file, its table names if it lacks the selected table, or `None`
#: if it decompresses to nothing.
SchemaResult: TypeAlias = pa.Schema | DamagedInputError | MissingSelection | set[str] | None


def infer_schema(options: ResolvedOptions, files: Sequence[DataFile]) -> pa.Schema:
    """Returns the decoded columns, the corrupt record column if any, and the file columns."""
    decoder, common = options.create_decoder(), options.common
    schema = decoder.widened_schema
    if schema is None:
        schema = widen_schema(_infer_decoded_schema(options, decoder, files))
    if common.mode is Mode.PERMISSIVE:
        validate_corrupt_record_column(common, schema.names)
        schema = schema.append(pa.field(common.corrupt_record_column, pa.string()))
    file_fields = infer_file_fields(common, files)
    if not file_fields:
        return schema
    common.validate_file_path_column(schema.names, "a column of the format")
    if files:
        validate_file_columns(common, files[0], schema.names)
    return pa.schema([*schema, *file_fields])


def read_file_schema(decoder: Decoder, file: DataFile) -> SchemaResult:
    with closing(open_input(file)) as file_input:
        try:
            if not file_input.read_at(0, 1) and file_input.truncation_reason is None:
                return None
            return decoder.open_file(file_input).schema
        except (BadFileError, MissingTableError) as error:
            if isinstance(error, MissingTableError) and file_input.truncation_reason is None:
                return set(error.args[0])
            reason = file_input.truncation_reason or str(error)
            if isinstance(error, MissingSelectionError):
                return MissingSelection(file.path, reason)
            return create_bad_file_error(file.path, reason)
        finally:
            file_input.check_storage()


def reject_missing_selection(
    options: ResolvedOptions, results: Sequence[set[str] | MissingSelection]
) -> None:
    """Raises `ValueError` if there are `results`. Call it if no file has a schema."""
    if table_names := [each for each in results if isinstance(each, set)]:
        raise create_missing_table_error(options.values.get("table"), set().union(*table_names))
    if results:
        path, reason = results[0]
        raise ValueError(f"Invalid options: they match no input file. In {path}: {reason}")


def merge_file_schemas(schemas: Iterable[tuple[DataFile, pa.Schema]], subject: str) -> pa.Schema:
    """Returns the union of `schemas`. `subject` names what is merged, for the `ValueError`."""
    merged, previous = pa.schema([]), pa.schema([])
    for file, schema in schemas:
        try:
            if not schema.equals(previous, check_metadata=True):
                merged = merge_schemas(merged, widen_schema(schema, keep_uint32=True))
                previous = schema
        except TypeConflictError as error:
            raise ValueError(
                f"Cannot merge {subject} of {file.path}: {error}. Read such files separately."
            ) from None
    return widen_schema(merged)


def _infer_decoded_schema(
    options: ResolvedOptions, decoder: Decoder, files: Sequence[DataFile]
) -> pa.Schema:
    read_schema = partial(read_file_schema, decoder)
    if not options.common.merge_schema:
        return next(_select_schemas(options, files, map(read_schema, files)))[1]
    # A Python source cannot start a Spark job. The decoder releases the GIL, so threads help.
    executor = ThreadPoolExecutor()
    try:
        schemas = _select_schemas(options, files, executor.map(read_schema, files))
        return merge_file_schemas(schemas, "the schema")
    finally:
        executor.shutdown(cancel_futures=True)


def _select_schemas(
    options: ResolvedOptions, files: Sequence[DataFile], results: Iterable[SchemaResult]
) -> Iterator[tuple[DataFile, pa.Schema]]:
    """Yields at least one schema. Except in `FAILFAST`, leaves bad files to the tasks."""
    has_schema = False
    first_error: DamagedInputError | None = None
    missing: list[set[str] | MissingSelection] = []
    for file, result in zip(files, results, strict=True):
        if isinstance(result, set | MissingSelection):
            missing.append(result)
        elif isinstance(result, DamagedInputError):
            if options.common.mode is Mode.FAILFAST:
                raise result
            first_error = first_error or result
        elif result is not None:
            has_schema = True
            yield file, result
    if has_schema:
        return
    reject_missing_selection(options, missing)
    raise first_error or ValueError("Cannot infer a schema: the input has no file. Give a schema.")
