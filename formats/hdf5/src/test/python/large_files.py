"""Synthetic files with deep indexes or large chunks, which are too large to commit as fixtures."""

from typing import Any

import h5py
import hdf5plugin
import numpy as np
from file_writers import WriterRegistry, create_low_level_dataset, create_property_list, make_range
from oracle import Query

WRITERS = WriterRegistry()


@WRITERS.register("latest")
def indexes_of_140000_chunks(file: h5py.File) -> None:
    for name, max_shape in (
        ("extensible", (None, 1)),
        ("fixed", (140_000, 1)),
        ("tree", (None, None)),
    ):
        file.create_dataset(name, data=make_range(140_000, 1), chunks=(1, 1), maxshape=max_shape)


@WRITERS.register("latest")
def extensible_array_beyond_2_gib(file: h5py.File) -> list[Query]:
    properties = create_property_list()
    properties.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    properties.set_fill_time(h5py.h5d.FILL_TIME_NEVER)
    create_low_level_dataset(file, "hole", h5py.h5t.STD_I8LE, (5 << 29,), properties)
    file.create_dataset(
        "x", data=make_range(9_000), chunks=(3,), maxshape=(None,), compression="gzip"
    )
    return [Query(["/x"])]


@WRITERS.register()
def deep_trees_and_long_rows(file: h5py.File) -> list[Query]:
    file.create_dataset("deep", data=make_range(300, 300), chunks=(2, 3))
    file["long_rows"] = make_range(3, 5, 70_000)
    file["long"] = make_range(400_000, dtype="f8")
    for i in range(3_000):
        file[f"many/{i}"] = file["deep"]
    queries = [Query([path]) for path in ("/many/2999", "/long", "/long_rows")]
    return [*queries, Query(["/long_rows"], row_dims=3, row_index=True)]


@WRITERS.register("latest")
def multilevel_fractal_heap(file: h5py.File) -> list[Query]:
    file["x"] = make_range(2)
    for i in range(5_000):
        file[f"many/{i:0300}"] = file["x"]
    return [Query([f"/many/{4_999:0300}"])]


@WRITERS.register()
def chunks_larger_than_read_ahead(file: h5py.File) -> list[Query]:
    """Covers the input buffer that all datasets of a scan share."""
    filters: dict[str, Any] = {
        "plain": {},
        "checksum": {"fletcher32": True},
        "lz4": hdf5plugin.LZ4(),
        "blosc_uncompressed": hdf5plugin.Blosc(clevel=0),
        "three_filters": {"shuffle": True, "fletcher32": True, **hdf5plugin.Zstd()},
    }
    rng = np.random.default_rng(1)
    for name, options in filters.items():
        data = rng.integers(0, 1 << 55, 1_500_000)
        file.create_dataset(name, data=data, chunks=(700_000,), **options)
    return [Query([f"/{name}" for name in file])]
