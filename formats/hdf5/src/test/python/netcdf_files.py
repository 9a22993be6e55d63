"""Synthetic netCDF files. Each function writes one, and returns the tables expected from it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import pyarrow as pa
from file_writers import make_range
from netcdf_oracle import read_masked_tables, read_tidy_table

NUMERIC_DTYPES = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8")


def add_variable(
    file: netCDF4.Dataset,
    name: str,
    dimensions: tuple[str, ...],
    stored: Any,
    attributes: dict[str, Any] | None = None,
    **storage: Any,
) -> None:
    """Writes `stored` unchanged at the start of a new variable."""
    variable = file.createVariable(name, stored.dtype, dimensions, **storage)
    variable.setncatts(attributes or {})
    variable.set_auto_maskandscale(False)
    variable[tuple(slice(length) for length in stored.shape) or ...] = stored


def write_mask_rules(path: Path) -> list[pa.Table]:
    rules: dict[str, tuple[str, dict[str, Any]]] = {
        "valid_range": ("i2", {"valid_range": np.array([0, 100], "i2"), "valid_max": 5}),
        "valid_min": ("f4", {"valid_min": 0.5, "missing_value": np.float32(100)}),
        "valid_max": ("u8", {"valid_max": np.uint64(100)}),
        "unsigned": ("i1", {"_Unsigned": "true", "valid_range": np.array([1, -2], "i1")}),
        "float_scale": ("i2", {"scale_factor": np.float32(0.01)}),
        "float_both": ("u1", {"scale_factor": np.float32(0.1), "add_offset": np.float32(273.15)}),
        "double_offset": ("i2", {"scale_factor": np.float32(0.01), "add_offset": 0.1}),
        "wide_stored": ("i4", {"scale_factor": np.float32(0.01), "valid_min": np.int32(0)}),
        "float_stored": ("f4", {"add_offset": np.float32(0.1)}),
    }
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("n", 6)
        for name, (dtype, attributes) in rules.items():
            add_variable(
                file, name, ("n",), np.array([-1, -2, 0, 10, 100, 127]).astype(dtype), attributes
            )
        for dtype in NUMERIC_DTYPES:
            add_variable(file, f"unwritten_{dtype}", ("n",), make_range(2, dtype=dtype))
        file.createVariable("unwritten_scalar", "f4")
    return read_masked_tables(path)


def write_unlimited_dimensions(path: Path) -> list[pa.Table]:
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("time", None)
        file.createDimension("level", 5)
        add_variable(file, "time", ("time",), make_range(30, dtype="f8"), chunksizes=(8,))
        add_variable(file, "longest", ("time", "level"), make_range(40, 5), chunksizes=(4, 2))
        add_variable(file, "shorter", ("time", "level"), make_range(7, 5), chunksizes=(4, 2))
        add_variable(file, "/g/inner", ("level", "time"), make_range(5, 7), chunksizes=(2, 4))
        add_variable(file, "filled", ("time",), make_range(3, dtype="f4"), fill_value=-9)
        add_variable(file, "big_endian", ("time",), make_range(5, dtype=">i2"), endian="big")
        file.createVariable("unwritten", "i8", ("time",))
        # This variable has the name of a dimension, but is not its coordinate.
        add_variable(file, "level", ("time",), make_range(9))
    # netCDF4 misplaces the values of "inner", whose tail is on an inner axis.
    return read_masked_tables(path)[:1]


def write_grid(path: Path) -> list[pa.Table]:
    with netCDF4.Dataset(path, "w") as file:
        for name, length in {"time": 20, "lat": 3, "lon": 5, "bounds": 2}.items():
            file.createDimension(name, length)
        units = {"units": "hours since 2020-01-02", "bounds": "time_bounds"}
        add_variable(file, "time", ("time",), make_range(20, dtype="f8") * 1.5, units)
        add_variable(file, "time_bounds", ("time", "bounds"), make_range(20, 2))
        add_variable(file, "lat", ("lat",), make_range(3, dtype="f4") + 10, fill_value=np.nan)
        add_variable(file, "lon", ("lon",), make_range(5) * 7, chunksizes=(2,), fletcher32=True)
        add_variable(
            file,
            "air",
            ("time", "lat", "lon"),
            make_range(20, 3, 5, dtype="i2"),
            {"scale_factor": 0.01, "add_offset": 270.0, "units": "K"},
            fill_value=17,
            chunksizes=(2, 2, 5),
            zlib=True,
        )
        add_variable(file, "height", ("lat", "lon"), make_range(3, 5, dtype="f8"))
        add_variable(file, "zonal", ("time", "lat"), make_range(20, 3, dtype="i2"))
        add_variable(file, "meridional", ("time", "lon"), make_range(20, 5, dtype="i1"))
        add_variable(file, "transposed", ("lon", "lat"), make_range(5, 3))
    return [
        read_tidy_table(path, ["air"]),
        read_tidy_table(path, ["air", "height", "zonal", "meridional"]),
        read_tidy_table(path, ["height"]),
        read_tidy_table(path, ["time_bounds"]),
    ]


def write_time_units(path: Path) -> list[pa.Table]:
    times: dict[str, tuple[str, str, list[float]]] = {
        "days since 1850-1-1": ("f8", "gregorian", [60_000.25, -0.5, np.nan]),
        "hours since 1800-01-01 00:00:0.0": ("f4", "standard", [1_867_128, 0.5, 1]),
        "minutes since 2020-01-02T03:04Z": ("i4", "proleptic_gregorian", [0, -5, 7]),
        "seconds since 1992-10-08 15:15:42.5 -06:00": ("f8", "standard", [0, 0.000_001, 1e9]),
        "milliseconds since 2020-01-02 00:00:00 UTC": ("i8", "standard", [1, 2, -(2**63)]),
        "nanoseconds since 1970-01-01": ("i8", "standard", [1_600_000_000_000_001_000, 0, -1_000]),
    }
    with netCDF4.Dataset(path, "w") as file:
        file.createDimension("n", 3)
        for index, (units, (dtype, calendar, values)) in enumerate(times.items()):
            attributes = {"units": units, "calendar": calendar}
            add_variable(file, f"time_{index}", ("n",), np.array(values, dtype), attributes)
    return [read_tidy_table(path, [f"time_{index}" for index in range(len(times))])]


def write_strings(path: Path) -> list[pa.Table]:
    def split_strings(strings: Any) -> Any:
        return np.array(strings, "S3")[..., np.newaxis].view("S1")

    with netCDF4.Dataset(path, "w") as file:
        for name, length in {"station": 3, "sample": 2, "length": 3}.items():
            file.createDimension(name, length)
        add_variable(file, "station", ("station", "length"), split_strings(["abc", "de", "f"]))
        add_variable(file, "value", ("station", "sample"), make_range(3, 2))
        notes = split_strings([["a", "bc"], ["", "def"], ["gh", "i"]])
        add_variable(file, "note", ("station", "sample", "length"), notes, chunksizes=(2, 1, 2))
        add_variable(file, "sensor", ("sample", "length"), split_strings(["x", "yz"]))
        add_variable(file, "title", ("length",), split_strings("ok"))
        # A numeric variable also has this dimension, so it is not the length of a string.
        add_variable(file, "flag", ("sample",), np.array(["y", "n"], "S1"))
    return [
        read_tidy_table(path, ["value"]),
        read_tidy_table(path, ["value", "note", "sensor", "title", "flag"]),
        read_tidy_table(path, ["sensor"]),
    ]


WRITERS: dict[str, Callable[[Path], list[pa.Table]]] = {
    "netcdf_mask_rules": write_mask_rules,
    "netcdf_unlimited_dimensions": write_unlimited_dimensions,
    "netcdf_grid": write_grid,
    "netcdf_time_units": write_time_units,
    "netcdf_strings": write_strings,
}
