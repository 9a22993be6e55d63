"""Checks that Spark, with the packaged jar, reads the same values as h5py."""

import base64
import collections
import itertools
import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import edge_case_files
import h5py
import large_files
import numpy as np
import pyarrow as pa
import pytest
import random_files
import sample_files
from oracle import Query, assert_arrays_equal, convert_to_arrow, read_expected_table
from pyspark.sql import SparkSession

WRITERS = edge_case_files.WRITERS | sample_files.WRITERS | large_files.WRITERS
UNSUPPORTED_FILTERS = {4: "szip", 307: "bzip2", 32013: "zfp"}
MAX_DATASETS_PER_QUERY = 100


def read_table(spark: SparkSession, path: Path, **options: str) -> pa.Table:
    return spark.read.format("hdf5").options(**options).load(str(path)).toArrow()


def check_query(spark: SparkSession, path: Path, file: h5py.File, query: Query) -> None:
    actual = read_table(spark, path, **query.options)
    expected = read_expected_table(file, query)
    context = f"{path.name} {query.datasets}"
    assert actual.column_names == expected.column_names, context
    for name in expected.column_names:
        assert_arrays_equal(
            actual[name].combine_chunks(), expected[name].combine_chunks(), f"{context} {name}"
        )


def find_unsupported_type(stored_type: h5py.h5t.TypeID) -> str | None:
    """Returns the type name that the error must contain, or None for a supported type."""
    type_class = stored_type.get_class()
    if type_class == h5py.h5t.COMPOUND:
        member_types = map(stored_type.get_member_type, range(stored_type.get_nmembers()))
        return next(filter(None, map(find_unsupported_type, member_types)), None)
    if type_class == h5py.h5t.TIME:
        return "time"
    if type_class == h5py.h5t.FLOAT and stored_type.get_size() > 8:
        return f"float{8 * stored_type.get_size()}"
    return "region reference" if stored_type == h5py.h5t.STD_REF_DSETREG else None


def find_unsupported_feature(dataset: h5py.Dataset) -> str | None:
    """Returns the type, filter or layout that the error must name, or None if there is none."""
    properties = dataset.id.get_create_plist()
    filter_ids = (properties.get_filter(i)[0] for i in range(properties.get_nfilters()))
    features = (
        find_unsupported_type(dataset.id.get_type()),
        *map(UNSUPPORTED_FILTERS.get, filter_ids),
        "Virtual" if dataset.is_virtual else None,
        "External raw" if dataset.external else None,
    )
    return next(filter(None, features), None)


def list_objects(file: h5py.File) -> dict[str, h5py.HLObject]:
    objects = {"/": file}
    file.visititems(lambda name, item: objects.update({f"/{name}": item}))
    return objects


def is_json_equal(actual: Any, expected: Any, arrow_type: pa.DataType) -> bool:
    if expected is None or actual is None:
        return actual is expected
    if pa.types.is_list(arrow_type):
        pairs = zip(actual, expected, strict=True)
        return all(is_json_equal(left, right, arrow_type.value_type) for left, right in pairs)
    if pa.types.is_struct(arrow_type):
        return all(is_json_equal(actual[f.name], expected[f.name], f.type) for f in arrow_type)
    if pa.types.is_floating(arrow_type):
        number = arrow_type.to_pandas_dtype()(actual)
        return bool(number == expected) or (math.isnan(number) and math.isnan(expected))
    return bool(
        (base64.b64decode(actual) if pa.types.is_binary(arrow_type) else actual) == expected
    )


def check_attribute(file: h5py.File, row: dict[str, Any]) -> str:
    """Checks one row of the attributes view, and returns its outcome for the summary."""
    attribute = file[row["object"]].attrs.get_id(row["name"])
    if type_name := find_unsupported_type(attribute.get_type()):
        assert type_name in row["error"], row
        return f"attributes rejected: {type_name}"
    assert row["error"] is None, row
    if attribute.shape is None:
        assert (row["shape"], row["value"]) == (None, None), row
        return "attributes equal"
    assert tuple(row["shape"]) == attribute.shape, row
    data = np.zeros(attribute.shape, attribute.dtype)
    attribute.read(data)
    expected = convert_to_arrow(file, data[np.newaxis], attribute.dtype.base)
    if row["bytes"] is not None:
        assert row["bytes"] == expected.view(pa.binary())[0].as_py(), row
    elif pa.types.is_string(expected.type):
        assert row["value"] == expected[0].as_py(), row
    else:
        assert is_json_equal(json.loads(row["value"]), expected[0].as_py(), expected.type), row
    return "attributes equal"


