"""Synthetic files whose expected tables are in the Java tests, because h5py is not their oracle."""

import ctypes
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from file_writers import WriterRegistry, create_low_level_dataset, create_property_list, make_range

WRITERS = WriterRegistry()


def add_dataset(file: h5py.File, path: str, data: Any, **attributes: Any) -> h5py.Dataset:
    file[path] = data
    file[path].attrs.update(attributes)
    return file[path]


@WRITERS.register()
def physical_values(file: h5py.File) -> None:
    packed = np.array([27_315, -32_768], "i2")
    add_dataset(file, "air", packed, scale_factor=0.01, _FillValue=packed[1], units="K")
    add_dataset(file, "default_fill", np.array([-32_767], "i2"))
    add_dataset(file, "unusable", np.array([1, 9], "u1"), missing_value="n/a", valid_min=-1)
    add_dataset(file, "two_scales", [1], scale_factor=[1.0, 2.0])
    add_dataset(file, "overflow", [[0.0], [1e30], [2.0]], units="seconds since 1970-01-01")
    add_dataset(file, "model_time", [3], units="days since 2000-01-01", calendar="360_day")
    add_dataset(file, "lead", [1, -(2**63)], units="hours")
    for name in "noleap", "365_day", "all_leap", "366_day":
        add_dataset(file, f"calendars/{name}", [1], units="days since 2000-01-01", calendar=name)
    file["latin1"] = np.array([b"ascii", b"\xb0C", "°C".encode(), "é東".encode()[:3]])
    e4m3 = h5py.h5t.IEEE_F32LE.copy()
    e4m3.set_fields(7, 3, 4, 0, 3)
    e4m3.set_precision(8)
    e4m3.set_size(1)
    e4m3.set_ebias(7)
    dataset = create_low_level_dataset(file, "e4m3", e4m3, (4,), create_property_list())
    dataset.id.write(h5py.h5s.ALL, h5py.h5s.ALL, np.array([0x38, 0x78, 0xFE, 0x7F], "u1"), e4m3)
    for name, last_chunk in ("unpadded", [4, 5]), ("incomplete", [4]):
        dataset = file.create_dataset(name, data=make_range(6), chunks=(4,))
        dataset.id.write_direct_chunk((4,), np.array(last_chunk, "i4").tobytes())
    file["names/valid?"], file["names/valid2"], file["names/padded "] = [1], [2], [3]
    file["names/a*1"], file["names/ab1"] = [4], [5]


@WRITERS.register()
def dimensions(file: h5py.File) -> None:
    for name, values in ("x", [100, 110]), ("y", [10, 20]), ("y_km", [1, 2]):
        add_dataset(file, name, values).make_scale()
    for name, axes in ("u", ["y", "x"]), ("v", ["x", "y"]), ("square", ["x", "x"]):
        dataset = add_dataset(file, name, make_range(2, 2))
        labelled = add_dataset(file, f"labelled_{name}", make_range(2, 2))
        for axis, scale in enumerate(axes):
            dataset.dims[axis].attach_scale(file[scale])
            labelled.dims[axis].label = scale
    file["u"].dims[0].attach_scale(file["y_km"])
    file["unnamed"] = make_range(2, 2)


@WRITERS.register()
def channels(file: h5py.File) -> None:
    add_dataset(file, "airspeed/data", [250.5], units="kt", long_name="Airspeed")
    add_dataset(file, "altitude/data", np.array([9_000], "i4"), units="ft", long_name="Altitude")
    add_dataset(file, "counter/data", np.array([2**53, 2**53 + 1, -3]))
    add_dataset(file, "gear/data", [True])
    matches: dict[str, list[Any]] = {
        "small": [np.array([True]), np.array([-2], "i1"), np.array([255], "u1")],
        "single": [np.array([[1, 2]], "i2"), np.array([[0.5]], "f4")],
        "decimal": [np.array([-1]), np.array([2**64 - 1], "u8")],
        "text": [np.array([1]), np.array([b"a"])],
    }
    for name, data in matches.items():
        file.update({f"types/{name}_{index}": values for index, values in enumerate(data)})
    for name, calendar in ("a", "noleap"), ("b", "360_day"):
        add_dataset(file, f"calendars/{name}", [1], units="days since 2000-1-1", calendar=calendar)
    file.create_dataset("rows/a", (2, 9_000_000), "f8", chunks=(1, 1_000_000))
    file["rows/b"] = [[1.0]]


