"""Utilities for the modules that write named test files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from oracle import Query

type Populator = Callable[[h5py.File], list[Query] | None]


class WriterRegistry(dict[str, Callable[[Path], list[Query]]]):
    """Maps a file name to a function that writes the file and returns the queries to test."""

    def register(self, libver: str = "earliest") -> Callable[[Populator], Populator]:
        """Registers a function that populates an open file, under the function's name.

        If the function returns None, each dataset in the root group is one query.
        """

        def add_writer(populate_file: Populator) -> Populator:
            def write_file(path: Path) -> list[Query]:
                with h5py.File(path, "w", libver=libver) as file:
                    return populate_file(file) or [Query([f"/{name}"]) for name in file]

            self[populate_file.__name__] = write_file
            return populate_file

        return add_writer


def make_range(*shape: int, dtype: str = "i4") -> NDArray[Any]:
    """Returns 0, 1, 2 and so on in row-major order."""
    return np.arange(np.prod(shape)).astype(dtype).reshape(shape)


def create_low_level_dataset(
    file: h5py.File,
    name: str,
    stored_type: h5py.h5t.TypeID,
    shape: tuple[int, ...],
    properties: h5py.h5p.PropDCID,
) -> h5py.Dataset:
    """Creates a dataset with a type or properties that `create_dataset` does not offer."""
    dataspace = h5py.h5s.create_simple(shape)
    return h5py.Dataset(h5py.h5d.create(file.id, name.encode(), stored_type, dataspace, properties))


def create_property_list(chunk_shape: tuple[int, ...] | None = None) -> h5py.h5p.PropDCID:
    """Returns dataset creation properties without timestamps, so that files are reproducible."""
    properties = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    properties.set_obj_track_times(False)
    if chunk_shape:
        properties.set_chunk(chunk_shape)
    return properties
