"""Synthetic files for the Java tests of table mapping, splitting and corruption."""

import h5py
import numpy as np
from file_writers import WriterRegistry, make_range
from oracle import Query

WRITERS = WriterRegistry()


@WRITERS.register()
def granule(file: h5py.File) -> list[Query]:
    """Groups, links and attributes for the table mapping tests."""
    for beam in range(3):
        group = file.create_group(f"BEAM{beam}")
        group["lat"], group["lon"] = (
            make_range(beam + 1, dtype="f8"),
            make_range(beam + 1, dtype="f8") + 100,
        )
        group["gain"] = beam * 10
        group["lat"].attrs.update({"units": "degrees_north", "long_name": "Latitude"})
    file["META/version"] = "v1"
    file["META/pickled"] = 0
    file["META/pickled"].attrs["state"] = np.bytes_(b"\x80\x04K\x01.")
    file["shortcut"] = h5py.SoftLink("/BEAM1")
    file["META/root"] = file
    file["netcdf/T"], file["netcdf/t"], file["netcdf/x"] = (
        make_range(2),
        make_range(2) + 5,
        make_range(7),
    )
    file["netcdf/x"].attrs["NAME"] = np.bytes_(
        "This is a netCDF dimension but not a netCDF variable. 7"
    )
    return [Query(["/shortcut/lat", "/META/version"])]


@WRITERS.register()
def readings(file: h5py.File) -> list[Query]:
    """Datasets with different chunk shapes for the splitting and corruption tests."""
    file.create_dataset("id", data=make_range(1_000), chunks=(100,), fletcher32=True)
    file.create_dataset(
        "grid", data=make_range(1_000, 4), chunks=(30, 2), shuffle=True, compression="gzip"
    )
    names = [f"name-{i}" for i in range(1_000)]
    file.create_dataset(
        "name", data=names, dtype=h5py.string_dtype(), chunks=(250,), compression="gzip"
    )
    file["flat"] = make_range(1_000, dtype="i2")
    return [Query(["/id", "/grid", "/name", "/flat"], row_index=True)]


@WRITERS.register("latest")
def checksummed_chunks(file: h5py.File) -> list[Query]:
    """The sample for the conformance kit."""
    records = np.zeros(300, [("ok", "?"), ("position", [("x", "f4"), ("y", ">i2")])])
    records["ok"], records["position"]["x"] = make_range(300) % 3 == 0, make_range(300)
    file.create_dataset("records", data=records, chunks=(40,), maxshape=(None,), fletcher32=True)
    file.create_dataset("grid", data=make_range(300, 3), chunks=(25, 2), compression="gzip")
    file["name"] = np.array([f"n{i % 7}" for i in range(300)], h5py.string_dtype())
    return [Query(["/records", "/grid", "/name"])]


@WRITERS.register()
def one_chunk(file: h5py.File) -> None:
    """A single deflated chunk, whose index and header the corruption tests overwrite."""
    data = np.random.default_rng(1).integers(0, 256, 1_234, "u1")
    file.create_dataset("x", data=data, chunks=(1_234,), maxshape=(None,), compression="gzip")


@WRITERS.register()
def oversized_rows(file: h5py.File) -> list[Query]:
    file.create_dataset("x", (2, 3_000, 3_000), "f8", chunks=(2, 500, 500), fillvalue=1)
    file["small"] = make_range(2)
    return [Query(["/small"])]


@WRITERS.register()
def mixed_row_sizes(file: h5py.File) -> list[Query]:
    file.create_dataset("flat", (64, 256, 256), "f4")
    file.create_dataset("frames", (64, 256, 256), "f4", chunks=(1, 256, 256))
    file["labels"] = make_range(64)
    file.create_dataset("times", data=make_range(64), chunks=(1_024,), maxshape=(None,))
    return [Query(["/labels", "/times"])]


@WRITERS.register()
def empty_groups(file: h5py.File) -> list[Query]:
    file.create_group("run_0")
    file["run_1/x"] = make_range(2)
    file.create_group("run_2/notes")
    return [Query(["/run_1/x"])]


@WRITERS.register()
def special_column_names(file: h5py.File) -> list[Query]:
    """Column names that Spark SQL must quote."""
    file["wind speed"] = make_range(6)
    file["T(K)"] = make_range(6) + 270
    file["温度"] = make_range(6) * 10
    return [Query(["/wind speed", "/T(K)", "/温度"])]
