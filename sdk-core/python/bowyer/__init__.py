"""Reads one file format as Arrow batches, with or without PySpark.

These modules are the same in every wheel that is built with Bowyer. The package of the format
`name` is `bowyer_name`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ._decoder import get_declarations
from ._errors import DamagedInputError
from ._function import create_functions
from ._query import run_query
from ._row_filter import Filters
from ._sources import Source, resolve_source
from ._tables import read_all_tables
from ._validation import validate_time_zone

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

__all__ = ["DamagedInputError", "read", "read_tables", "register"]

# The format's function of stored values, if it declares one.
globals().update(_functions := create_functions())
__all__ += list(_functions)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Any]: ...


def register(spark: SparkSession, name: str | None = None) -> None:
    """Registers the format with a session, for `spark.read` and `spark.readStream`.

    The wheel must be installed on the workers too. `name` replaces the format's name, for a session
    that also has the format's jar.
    """
    from ._spark import create_source_class

    spark.dataSource.register(create_source_class(name or __name__.removeprefix("bowyer_")))


def read(
    path: Source,
    *,
    columns: Sequence[str] | None = None,
    filters: Filters | None = None,
    use_threads: bool = True,
    **options: object,
) -> pa.RecordBatchReader:
    """Reads one or more files, directories or globs, a batch at a time and in path order.

    A path that exists is never a glob. `path` may also be the content of one file: bytes, or a
    binary file object, which is read from its position and must stay open until the reader ends.

    `options` are those of `spark.read`, and a value of `None` leaves an option unset. `columns`
    selects the columns to decode, by default all. `filters` selects rows as in
    `pyarrow.parquet.read_table`, such as `[("label", "in", ["203", "204"])]`. With `use_threads`, a
    large input is decoded on several threads, with the same result.

    Raises `ValueError` for an invalid option or filter. In the default mode, the reader raises
    `DamagedInputError` when it reaches corrupt data. After an error, every read raises it again.
    """
    # A format's own option takes precedence over this parameter, which a later release added.
    if isinstance(filters, str) and "filters" in map(str.lower, get_declarations().option_names):
        options, filters = {**options, "filters": filters}, None
    resolved, files = resolve_source(path, options)
    return run_query(resolved, files, columns, filters, use_threads=use_threads)


def read_tables(path: Source, **options: object) -> dict[str, pa.Table]:
    """Reads every table of a format with named tables into memory, in one pass over each file.

    `path`, `options` and the errors are those of `read`. Each table has the merged schema of its
    files. In mode `PERMISSIVE`, the entries of corrupt data form one more table, which has the name
    of the corrupt record column.
    """
    resolved, files = resolve_source(path, options)
    if not resolved.create_decoder().has_tables():
        raise ValueError("Cannot use read_tables: the format has no named tables. Use read.")
    # An inferred partition column is never a timestamp.
    validate_time_zone(resolved, pa.schema([]), files)
    return read_all_tables(resolved, files)
