"""Writes a synthetic table of sensor readings to the root group of an HDF5 file."""

import argparse
from typing import Any

import h5py
import hdf5plugin
import numpy as np
from numpy.typing import NDArray

DEFAULT_CHUNK_ROWS = 1 << 16
CHUNK_ROWS_BY_KIND = {"small-chunks": 1_024, "huge-chunks": 5_000_000, "wide": 2_048}
BLOCK_ROWS = 16 * DEFAULT_CHUNK_ROWS
SPECTRUM_LENGTH = 16
WIDE_MEMBER_COUNT = 96
STATION_NAMES = np.array([f"station-{number}" for number in range(200)], "S12")

GZIP = {"compression": "gzip", "shuffle": True}
FILTERS_BY_KIND: dict[str, dict[str, Any] | None] = {
    "contiguous": None,
    "lz4": dict(hdf5plugin.LZ4()),
    "compound": {},
    "gzip": GZIP,
    "zstd": dict(hdf5plugin.Zstd()),
    "blosc": dict(hdf5plugin.Blosc()),
    "small-chunks": GZIP,
    "huge-chunks": GZIP,
    "wide": {},
    "arrays": {},
    "strings": {},
}

Columns = dict[str, NDArray[Any]]


def generate_readings(rng: np.random.Generator, start: int, count: int) -> Columns:
    """Returns counters, slowly varying signals and noise, at a realistic sensor resolution."""
    row_index = np.arange(start, start + count)
    return {
        "time": 1_700_000_000_000_000 + 1_000 * row_index + rng.integers(0, 50, count),
        "sensor": (row_index % 64).astype("i4"),
        "pressure": np.round(101_325 + 900 * np.sin(row_index / 9e4) + rng.normal(0, 2, count), 1),
        "temperature": np.round(
            15 + 8 * np.sin(row_index / 2e5) + rng.normal(0, 0.2, count), 2
        ).astype("f4"),
        "counts": rng.poisson(300, count).astype("i2"),
        "quality": (rng.random(count) < 0.02).astype("i1"),
    }


def generate_datasets(kind: str, rng: np.random.Generator, start: int, count: int) -> Columns:
    columns = generate_readings(rng, start, count)
    if kind == "compound":
        dtype = [(name, data.dtype) for name, data in columns.items()]
        return {"readings": np.rec.fromarrays(list(columns.values()), dtype)}
    if kind == "wide":
        members = [(f"m{i}", ("f4", "i2", "f8", "i4")[i % 4]) for i in range(WIDE_MEMBER_COUNT)]
        values = [rng.normal(0, 999, count).astype(dtype) for _, dtype in members]
        return {"readings": np.rec.fromarrays(values, members)}
    if kind == "arrays":
        return {
            "time": columns["time"],
            "spectrum": 99 * rng.random((count, SPECTRUM_LENGTH), "f4"),
        }
    if kind == "strings":
        return {"time": columns["time"], "station": rng.choice(STATION_NAMES, count)}
    return columns


def write_table(path: str, kind: str, row_count: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    filters = FILTERS_BY_KIND[kind]
    chunk_rows = min(row_count, CHUNK_ROWS_BY_KIND.get(kind, DEFAULT_CHUNK_ROWS))
    block_rows = max(chunk_rows, BLOCK_ROWS)
    with h5py.File(path, "w") as file:
        for start in range(0, row_count, block_rows):
            datasets = generate_datasets(kind, rng, start, min(block_rows, row_count - start))
            for name, data in datasets.items():
                if name not in file:
                    inner_shape = data.shape[1:]
                    storage = (
                        {} if filters is None else filters | {"chunks": (chunk_rows, *inner_shape)}
                    )
                    file.create_dataset(name, (row_count, *inner_shape), data.dtype, **storage)
                file[name][start : start + len(data)] = data


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("kind", choices=FILTERS_BY_KIND)
    parser.add_argument("row_count", type=int)
    parser.add_argument("seed", type=int)
    write_table(**vars(parser.parse_args()))
