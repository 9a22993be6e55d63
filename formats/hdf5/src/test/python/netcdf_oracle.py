"""The tables that the hdf5 source must return for a netCDF file, by netCDF4 and by xarray."""

from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
import pyarrow as pa
import xarray as xr
from oracle import WIDENED_DTYPES, make_list_array


def read_masked_values(variable: netCDF4.Variable[Any]) -> pa.Array:
    """Returns one element for each index of the variable's first axis."""
    data = np.ma.atleast_1d(variable[...])
    # netCDF4 returns a masked scalar as a constant of another type.
    dtype = variable.dtype if variable[...] is np.ma.masked else data.dtype
    type_code = dtype.str[1:]
    array = pa.array(
        np.ma.getdata(data).ravel().astype(WIDENED_DTYPES.get(type_code, type_code)),
        mask=np.ma.getmaskarray(data).ravel(),
    )
    if type_code == "u8":
        array = array.cast(pa.decimal128(20, 0))
    for axis in range(data.ndim - 1, 0, -1):
        array = make_list_array([data.shape[axis]] * int(np.prod(data.shape[:axis])), array)
    return array


def list_numeric_variables(group: netCDF4.Dataset) -> list[netCDF4.Variable[Any]]:
    variables = [
        variable
        for variable in group.variables.values()
        if isinstance(variable.datatype, np.dtype) and variable.dtype.kind in "iuf"
    ]
    return variables + [v for child in group.groups.values() for v in list_numeric_variables(child)]


def get_variable_path(variable: netCDF4.Variable[Any]) -> str:
    return f"{variable.group().path.rstrip('/')}/{variable.name}"


def read_masked_tables(path: Path) -> list[pa.Table]:
    """Returns every numeric variable, in one table for each first dimension.

    The schema metadata of a table holds the options that read it.
    """
    with netCDF4.Dataset(path) as file:
        groups: dict[object, list[netCDF4.Variable[Any]]] = {}
        for variable in list_numeric_variables(file):
            groups.setdefault((variable.group().path, variable.dimensions[:1]), []).append(variable)
        return [
            pa.table(
                {variable.name: read_masked_values(variable) for variable in variables},
                metadata={
                    "dataset": ",".join(map(get_variable_path, variables)),
                    "decodeTimes": "false",
                },
            )
            for variables in groups.values()
        ]


def read_tidy_table(path: Path, names: list[str], decode_times: bool = True) -> pa.Table:
    """Returns xarray's `to_dataframe()`, with its coordinates first and NaN as null."""
    with xr.open_dataset(
        path, engine="netcdf4", decode_times=decode_times, decode_coords=False
    ) as file:
        dimensions = file[names[0]].dims
        coordinates = [str(name) for name in dimensions if name in file.variables]
        frame = file[names].to_dataframe(dimensions).reset_index()[coordinates + names]
    for name in frame.select_dtypes("datetime"):
        frame[name] = frame[name].dt.round("us").dt.tz_localize("UTC").dt.as_unit("us")
    arrays = {name: pa.array(frame[name], from_pandas=True) for name in frame}
    return pa.table(
        {
            name: array.cast(pa.string()) if pa.types.is_binary(array.type) else array
            for name, array in arrays.items()
        },
        metadata={"dataset": ",".join(names), "rowDims": "all", "coordinates": "true"},
    )
