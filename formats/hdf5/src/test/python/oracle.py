"""Converts what h5py reads to the Arrow table that the hdf5 source must return."""

import math
import re
from dataclasses import dataclass
from typing import Any

import h5py
import hdf5plugin  # noqa: F401  (registers the filters)
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

WIDENED_DTYPES = {"u1": "i2", "u2": "i4", "u4": "i8", "f2": "f4"}


@dataclass
class Query:
    """Datasets of one file that are read as the columns of one table."""

    datasets: list[str]
    row_dims: int = 1
    row_index: bool = False
    mask_and_scale: bool = False

    @property
    def options(self) -> dict[str, str]:
        return {
            "dataset": ",".join(re.sub("[,*?]", r"\\\g<0>", path) for path in self.datasets),
            "rowDims": str(self.row_dims),
            "rowIndex": str(self.row_index),
            "maskAndScale": str(self.mask_and_scale),
            "decodeTimes": "false",
        }


def make_list_array(lengths: list[int], values: pa.Array) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype("i4")
    return pa.ListArray.from_arrays(offsets, values)


def make_string_array(values: list[Any]) -> pa.Array:
    encoded = [v.encode(errors="surrogateescape") if isinstance(v, str) else v for v in values]
    return pa.array(encoded, pa.binary()).view(pa.string())


def get_members(data: NDArray[Any], dtype: np.dtype) -> dict[str, tuple[NDArray[Any], np.dtype]]:
    """Returns the values and dtype of each compound member, or an empty dict for other types."""
    if dtype.kind == "c":
        return {"r": (data.real, data.real.dtype), "i": (data.imag, data.imag.dtype)}
    return {name: (data[name], dtype[name].base) for name in dtype.names or ()}


def convert_to_arrow(file: h5py.File, data: NDArray[Any], dtype: np.dtype) -> pa.Array:
    """Converts `data` along its first axis.

    `dtype` is a separate parameter because NumPy operations drop h5py's dtype metadata.
    """
    if data.ndim > 1:
        elements = data.reshape(data.shape[0] * data.shape[1], *data.shape[2:])
        return make_list_array([data.shape[1]] * len(data), convert_to_arrow(file, elements, dtype))
    if members := get_members(data, dtype):
        arrays = [convert_to_arrow(file, *member) for member in members.values()]
        return pa.StructArray.from_arrays(arrays, list(members))
    if h5py.check_string_dtype(dtype):
        return make_string_array(data.tolist())
    if h5py.check_ref_dtype(dtype):
        return pa.array([file[ref].name if ref else None for ref in data], pa.string())
    if (element_dtype := h5py.check_vlen_dtype(dtype)) is not None:
        elements = np.concatenate([np.empty(0, element_dtype), *(v for v in data if len(v))])
        return make_list_array(
            [len(v) for v in data], convert_to_arrow(file, elements, element_dtype)
        )
    if enum := h5py.check_enum_dtype(dtype):
        names = {value: name for name, value in enum.items()}
        return make_string_array([names.get(value, str(value)) for value in data.tolist()])
    if dtype.kind == "V":
        raw_values = np.ascontiguousarray(data).view(f"V{dtype.itemsize}")
        return pa.array(raw_values.tolist(), pa.binary())
    type_code = dtype.str[1:]
    if type_code == "u8":
        return pa.array(data.astype(type_code)).cast(pa.decimal128(20, 0))
    return pa.array(data.astype(WIDENED_DTYPES.get(type_code, type_code)))


def apply_mask_and_scale(data: NDArray[Any], attrs: h5py.AttributeManager) -> NDArray[Any]:
    """Applies the missing values, scale factor and offset of the CF conventions."""
    missing_values = np.array(
        [v for name in ("_FillValue", "missing_value") for v in np.ravel(attrs.get(name, []))]
    ).astype(data.dtype)
    mask = np.isin(data, missing_values) | (np.isnan(data) & np.isnan(missing_values).any())
    if attrs.get("_Unsigned") == "true":
        data = data.view(f"u{data.itemsize}")
    if "scale_factor" in attrs or "add_offset" in attrs:
        scale, offset = attrs.get("scale_factor", 1), attrs.get("add_offset", 0)
        data = data.astype("f8") * np.float64(scale) + np.float64(offset)
    return np.ma.masked_array(data, mask)


def read_values(dataset: h5py.Dataset) -> NDArray[Any]:
    if dataset.shape is None:
        return np.empty(0, dataset.dtype)
    return np.asarray(dataset[...], dataset.dtype.base)


def read_expected_table(file: h5py.File, query: Query) -> pa.Table:
    datasets = [file[path] for path in query.datasets]
    shapes = [dataset.shape or (0,) for dataset in datasets if dataset.shape != ()]
    row_shape = shapes[0][: query.row_dims] if shapes else (1,) * query.row_dims
    row_count = math.prod(row_shape)
    columns = {}
    if query.row_index:
        for axis, index in enumerate(np.indices(row_shape)):
            columns[f"index_{axis}"] = pa.array(index.ravel())
    for path, dataset in zip(query.datasets, datasets, strict=True):
        data, dtype = read_values(dataset), dataset.dtype.base
        if dataset.id.get_type().get_class() == h5py.h5t.OPAQUE:
            dtype = np.dtype(f"V{dtype.itemsize}")  # h5py derives a dtype from the opaque tag.
        if dataset.shape == ():
            data = np.broadcast_to(data, row_shape + data.shape)
        data = data.reshape(row_count, *data.shape[query.row_dims :])
        if query.mask_and_scale:
            data = apply_mask_and_scale(data, dataset.attrs)
            dtype = data.dtype
        members = get_members(data, dtype) or {path.rsplit("/", 1)[-1]: (data, dtype)}
        columns |= {name: convert_to_arrow(file, *member) for name, member in members.items()}
    return pa.table(columns)


def assert_arrays_equal(actual: pa.Array, expected: pa.Array, context: str) -> None:
    """Compares Arrow arrays exactly, except that NaN equals NaN."""
    assert actual.type == expected.type, context
    assert actual.is_null().equals(expected.is_null()), context
    if pa.types.is_list(expected.type):
        assert actual.value_lengths().equals(expected.value_lengths()), context
        assert_arrays_equal(actual.flatten(), expected.flatten(), context)
    elif pa.types.is_struct(expected.type):
        for left, right in zip(actual.flatten(), expected.flatten(), strict=True):
            assert_arrays_equal(left, right, context)
    elif pa.types.is_floating(expected.type):
        left, right = (array.to_numpy(zero_copy_only=False) for array in (actual, expected))
        np.testing.assert_array_equal(left, right, context)
    else:
        assert actual.equals(expected), f"{context}: {actual.diff(expected)[:500]}"
