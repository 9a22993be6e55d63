"""Writes the synthetic HDF5 file that Hdf5Sample.java expects: write_hdf5.py FILE ROW_COUNT."""

import sys

import h5py
import numpy as np

ROWS_PER_WRITE = 100_000


def generate_columns(index: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "id": index,
        "unsigned": index.astype("u8"),
        "even": index % 2 == 0,
        "name": np.char.add(b"n", (index % 1000).astype("S3")),
        "pair": np.stack([index / 2, -index], axis=1),
    }


def write_sample(path: str, row_count: int) -> None:
    with h5py.File(path, "w") as file:
        for name, values in generate_columns(np.arange(1)).items():
            shape = (row_count, *values.shape[1:])
            compression = {} if name == "id" else {"compression": "gzip", "shuffle": True}
            file.create_dataset(name, shape, values.dtype, **compression)
        for start in range(0, row_count, ROWS_PER_WRITE):
            end = min(row_count, start + ROWS_PER_WRITE)
            for name, values in generate_columns(np.arange(start, end)).items():
                file[name][start:end] = values


if __name__ == "__main__":
    write_sample(sys.argv[1], int(sys.argv[2]))
