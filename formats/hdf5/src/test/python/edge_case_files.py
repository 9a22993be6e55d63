"""Small synthetic files that each cover one edge case of the file format."""

import zlib
from pathlib import Path
from typing import Any

import h5py
import hdf5plugin
import numpy as np
from file_writers import WriterRegistry, create_low_level_dataset, create_property_list, make_range
from oracle import Query

WRITERS = WriterRegistry()


@WRITERS.register()
def unwritten_storage_with_fill_values(file: h5py.File) -> None:
    file.create_dataset("contiguous", (5, 2), "f4", fillvalue=-1.5)
    file.create_dataset("no_chunks", (5,), ">i2", chunks=(2,), fillvalue=7)
    file.create_dataset("some_chunks", (9, 5), "i4", chunks=(2, 2), fillvalue=7)[3:5, 1:3] = 1
    file.create_dataset("text", (4,), h5py.string_dtype(), chunks=(2,), fillvalue="none")[0] = "a"
    file.create_dataset("scalar", (), "i8", fillvalue=3)
    file.create_dataset("no_value", data=h5py.Empty("f4"))
    file.create_dataset("no_columns", (3, 0), "i4")


@WRITERS.register("latest")
def sparse_array_and_btree_v2_chunk_indexes(file: h5py.File) -> None:
    for name, max_shape in (
        ("fixed", (900, 2)),
        ("extensible", (None, 2)),
        ("tree", (None, None)),
    ):
        for suffix, filters in ("", {}), ("_gzip", {"compression": "gzip"}):
            data = file.create_dataset(
                name + suffix,
                (900, 2),
                "i2",
                chunks=(2, 1),
                maxshape=max_shape,
                fillvalue=-1,
                **filters,
            )
            data[10:200], data[880:883] = make_range(190, 2), 5


@WRITERS.register("latest")
def unlimited_inner_axis(file: h5py.File) -> None:
    for name, max_shape in ("second", (5, None, 4)), ("third", (9, 9, None)):
        file.create_dataset(name, data=make_range(5, 7, 4), chunks=(2, 3, 3), maxshape=max_shape)


@WRITERS.register("latest")
def maxshape_larger_than_shape(file: h5py.File) -> None:
    for name, max_shape in ("fixed", (20, 30)), ("extensible", (None, 30)):
        file.create_dataset(name, data=make_range(6, 7), chunks=(2, 3), maxshape=max_shape)


@WRITERS.register("latest")
def unwritten_pages_of_chunk_arrays(file: h5py.File) -> None:
    for name, length, max_length in ("fixed", 5_000, 5_000), ("extensible", 140_000, None):
        data = file.create_dataset(
            name, (length,), "i1", chunks=(1,), maxshape=(max_length,), fillvalue=9
        )
        data[:3], data[length - 2_000 : length - 1_990], data[-1] = 1, 2, 3


@WRITERS.register("latest")
def single_and_implicit_chunk_indexes(file: h5py.File) -> None:
    file.create_dataset("single", data=make_range(4, 3), chunks=(4, 3))
    file.create_dataset("single_gzip", data=make_range(4, 3), chunks=(4, 3), compression="gzip")
    properties = create_property_list((2, 2))
    properties.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    create_low_level_dataset(file, "implicit", h5py.h5t.STD_I32LE, (5, 3), properties)[...] = (
        make_range(5, 3)
    )
    properties = create_property_list()
    properties.set_layout(h5py.h5d.COMPACT)
    create_low_level_dataset(file, "compact", h5py.h5t.STD_I32BE, (5, 3), properties)[...] = (
        make_range(5, 3)
    )


@WRITERS.register()
def shuffle_with_fletcher32(file: h5py.File) -> None:
    for dtype in "i1", "i2", "f4", "f8", "S13":
        file.create_dataset(
            dtype,
            data=make_range(99, dtype=dtype),
            chunks=(37,),
            shuffle=True,
            fletcher32=True,
        )


@WRITERS.register("latest")
def filter_masks(file: h5py.File) -> None:
    data = file.create_dataset(
        "x", data=make_range(32), chunks=(8,), shuffle=True, compression="gzip"
    )
    raw = make_range(8).tobytes()
    data.id.write_direct_chunk((8,), raw, filter_mask=0b11)
    data.id.write_direct_chunk((16,), zlib.compress(raw), filter_mask=0b01)


