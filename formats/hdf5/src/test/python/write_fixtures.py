"""Regenerates ../resources/fixtures.zip, so that the Java tests do not need Python.

The archive contains NAME.h5 and, for each query of that file, NAME.N.arrow. The Arrow file has
the values that h5py, netCDF4 or xarray reads, and the options of the query as schema metadata.
NAME.rejected is an intact file that the source does not support.
"""

import functools
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import convention_files
import edge_case_files
import h5py
import netcdf_files
import pyarrow as pa
import random_files
import sample_files
from oracle import read_expected_table

RANDOM_FILE_COUNT = 9


def serialize_table(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def generate_entries(work_directory: Path) -> Iterator[tuple[str, bytes]]:
    writers = edge_case_files.WRITERS | sample_files.WRITERS
    for seed in range(RANDOM_FILE_COUNT):
        writers[f"random_{seed}"] = functools.partial(random_files.write_file, seed=seed)
    for name, write_file in writers.items():
        path = work_directory / f"{name}.h5"
        queries = write_file(path)
        yield path.name, path.read_bytes()
        # libhdf5 reads the fill value of a string dataset only from a writable file.
        with h5py.File(path, "r+") as file:
            for index, query in enumerate(queries):
                table = read_expected_table(file, query).replace_schema_metadata(query.options)
                yield f"{name}.{index}.arrow", serialize_table(table)
    for name, write_netcdf_file in netcdf_files.WRITERS.items():
        path = work_directory / f"{name}.h5"
        for index, table in enumerate(write_netcdf_file(path)):
            yield f"{name}.{index}.arrow", serialize_table(table)
        yield path.name, path.read_bytes()
    for name, write_file in convention_files.WRITERS.items():
        path = work_directory / f"{name}.h5"
        write_file(path)
        yield path.name, path.read_bytes()
    for name, path in convention_files.write_rejected_files(work_directory):
        yield f"{name}.rejected", path.read_bytes()


def main() -> None:
    output_path = Path(__file__).parent.parent / "resources" / "fixtures.zip"
    with (
        tempfile.TemporaryDirectory() as work_directory,
        zipfile.ZipFile(output_path, "w") as archive,
    ):
        for name, content in generate_entries(Path(work_directory)):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)


if __name__ == "__main__":
    main()
