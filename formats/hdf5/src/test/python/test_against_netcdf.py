"""Checks that Spark, with the packaged jar, reads netCDF files as netCDF4 and xarray do."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import convention_files
import netcdf_files
import pyarrow as pa
import pytest
import xarray as xr
from netcdf_oracle import read_masked_tables, read_tidy_table
from oracle import assert_arrays_equal
from pyspark.sql import SparkSession


def check_table(spark: SparkSession, path: Path, expected: pa.Table, **options: str) -> None:
    """Reads `path` with the options in the schema metadata of `expected`, and `options`."""
    options = {k.decode(): v.decode() for k, v in expected.schema.metadata.items()} | options
    actual = spark.read.format("hdf5").options(**options).load(str(path)).toArrow()
    assert actual.column_names == expected.column_names, options
    for name in expected.column_names:
        assert_arrays_equal(
            actual[name].combine_chunks(), expected[name].combine_chunks(), f"{path.name} {name}"
        )


@pytest.mark.parametrize("name", netcdf_files.WRITERS)
def test_named_file(spark: SparkSession, tmp_path: Path, name: str) -> None:
    path = tmp_path / f"{name}.nc"
    for expected in netcdf_files.WRITERS[name](path):
        check_table(spark, path, expected)


def test_public_variables_equal_netcdf4(
    spark: SparkSession, netcdf_path: Path, record_property: Callable[[str, object], None]
) -> None:
    tables = read_masked_tables(netcdf_path)
    for expected in tables:
        check_table(spark, netcdf_path, expected)
    variable_count = sum(table.num_columns for table in tables)
    record_property("outcomes", ["netCDF files"] + ["variables equal to netCDF4"] * variable_count)


def has_standard_times(file: xr.Dataset) -> bool:
    """Returns whether each time has an ISO epoch after year 0, in the standard calendar."""
    return all(
        re.search(r"since (?!0000)\d{4}-", variable.attrs["units"])
        and variable.attrs.get("calendar", "standard") in {"standard", "gregorian"}
        for variable in file.variables.values()
        if " since " in variable.attrs.get("units", "")
    )


def test_public_grids_equal_xarray(
    spark: SparkSession, netcdf_path: Path, record_property: Callable[[str, object], None]
) -> None:
    names_by_dimensions: dict[object, list[str]] = {}
    with xr.open_dataset(netcdf_path, decode_times=False, decode_coords=False) as file:
        for name, variable in file.data_vars.items():
            if variable.ndim > 1 and variable.dtype.kind in "iuf":
                names_by_dimensions.setdefault(variable.dims, []).append(str(name))
        decode_times = has_standard_times(file)
    assert names_by_dimensions
    for names in names_by_dimensions.values():
        expected = read_tidy_table(netcdf_path, names, decode_times)
        check_table(spark, netcdf_path, expected)
        check_table(
            spark,
            netcdf_path,
            expected,
            dataset=",".join(expected.column_names),
            coordinates="false",
        )
    record_property("outcomes", ["tidy tables equal to xarray"] * len(names_by_dimensions))


def test_invalid_utf8_converts_to_pandas(spark: SparkSession, tmp_path: Path) -> None:
    path = tmp_path / "physical_values.h5"
    convention_files.WRITERS["physical_values"](path)
    frame: Any = spark.read.format("hdf5").option("dataset", "latin1").load(str(path)).toPandas()
    assert frame["latin1"].tolist() == ["ascii", "°C", "°C", "éæ"]
