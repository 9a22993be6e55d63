"""Divides files among tasks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from ._compression import find_codec_suffix
from ._resolved_options import ResolvedOptions
from ._storage import DataFile

_MIN_PARTITION_BYTES, _MAX_PARTITION_BYTES = 4 << 20, 128 << 20
#: Opening a file costs about as much as reading this many bytes.
_OPEN_COST_BYTES = 256 << 10


@dataclass(frozen=True)
class Split:
    """A byte range of a file as it is stored."""

    file: DataFile
    start: int
    length: int


def plan_partitions(
    files: Sequence[DataFile], options: ResolvedOptions, default_bytes: int | None = None
) -> list[list[Split]]:
    """Returns the splits of each task. Large files are split, and small ones share a task."""
    partition_bytes = (
        options.common.max_partition_bytes or default_bytes or _compute_partition_bytes(files)
    )
    splittable = options.common.split_files and options.create_decoder().is_splittable()
    partitions: list[list[Split]] = []
    remaining_bytes = 0
    for file in files:
        is_split = splittable and file.has_random_access() and find_codec_suffix(file.path) is None
        split_bytes = partition_bytes if is_split else file.length
        for start in range(0, file.length, split_bytes):
            split = Split(file, start, min(split_bytes, file.length - start))
            if split.length > remaining_bytes:
                partitions.append([])
                remaining_bytes = partition_bytes
            partitions[-1].append(split)
            remaining_bytes -= split.length + _OPEN_COST_BYTES
    return partitions


def _compute_partition_bytes(files: Sequence[DataFile]) -> int:
    total_bytes = sum(file.length + _OPEN_COST_BYTES for file in files)
    # Spark does not give a Python source the cluster's core count, so the driver's is the estimate.
    bytes_per_core = total_bytes // (os.cpu_count() or 1) + 1
    return min(max(bytes_per_core, _MIN_PARTITION_BYTES), _MAX_PARTITION_BYTES)
