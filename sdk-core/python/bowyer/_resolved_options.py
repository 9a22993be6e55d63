"""A user's paths and options, validated on the driver."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ._common_options import COMMON_OPTION_NAMES, CommonOptions
from ._decoder import Decoder, get_declarations
from ._listing import validate_output_paths
from ._option_names import OptionNameValidator
from ._storage import qualify_path, read_head

_MAX_SIDE_FILE_BYTES = 16 << 20
_OVERRIDABLE_NAMES = {"mergeschema", "timezone", "filepathcolumn"}


@dataclass(frozen=True)
class ResolvedOptions:
    """Qualified paths, parsed options and side-file contents. It is pickled for the tasks."""

    paths: list[str]
    #: The given values, by declared name.
    values: dict[str, str]
    side_files: dict[str, bytes]
    common: CommonOptions

    @staticmethod
    def resolve(
        paths: Sequence[str] | None, given: Mapping[str, str], *, strict: bool
    ) -> ResolvedOptions:
        """Raises `ValueError` for an invalid option or, if `strict`, for any unknown one.

        `paths` is `None` for an input that is not in a file system.
        """
        if paths is not None and not paths:
            raise ValueError("Cannot read without a path. Give a file, a directory or a glob.")
        format_option_names = get_declarations().option_names
        values = select_declared_options(given, format_option_names, strict=strict)
        common = parse_common_options(values, format_option_names)
        common = replace(
            common,
            bad_records_path=common.bad_records_path and qualify_path(common.bad_records_path),
            metrics_path=common.metrics_path and qualify_path(common.metrics_path),
            base_path=common.base_path and qualify_path(common.base_path),
        )
        qualified_paths = [qualify_path(path) for path in paths or ()]
        validate_output_paths(qualified_paths, common)
        resolved = ResolvedOptions(qualified_paths, values, read_side_files(values), common)
        if (schema := resolved.create_decoder().get_schema()) is not None:
            validate_corrupt_record_column(common, schema.names)
            common.validate_file_path_column(schema.names, "a column of the format")
        return resolved

    def create_decoder(self) -> Decoder:
        return _create_decoder(tuple(self.values.items()), tuple(self.side_files.items()))


@functools.lru_cache(maxsize=4)
def _create_decoder(
    values: tuple[tuple[str, str], ...], side_files: tuple[tuple[str, bytes], ...]
) -> Decoder:
    """A decoder is immutable, and parsing its side files can cost far more than a small read."""
    return Decoder(dict(values), dict(side_files))


def select_declared_options(
    given: Mapping[str, str], format_option_names: Sequence[str], *, strict: bool
) -> dict[str, str]:
    """Validates all names, and returns the declared options. The others may be credentials."""
    declared_names = [*format_option_names, *COMMON_OPTION_NAMES]
    validator = OptionNameValidator(declared_names, strict=strict)
    for name in given:
        validator.validate(name)
    values = {name.lower(): value for name, value in given.items()}
    return {name: values[name.lower()] for name in declared_names if name.lower() in values}


def parse_common_options(
    values: Mapping[str, str], format_option_names: Sequence[str]
) -> CommonOptions:
    """A format's own option takes precedence over one that a later release added to the host."""
    overridden_names = _OVERRIDABLE_NAMES & set(map(str.lower, format_option_names))
    return CommonOptions.parse(
        {name: value for name, value in values.items() if name.lower() not in overridden_names}
    )


def validate_corrupt_record_column(common: CommonOptions, decoded_names: Sequence[str]) -> None:
    if common.corrupt_record_column.lower() in map(str.lower, decoded_names):
        raise ValueError(
            f"Option columnNameOfCorruptRecord is '{common.corrupt_record_column}', which is a"
            " column of the format. Choose another name."
        )


def read_side_files(values: Mapping[str, str]) -> dict[str, bytes]:
    """Returns the current content of each side file that `values` names, by option name."""
    names = get_declarations().side_file_option_names
    return {name: read_side_file(name, values[name]) for name in names if name in values}


def read_side_file(option_name: str, path: str) -> bytes:
    prefix = f"Cannot read '{path}' for option {option_name}"
    try:
        content = read_head(qualify_path(path), _MAX_SIDE_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise ValueError(f"{prefix}: {error}") from error
    if len(content) > _MAX_SIDE_FILE_BYTES:
        raise ValueError(f"{prefix}: it exceeds the limit of 16 MiB. Check the path.")
    return content
