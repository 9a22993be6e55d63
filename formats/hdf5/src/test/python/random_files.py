"""Seeded random files that vary types, shapes, chunks, filters, unwritten ranges and libver."""

import math
import random
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np
from numpy.typing import NDArray
from oracle import Query

LIBVERS = ["earliest", "v110", "latest"]
NUMERIC_DTYPES = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
STRINGS = ["", "a", "wing", "naïve", "東京", " padded ", "x" * 11]
BLOSC_CODECS: list[Any] = ["blosclz", "lz4", "zstd"]
COMPRESSIONS: list[Any] = [
    {},
    {"compression": "gzip"},
    {"compression": "lzf"},
    hdf5plugin.Zstd(),
    hdf5plugin.LZ4(),
    hdf5plugin.LZ4(nbytes=64),
    *(hdf5plugin.Bitshuffle(cname=name) for name in ("none", "lz4", "zstd")),
    *(hdf5plugin.Blosc(cname=name, shuffle=shuffle) for shuffle, name in enumerate(BLOSC_CODECS)),
    hdf5plugin.Blosc(cname="snappy"),
    hdf5plugin.Blosc(cname="zlib", shuffle=2),
]


def generate_numeric_dtype(rng: random.Random) -> np.dtype:
    return np.dtype(rng.choice("<<>") + rng.choice(NUMERIC_DTYPES))


def generate_dtype(rng: random.Random, depth: int = 0) -> np.dtype:
    choice = rng.randrange(13 if depth < 2 else 11)
    if choice < 5:
        return generate_numeric_dtype(rng)
    if choice < 11:
        dtypes: list[np.dtype] = [
            np.dtype("?"),
            np.dtype("S12"),
            h5py.string_dtype(),
            h5py.vlen_dtype(np.dtype(rng.choice(NUMERIC_DTYPES))),
            h5py.enum_dtype({"LOW": 1, "MID": 2, "HIGH": 100}, rng.choice(["u1", ">i2", "<i8"])),
            np.dtype("V5"),
        ]
        return dtypes[choice - 5]
    fields = []
    for i in range(rng.randint(1, 4)):
        name = f"m{rng.randrange(10**6)}_{i}"
        member = generate_dtype(rng, depth + 1)
        shape = () if member.hasobject else rng.choice([(), (), (3,), (2, 3)])
        fields.append((name, member, shape))
    names = [field[0] for field in fields]
    packed_dtype: Any = np.dtype(fields)
    padding = rng.choice([0, 3])
    offsets = [packed_dtype.fields[name][1] + padding * i for i, name in enumerate(names, 1)]
    formats = [packed_dtype[name] for name in names]
    return np.dtype({"names": names, "formats": formats, "offsets": offsets})


def generate_values(rng: random.Random, dtype: np.dtype, shape: tuple[int, ...]) -> NDArray[Any]:
    numpy_rng = np.random.default_rng(rng.getrandbits(32))
    data = np.zeros(shape, dtype)
    count = math.prod(shape)
    if dtype.names:
        for name in dtype.names:
            data[name] = generate_values(rng, dtype[name].base, shape + dtype[name].shape)
    elif h5py.check_string_dtype(dtype):
        data.flat = [rng.choice(STRINGS).encode() for _ in range(count)]
    elif (element_dtype := h5py.check_vlen_dtype(dtype)) is not None:
        for index in np.ndindex(shape):
            data[index] = generate_values(rng, element_dtype, (rng.randrange(4),))
    elif enum := h5py.check_enum_dtype(dtype):
        data[...] = numpy_rng.choice(list(enum.values()), shape)
    elif dtype.kind == "b":
        data[...] = numpy_rng.integers(0, 2, shape)
    elif dtype.kind == "V" or rng.random() < 0.3:
        data[...] = np.frombuffer(numpy_rng.bytes(count * dtype.itemsize), dtype).reshape(shape)
    else:
        data[...] = numpy_rng.integers(0, 8, shape) * (0.25 if dtype.kind == "f" else 3)
    return data


def generate_storage_options(
    rng: random.Random, dtype: np.dtype, shape: tuple[int, ...]
) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if dtype.kind in "iuf" and rng.random() < 0.5:
        options["fillvalue"] = 2
    if not shape or rng.random() < 0.2:
        return options
    max_shape = [rng.choice([n, n, n + 9, None]) if n else None for n in shape]
    options["maxshape"] = tuple(max_shape)
    options["chunks"] = tuple(max(1, rng.choice([n, rng.randint(0, n), n // 7])) for n in shape)
    if dtype.hasobject:
        return {**options, **rng.choice(COMPRESSIONS[:3])}
    options |= {"shuffle": rng.random() < 0.4, **rng.choice(COMPRESSIONS)}
    if dtype.kind in "iu" and not dtype.metadata and rng.random() < 0.2:
        return options | {
            "scaleoffset": 0,
            **rng.choice(COMPRESSIONS[1:3]),
            "compression_opts": None,
        }
    return options | {"fletcher32": rng.random() < 0.3}


def write_dataset(rng: random.Random, file: h5py.File, name: str, shape: tuple[int, ...]) -> None:
    dtype = generate_dtype(rng)
    dataset = file.create_dataset(name, shape, dtype, **generate_storage_options(rng, dtype, shape))
    written_ranges: list[tuple[Any, ...]] = [tuple((0, n) for n in shape)]
    if shape and rng.random() < 0.4:
        written_ranges = [
            tuple(sorted((rng.randint(0, n), rng.randint(0, n))) for n in shape)
            for _ in range(rng.randrange(3))
        ]
    for bounds in written_ranges:
        data = generate_values(rng, dtype, tuple(end - start for start, end in bounds))
        if data.size:
            dataset.write_direct(data, None, tuple(slice(*span) for span in bounds) or None)


def write_file(path: Path, seed: int) -> list[Query]:
    """Writes one file and returns a query of all its datasets."""
    rng = random.Random(seed)
    row_dims = rng.choice([1, 1, 1, 2, 3])
    max_length = [rng.choice([40, 700]), 20, 7][row_dims - 1]
    row_shape = tuple(rng.randint(0 if seed % 10 == 9 else 1, max_length) for _ in range(row_dims))
    names = [f"/d{i}" for i in range(6)]
    with h5py.File(path, "w", libver=LIBVERS[seed % 3], track_order=rng.random() < 0.3) as file:
        for name in names:
            inner_shape = tuple(rng.randint(1, 6) for _ in range(rng.choice([0, 0, 1, 2])))
            is_scalar = name != names[0] and rng.random() < 0.08
            write_dataset(rng, file, name, () if is_scalar else row_shape + inner_shape)
    return [Query(names, row_dims, row_index=rng.random() < 0.5)]