@WRITERS.register("latest")
def all_compression_filters(file: h5py.File) -> list[Query]:
    data = np.tile(make_range(1_100, dtype="f8") ** 2, 3)
    filters: dict[str, Any] = {"gzip": {"compression": "gzip"}, "lzf": {"compression": "lzf"}}
    filters |= {"zstd": hdf5plugin.Zstd(), "lz4": hdf5plugin.LZ4(nbytes=4096)}
    for name in "none", "lz4", "zstd":
        filters[f"bitshuffle_{name}"] = hdf5plugin.Bitshuffle(cname=name)
    blosc_shuffles: dict[Any, int] = {"blosclz": 0, "lz4": 1, "snappy": 1, "zlib": 2, "zstd": 2}
    for codec, shuffle in blosc_shuffles.items():
        filters[f"blosc_{codec}"] = hdf5plugin.Blosc(cname=codec, shuffle=shuffle)
    for name, options in filters.items():
        file.create_dataset(name, data=data, chunks=(2_501,), **options)
    return [Query([f"/{name}" for name in file])]


@WRITERS.register()
def scale_offset_and_n_bit(file: h5py.File) -> None:
    for dtype in "<i2", ">i4", "u8", "<f4", ">f4", "f8":
        data = (make_range(50) * 1.37 + 5).astype(dtype)
        scale_factor = 2 if "f" in dtype else 0
        file.create_dataset(
            dtype, data=data, chunks=(16,), scaleoffset=scale_factor, fillvalue=data[3]
        )
    file.create_dataset("constant", data=np.full(9, 4), scaleoffset=0)
    file.create_dataset("full_range", data=np.array([-(2**15), 2**15 - 1], ">i2"), scaleoffset=0)
    int11_type = h5py.h5t.STD_I32BE.copy()
    int11_type.set_precision(11)
    int11_type.set_offset(5)
    compound_type = h5py.h5t.create(h5py.h5t.COMPOUND, 15)
    compound_type.insert(b"a", 0, int11_type)
    compound_type.insert(b"b", 4, h5py.h5t.array_create(int11_type, (2,)))
    compound_type.insert(b"c", 12, h5py.h5t.py_create(np.dtype("S3")))
    properties = create_property_list((16,))
    properties.set_filter(h5py.h5z.FILTER_NBIT)
    create_low_level_dataset(file, "n_bit", int11_type, (50,), properties)[...] = (
        make_range(50) * 30 - 700
    )
    rows = [(i - 9, (i, -i), b"abc") for i in range(20)]
    data = np.array(rows, [("a", "i4"), ("b", "i4", 2), ("c", "S3")])
    create_low_level_dataset(file, "n_bit_compound", compound_type, (20,), properties)[...] = data


@WRITERS.register()
def uncommon_datatypes(file: h5py.File) -> list[Query]:
    file.create_dataset("array_of_rank_2", (4,), np.dtype(("i2", (2, 3))))[...] = make_range(
        4, 2, 3
    )
    big_endian = h5py.enum_dtype({"ONE": 1, "MANY": 300}, ">i2")
    file.create_dataset("big_endian_enum", data=[1, 300, 0], dtype=big_endian)
    file["utf8_marked_ascii"] = np.array(["naïve".encode(), "東京".encode()], "S8")
    file["uint64"] = np.array([0, 2**63, 2**64 - 1], "u8")
    file["float16"] = np.array([0.1, 6e-8, -np.inf, np.nan, 65504], "f2")
    file["complex"] = np.array([1 + 2j, -3j])
    references = [file["uint64"].ref, file.ref, h5py.Reference()]
    file.create_dataset("references", data=references, dtype=h5py.ref_dtype)
    file["named"] = np.dtype([("x", "f4")])
    file.create_dataset("of_named_type", data=np.ones(2, [("x", "f4")]), dtype=file["named"])
    return [Query([f"/{name}"]) for name in file if name != "named"]


@WRITERS.register("latest")
def latest_compound_enum_and_bool(file: h5py.File) -> None:
    color = h5py.enum_dtype({"RED": 0, "BLUE": 1}, "u1")
    dtype = np.dtype([("ok", "?"), ("color", color), ("position", [("x", "f4"), ("y", "f4", 2)])])
    data = np.array([(True, 1, (1.5, (2, 3))), (False, 0, (4, (5, 6)))], dtype)
    file["records"] = data
    file["records"].attrs.update({"record": data[0], "flag": True})