@WRITERS.register()
def matlab(file: h5py.File) -> None:
    def add_array(name: str, data: Any, class_name: str, **attributes: Any) -> None:
        add_dataset(file, name, data, MATLAB_class=np.bytes_(class_name), **attributes)

    def encode_rows(*rows: str) -> Any:
        return np.array([np.frombuffer(row.encode("utf-16-le"), "u2") for row in rows]).T

    add_array("empty", np.array([0, 3], "u8"), "single", MATLAB_empty=np.uint8(1))
    add_array("matrix", np.array([[1.0, 2], [3, 4]]).T, "double")
    add_array("text", encode_rows("°ft🛩"), "char")
    add_array("lines", encode_rows("abc", "de "), "char")
    add_array("date", np.ones((1, 6), "u4"), "datetime", MATLAB_object_decode=np.int32(3))


def add_granule(file: h5py.File, day: int, units: str, columns: list[str], resolution: str) -> None:
    """Adds the datasets that differ between two files of one directory."""
    add_dataset(file, "time", np.array([0], f"i{2 * day}"), units=f"hours since 2020-01-0{day}")
    add_dataset(file, "speed", [1.0], units=units)
    grid = add_dataset(file, "grid", make_range(2, 2))
    grid.dims[0].label, grid.dims[1].label = sorted("xy", reverse=day == 2)
    group = file.create_group("cases", track_order=True)
    for name in sorted("Tt", reverse=day == 2):
        group[name] = [300 if name == "T" else 1]
    add_dataset(
        file,
        "df/table",
        np.zeros(1, [("index", "i8"), ("values_block_0", "f8", 2)]),
        index_kind=np.bytes_(f"datetime64[{resolution}]"),
        values_block_0_kind=np.bytes_(pickle.dumps(columns, 0)),
    )


@WRITERS.register()
def day_1(file: h5py.File) -> None:
    add_granule(file, 1, "kt", ["speed", "altitude"], "ns")
    file["first_only"] = [7]


@WRITERS.register()
def day_2(file: h5py.File) -> None:
    add_granule(file, 2, "m/s", ["altitude", "speed"], "us")
    file["second_only"] = [8]


class CacheImageConfig(ctypes.Structure):
    """H5AC_cache_image_config_t, for which h5py has no binding."""

    _fields_ = (
        ("version", ctypes.c_int),
        ("generate_image", ctypes.c_bool),
        ("save_resize_status", ctypes.c_bool),
        ("entry_ageout", ctypes.c_int),
    )


def write_rejected_files(directory: Path) -> Iterator[tuple[str, Path]]:
    """Yields intact files that use a feature that the source rejects."""
    for libver in "earliest", "latest":
        family = directory / f"family_{libver}_%d"
        with h5py.File(family, "w", driver="family", memb_size=4_096, libver=libver) as file:
            file["x"] = make_range(2_000)
        yield f"family_{libver}", Path(str(family) % 0)
    with h5py.File(directory / "split", "w", driver="split") as file:
        file["x"] = make_range(2_000)
    yield "split", directory / "split-m.h5"
    access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
    access.set_libver_bounds(h5py.h5f.LIBVER_LATEST, h5py.h5f.LIBVER_LATEST)
    config = CacheImageConfig(1, True, False, -1)
    library = ctypes.CDLL(h5py.h5p.__file__)
    assert library.H5Pset_mdc_image_config(ctypes.c_int64(access.id), ctypes.byref(config)) == 0
    with h5py.File(h5py.h5f.create(bytes(directory / "cache_image"), fapl=access)) as file:
        file["x"] = make_range(4)
    yield "cache_image", directory / "cache_image"
