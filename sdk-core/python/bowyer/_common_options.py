"""The options that every wheel has. `sdk-core/test-vectors/common-options.json` has their cases."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

COMMON_OPTION_NAMES = (
    "mode",
    "badRecordsPath",
    "metricsPath",
    "columnNameOfCorruptRecord",
    "filePathColumn",
    "batchSize",
    "splitFiles",
    "mergeSchema",
    "timeZone",
    "maxPartitionBytes",
    "filterPushdown",
    "basePath",
    "pathGlobFilter",
    "recursiveFileLookup",
)


class Mode(Enum):
    """How corrupt data is handled. `badRecordsPath` implies `DROPMALFORMED`."""

    FAILFAST = "FAILFAST"
    DROPMALFORMED = "DROPMALFORMED"
    PERMISSIVE = "PERMISSIVE"


@dataclass(frozen=True)
class CommonOptions:
    """The parsed values. `None` stands for an unset option that has no default."""

    mode: Mode
    bad_records_path: str | None
    metrics_path: str | None
    corrupt_record_column: str
    file_path_column: str | None
    batch_size: int
    split_files: bool
    merge_schema: bool
    #: The zone of timestamps in the names of partition directories.
    time_zone: str | None
    max_partition_bytes: int | None
    filter_pushdown: bool
    base_path: str | None
    path_glob_filter: str | None
    recursive_file_lookup: bool | None

    @staticmethod
    def parse(values: Mapping[str, str]) -> CommonOptions:
        """Parses `values`, whose keys are spelled as in `COMMON_OPTION_NAMES`."""
        parser = _ValueParser(values)
        mode = parser.parse_mode("mode")
        bad_records_path = parser.parse_text("badRecordsPath", "a path")
        if mode and bad_records_path:
            raise ValueError(
                f"Cannot set both mode ({mode.value}) and badRecordsPath ({bad_records_path})."
                " Remove one."
            )
        corrupt_record_column = parser.parse_text("columnNameOfCorruptRecord", "a name")
        options = CommonOptions(
            mode=mode or (Mode.DROPMALFORMED if bad_records_path else Mode.FAILFAST),
            bad_records_path=bad_records_path,
            metrics_path=parser.parse_text("metricsPath", "a path"),
            corrupt_record_column=corrupt_record_column or "_corrupt_record",
            file_path_column=parser.parse_text("filePathColumn", "a name"),
            batch_size=parser.parse_positive_integer("batchSize", 1 << 20) or 8192,
            split_files=parser.parse_boolean("splitFiles") is not False,
            merge_schema=parser.parse_boolean("mergeSchema") is True,
            time_zone=values.get("timeZone"),
            max_partition_bytes=parser.parse_positive_integer("maxPartitionBytes", 2**63 - 1),
            filter_pushdown=parser.parse_boolean("filterPushdown") is True,
            base_path=parser.parse_text("basePath", "a path"),
            path_glob_filter=values.get("pathGlobFilter"),
            recursive_file_lookup=parser.parse_boolean("recursiveFileLookup"),
        )
        options.validate_file_path_column(
            [options.corrupt_record_column], "the value of columnNameOfCorruptRecord"
        )
        return options

    def is_file_path_column(self, name: str) -> bool:
        return self.file_path_column is not None and name.lower() == self.file_path_column.lower()

    def validate_file_path_column(self, names: Iterable[str], description: str) -> None:
        """Rejects a `filePathColumn` that is among `names`, each of which is `description`."""
        if self.file_path_column is not None and any(map(self.is_file_path_column, names)):
            raise ValueError(
                f"Option filePathColumn is '{self.file_path_column}', which is {description}."
                " Choose another name."
            )


class _ValueParser:
    """Each method returns `None` for an unset option and raises `ValueError` for an invalid one."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = values

    def parse_text(self, name: str, expected: str) -> str | None:
        return self._values[name] if self._match(name, r"(?s).+", expected) else None

    def parse_mode(self, name: str) -> Mode | None:
        modes = list(Mode.__members__)
        text = self._match(name, "|".join(modes), f"one of {', '.join(modes)}")
        return Mode(text.upper()) if text else None

    def parse_boolean(self, name: str) -> bool | None:
        text = self._match(name, "true|false", "true or false")
        return text.lower() == "true" if text else None

    def parse_positive_integer(self, name: str, maximum: int) -> int | None:
        expected = f"a whole number from 1 to {maximum}"
        text = self._match(name, r"\+?\d+", expected)
        if text and not 1 <= int(text) <= maximum:
            raise self._create_error(name, expected)
        return int(text) if text else None

    def _match(self, name: str, pattern: str, expected: str) -> str | None:
        """Returns the stripped value, which must match `pattern` in any letter case."""
        if name not in self._values:
            return None
        text = self._values[name].strip()
        if not re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
            raise self._create_error(name, expected)
        return text

    def _create_error(self, name: str, expected: str) -> ValueError:
        return ValueError(f"Option {name} is '{self._values[name]}'. It takes {expected}.")