@WRITERS.register("latest")
def native_complex_numbers(file: h5py.File) -> None:
    for name, dtype in ("F32LE", "<c8"), ("F32BE", ">c8"), ("F64LE", "<c16"), ("F64BE", ">c16"):
        stored_type = getattr(h5py.h5t, f"COMPLEX_IEEE_{name}")
        data = (make_range(3, 2) * (1.5 - 2j) + 1j).astype(dtype)
        dataset = create_low_level_dataset(
            file, name, stored_type, data.shape, create_property_list()
        )
        dataset.id.write(h5py.h5s.ALL, h5py.h5s.ALL, data, stored_type)


@WRITERS.register()
def netcdf_filter_order(file: h5py.File) -> None:
    properties = create_property_list((7, 3))
    properties.set_fletcher32()
    properties.set_shuffle()
    properties.set_deflate(4)
    create_low_level_dataset(file, "x", h5py.h5t.IEEE_F64LE, (20, 5), properties)[...] = make_range(
        20, 5
    )


@WRITERS.register()
def unordered_writes_and_resizes(file: h5py.File) -> None:
    data = file.create_dataset(
        "x", (90, 9), "i2", chunks=(2, 2), maxshape=(None, None), fillvalue=-1
    )
    for row in np.random.default_rng(1).permutation(90):
        data[row] = make_range(9) + row
    data.resize((61, 3))
    data.resize((95, 9))
    data[::7, 6] = 5


@WRITERS.register()
def mask_and_scale_attributes(file: h5py.File) -> list[Query]:
    attributes: dict[str, tuple[str, dict[str, Any]]] = {
        "scaled": (
            "i2",
            {"scale_factor": 0.5, "add_offset": np.float32(10), "_FillValue": 3},
        ),
        "masked": ("i8", {"_FillValue": 1, "missing_value": [2, 4]}),
        "float": ("f4", {"missing_value": 0.1, "_FillValue": np.nan}),
        "unsigned": (
            "i1",
            {"_Unsigned": "true", "_FillValue": np.int8(-1), "scale_factor": 2.0},
        ),
        "plain": ("u1", {}),
    }
    for name, (dtype, values) in attributes.items():
        file[name] = (make_range(4, 2) - 2).astype(dtype)
        file[name].attrs.update(values)
    file["float"][0] = [0.1, np.nan]
    names = [f"/{name}" for name in attributes]
    return [
        Query(names, mask_and_scale=True),
        Query(names, row_dims=2, mask_and_scale=True),
        Query(names),
    ]


@WRITERS.register("latest")
def readable_and_unsupported(file: h5py.File) -> list[Query]:
    file["readable"] = make_range(4)
    layout = h5py.VirtualLayout((4,), "i4")
    layout[:] = h5py.VirtualSource(".", "readable", (4,))
    file.create_virtual_dataset("virtual", layout)
    file.create_dataset("bzip2", data=make_range(4), **hdf5plugin.BZip2())
    file.create_dataset("regions", (4,), h5py.regionref_dtype)
    file.create_dataset("raw", (4,), "i4", external=[("raw.bin", 0, 16)])
    file["external"] = h5py.ExternalLink("other.h5", "/x")
    file["loop"] = h5py.SoftLink("/loop")
    return [Query(["/readable"])]


@WRITERS.register("latest")
def dense_and_huge_attributes(file: h5py.File) -> None:
    file["x"] = make_range(2)
    attributes = file["x"].attrs
    attributes.update({f"small_{i}": i for i in range(12)})
    # Larger than the next direct blocks of the fractal heap, so the library skips them.
    attributes["skips_blocks"] = np.bytes_("s" * 3_000)
    attributes["huge_1"], attributes["huge_2"] = np.ones(9_000), np.full(9_000, 2.0)


@WRITERS.register("latest")
def group_of_8000_links(file: h5py.File) -> list[Query]:
    file["x"] = make_range(2)
    for i in range(8_000):
        file[f"many/{i}"] = file["x"]
    return [Query(["/many/0", "/many/4321", "/many/7999"])]


def write_prepended_user_block(path: Path) -> list[Query]:
    with h5py.File(path, "w") as file:
        file.create_dataset("x", data=["a", "bc"], dtype=h5py.string_dtype(), chunks=(1,))
        file["x"].attrs["self"] = file["x"].ref
    path.write_bytes(b"header".ljust(1024) + path.read_bytes())
    return [Query(["/x"])]


WRITERS["prepended_user_block"] = write_prepended_user_block
