"""This version resumes from the checkpoint, bad-record and metrics files of earlier releases."""

from collections import Counter
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from bowyer_arinc429 import read
from harness import read_entries
from release_fixtures import ROOT_PLACEHOLDER, copy_tree, run_stream, write_dated_file


def read_locations(directory, kind):
    """Omits `reason`, whose wording may change between releases."""
    return [entry | {"reason": None} for entry in read_entries(directory, kind)]


@pytest.mark.parametrize("version", ["0.1.0"])
def test_a_stream_resumes_and_keeps_one_copy_of_each_entry(spark, tmp_path, version):
    root = tmp_path / "root"
    copy_tree(Path(__file__).parent / "fixtures" / version, root, ROOT_PLACEHOLDER, root)
    released = {kind: read_locations(root, kind) for kind in ("bad_records", "bad_files")}
    released_metrics = read_entries(root / "metrics")
    assert [len(entries) for entries in (*released.values(), released_metrics)] == [2, 1, 3]
    timestamp_directories = set(root.glob("bad/2*"))
    corrupt_path, new_path = root / "in/sortie=1/a.c10", root / "in/sortie=3/d.c10"
    [first_entry, _] = released["bad_records"]
    write_dated_file(new_path, corrupt_path.read_bytes()[: first_entry["offset"]])

    # The replay of micro-batch 1 has two tasks, and its first execution had one.
    run_stream(spark, root, tmp_path / "out", maxPartitionBytes=10_000)

    word_count = read(new_path).read_all().num_rows
    sorties = pq.read_table(tmp_path / "out")["sortie"].to_pylist()
    assert Counter(sorties) == {2: word_count, 3: word_count}
    assert {kind: read_locations(root, kind) for kind in released} == released
    assert set(root.glob("bad/2*")) == timestamp_directories
    *replayed_metrics, new_metrics = read_entries(root / "metrics")
    new_counters = {"time_steps": 0, "missing_packets": 0}
    assert replayed_metrics == [
        new_counters | entry if entry["batch_id"] == 1 else entry for entry in released_metrics
    ]
    assert (new_metrics["path"], new_metrics["batch_id"]) == (f"file:{new_path}", 2)
    assert spark.read.json(f"{root}/bad/*/bad_records").count() == 2
