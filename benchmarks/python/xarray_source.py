"""A Python data source that reads a netCDF variable with xarray and yields a tidy Arrow table."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import xarray as xr
from hdf5_source import BATCH_ROWS, RowRange, split_rows
from pyspark.sql import SparkSession
from pyspark.sql.datasource import DataSource, DataSourceReader, InputPartition
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType


def open_file(path: str) -> xr.Dataset:
    # Each value is read once, by position, so neither a cache nor an index is needed.
    return xr.open_dataset(
        path,
        engine="netcdf4",
        cache=False,
        create_default_indexes=False,
        decode_times=xr.coders.CFDatetimeCoder(time_unit="us"),
    )


class GridReader:
    """Builds batches from NumPy arrays, which is faster than `to_dataframe()` and its index."""

    def __init__(self, grid: xr.DataArray, step: int) -> None:
        self.name = str(grid.name)
        self.variable = grid.variable
        self.time_name, *inner_names = map(str, grid.dims)
        self.times = grid[self.time_name].to_numpy()
        self.cell_count = math.prod(grid.shape[1:])
        # The coordinates of the inner axes are the same in every batch.
        meshes = np.meshgrid(*(grid[name].to_numpy() for name in inner_names), indexing="ij")
        self.inner_columns = {
            name: pa.array(np.tile(mesh.ravel(), step))
            for name, mesh in zip(inner_names, meshes, strict=True)
        }

    def read_batch(self, start: int, end: int) -> pa.RecordBatch:
        times = np.repeat(self.times[start:end], self.cell_count)
        values = self.variable[start:end].to_numpy().ravel()
        return pa.record_batch(
            {self.time_name: pa.array(times, pa.timestamp("us", "UTC"))}
            | {name: column[: len(times)] for name, column in self.inner_columns.items()}
            | {self.name: pa.array(values, mask=np.isnan(values))}
        )


class XarraySource(DataSource):
    @classmethod
    def name(cls) -> str:
        return "xarray"

    def schema(self) -> StructType:
        with open_file(self.options["path"]) as file:
            batch = GridReader(file[self.options["dataset"]], 1).read_batch(0, 1)
        return from_arrow_schema(batch.schema)

    def reader(self, schema: StructType) -> DataSourceReader:
        return XarrayReader(self.options["path"], self.options["dataset"])


class XarrayReader(DataSourceReader):
    def __init__(self, path: str, variable_name: str) -> None:
        self.path = path
        self.variable_name = variable_name

    def partitions(self) -> Sequence[InputPartition]:
        with open_file(self.path) as file:
            time_count, *inner_shape = file[self.variable_name].shape
        return split_rows(self.path, time_count, max(1, BATCH_ROWS // math.prod(inner_shape)))

    def read(self, partition: InputPartition) -> Iterator[pa.RecordBatch]:
        assert isinstance(partition, RowRange)
        with open_file(self.path) as file:
            reader = GridReader(file[self.variable_name], partition.step)
            for start in range(partition.start, partition.end, partition.step):
                yield reader.read_batch(start, min(start + partition.step, partition.end))


def register(spark: SparkSession) -> None:
    spark.dataSource.register(XarraySource)