def check_attributes(spark: SparkSession, path: Path, file: h5py.File) -> list[str]:
    rows = read_table(spark, path, view="attributes").to_pylist()
    expected = [(item.id, name) for item in list_objects(file).values() for name in item.attrs]
    actual = [(file[row["object"]].id, row["name"]) for row in rows]
    assert collections.Counter(actual) == collections.Counter(expected), path.name
    return [check_attribute(file, row) for row in rows]


def check_generated_file(
    spark: SparkSession, path: Path, queries: list[Query], split_size: int
) -> None:
    spark.conf.set("spark.sql.files.maxPartitionBytes", split_size)
    try:
        # libhdf5 reads the fill value of a string dataset only from a writable file.
        with h5py.File(path, "r+", locking=False) as file:
            for query in queries:
                check_query(spark, path, file, query)
    finally:
        spark.conf.unset("spark.sql.files.maxPartitionBytes")


def test_random_file(spark: SparkSession, tmp_path: Path, seed: int) -> None:
    path = tmp_path / f"random_{seed}.h5"
    queries = random_files.write_file(path, seed)
    check_generated_file(spark, path, queries, path.stat().st_size // (1 + seed % 4) + 1)


@pytest.mark.parametrize("name", WRITERS)
def test_named_file(spark: SparkSession, tmp_path: Path, name: str) -> None:
    path = tmp_path / f"{name}.h5"
    queries = WRITERS[name](path)
    check_generated_file(spark, path, queries, path.stat().st_size // 2 + 1)
    with h5py.File(path) as file:
        check_attributes(spark, path, file)
    path.unlink()


def find_encoding(dataset: h5py.Dataset) -> str | None:
    """Returns the convention by which the stored elements are not the dataset's values, if any."""
    if "MATLAB_class" in dataset.attrs:
        is_encoded = dataset.attrs["MATLAB_class"] == b"char" or "MATLAB_empty" in dataset.attrs
        return "MATLAB encoding" if is_encoded else None
    is_placeholder = "not a netCDF variable" in str(dataset.attrs.get("NAME"))
    return "netCDF placeholder" if is_placeholder else None


def get_row_dimension(dataset: h5py.Dataset) -> object:
    """Returns a key that is equal only for datasets whose first axis is the same dimension."""
    if not dataset.shape:
        return None
    scales = [dataset] if dataset.is_scale else dataset.dims[0].values()
    return dataset.dims[0].label, *(scale.name for scale in scales)


def plan_queries(datasets: dict[str, h5py.Dataset]) -> list[Query]:
    """Combines datasets of equal first axes and distinct names into one query, to save time."""
    tables: dict[object, dict[str, str]] = collections.defaultdict(dict)
    for path, dataset in datasets.items():
        name = path.rsplit("/", 1)[1].lower()
        row_shape = (0,) if dataset.shape is None else dataset.shape[:1]
        # A compound gets its own query, because its member names could collide.
        compound_path = path if dataset.dtype.base.names or dataset.dtype.base.kind == "c" else None
        dimension = get_row_dimension(dataset)
        keys = ((row_shape, dimension, compound_path, index) for index in itertools.count())
        key = next(
            k for k in keys if name not in tables[k] and len(tables[k]) < MAX_DATASETS_PER_QUERY
        )
        tables[key][name] = path
    return [Query(list(paths.values())) for paths in tables.values()]


def test_public_file(
    spark: SparkSession, public_path: Path, record_property: Callable[[str, object], None]
) -> None:
    with h5py.File(public_path) as file:
        outcomes = check_attributes(spark, public_path, file)
        tree = {row["path"]: row for row in read_table(spark, public_path, view="tree").to_pylist()}
        readable_datasets = {}
        for name, item in list_objects(file).items():
            row = tree[name]
            assert row["kind"] == type(item).__name__.lower().replace("file", "group"), row
            if row["kind"] == "dataset" and (feature := find_unsupported_feature(item)):
                assert feature in row["error"], row
                outcomes.append(f"datasets rejected: {feature}")
                continue
            assert row["error"] is None, row
            if row["kind"] == "dataset":
                shapes = [s if s is None else list(s) for s in (item.shape, item.chunks)]
                assert [row["shape"], row["chunks"]] == shapes, row
                if encoding := find_encoding(item):
                    outcomes.append(f"datasets not compared: {encoding}")
                else:
                    readable_datasets[name] = item
        for query in plan_queries(readable_datasets):
            check_query(spark, public_path, file, query)
    record_property("outcomes", ["files", *outcomes] + ["datasets equal"] * len(readable_datasets))
