"""Checks a plan on the driver, so that a user's mistake is never reported as corrupt input."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from ._common_options import CommonOptions
from ._decoder import BadFileError, get_declarations
from ._evolution import match_fields
from ._file_columns import validate_file_columns
from ._partition_columns import parse_partition_values
from ._plan import ReadPlan
from ._resolved_options import ResolvedOptions
from ._schemas import MissingSelection, read_file_schema, reject_missing_selection
from ._storage import DataFile
from ._widening import widen_type

#: How many files are compared with a user's schema before it is rejected.
_MAX_SAMPLE_FILE_COUNT = 20


def validate_files(plan: ReadPlan, files: Sequence[DataFile]) -> None:
    """Checks the partition directories of `files`, and the plan against a fixed schema."""
    decoder, common = plan.options.create_decoder(), plan.options.common
    fixed_schema = decoder.get_schema()
    for file in {tuple(file.partition): file for file in files}.values():
        if fixed_schema is not None:
            validate_file_columns(common, file, fixed_schema.names)
            _validate_fixed_columns(plan.get_decoded_fields(file), fixed_schema)
        # The task that reads a bad file reports it.
        elif file.partition and isinstance(schema := read_file_schema(decoder, file), pa.Schema):
            validate_file_columns(common, file, schema.names)
    for file in {tuple(file.partition.items()): file for file in files}.values():
        parse_partition_values(file, plan.table_schema, common.time_zone)
    if files:
        validate_time_zone(plan.options, plan.table_schema, files)


def validate_given_schema(plan: ReadPlan, list_files: Callable[[], Sequence[DataFile]]) -> None:
    """Rejects a user's schema that suits none of the first files that have their own schema."""
    common = plan.options.common
    _validate_added_columns(common, plan.table_schema)
    decoder = plan.options.create_decoder()
    if decoder.get_schema() is not None:
        return
    files = list_files()
    problems: list[str] = []
    missing: list[set[str] | MissingSelection] = []
    for index, file in enumerate(files):
        # The selection is reported as missing only after all files are examined.
        if index - len(missing) >= _MAX_SAMPLE_FILE_COUNT and (problems or not missing):
            break
        result = read_file_schema(decoder, file)
        if isinstance(result, set | MissingSelection):
            missing.append(result)
        elif isinstance(result, pa.Schema):
            validate_file_columns(common, file, result.names)
            if (problem := _describe_mismatch(plan, file, result)) is None:
                return
            problems.append(problem)
    if problems:
        raise ValueError(f"Invalid schema: {problems[0]}. Omit the schema to infer one.")
    reject_missing_selection(plan.options, missing)


def validate_time_zone(
    options: ResolvedOptions, schema: pa.Schema, files: Sequence[DataFile]
) -> None:
    """Rejects a `timeZone` that has no effect, if the user may have meant `recordedTimeZone`."""
    time_zone = options.common.time_zone
    if time_zone is None or "recordedTimeZone" not in get_declarations().option_names:
        return
    names = {name.lower() for file in files for name in file.partition}
    if not any(each.name.lower() in names and getattr(each.type, "tz", None) for each in schema):
        raise ValueError(
            f"Option timeZone ({time_zone}) has no effect here: it applies only to timestamp"
            " partition columns. For times that were recorded without an offset, set"
            " recordedTimeZone instead."
        )


def _validate_added_columns(common: CommonOptions, schema: pa.Schema) -> None:
    for name, data_type in zip(schema.names, schema.types, strict=True):
        is_added = name == common.corrupt_record_column or common.is_file_path_column(name)
        if is_added and data_type != pa.string():
            raise ValueError(f"Invalid schema: column {name} is {data_type}. Make it a STRING.")
    if common.file_path_column and not any(map(common.is_file_path_column, schema.names)):
        raise ValueError(
            f"Invalid schema: option filePathColumn is '{common.file_path_column}', but the schema"
            " has no such column. Add it as a STRING, or remove the option."
        )


def _describe_mismatch(plan: ReadPlan, file: DataFile, file_schema: pa.Schema) -> str | None:
    try:
        if plan.match_columns(file, file_schema) or not plan.get_decoded_fields(file):
            return None
    except BadFileError as error:
        return f"in {file.path}, {error}"
    return f"it has none of the columns of {file.path}, which are {', '.join(file_schema.names)}"


def _validate_fixed_columns(fields: Sequence[pa.Field], fixed_schema: pa.Schema) -> None:
    for field, index in zip(fields, match_fields(fields, list(fixed_schema)), strict=True):
        if index is None:
            names = ", ".join(fixed_schema.names)
            problem = f"there is no column {field.name}; the columns are {names}"
        elif (actual_type := widen_type(fixed_schema[index].type, field.name)) != widen_type(
            field.type, field.name
        ):
            problem = f"column {field.name} has the type {actual_type}, not {field.type}"
        else:
            continue
        raise ValueError(
            f"Invalid schema: {problem}. Give some or all of the format's columns, with their"
            " types."
        )
