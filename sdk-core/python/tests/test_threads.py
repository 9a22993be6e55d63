"""`read` on several threads gives the result of one thread."""

import gzip
import random
import subprocess
import sys
import threading

import pyarrow as pa
import pytest
from bowyer_lines import DamagedInputError, read
from bowyer_lines._decoder import Decoder, Scan
from bowyer_lines._prefetch import chain_with_prefetch
from harness import read_entries, write_file
from samples import HEADER, LARGE, LARGE_ROW_COUNT, encode_lines, encode_rows, read_ids


@pytest.fixture(autouse=True)
def use_three_threads(monkeypatch):
    monkeypatch.setattr(pa, "cpu_count", lambda: 3)


def collect_result(path, **options):
    """Returns the rows, and the message of the error that ended them."""
    rows = []
    try:
        for batch in read(path, header=HEADER, **options):
            rows += batch.to_pylist()
    except DamagedInputError as error:
        return rows, str(error)
    return rows, None


@pytest.mark.parametrize("mode", ["failfast", "permissive", None])
def test_rows_entries_and_errors_equal_those_of_one_thread(tmp_path, mode):
    rng = random.Random(1)
    for index in range(15):
        directory = tmp_path / str(index)
        for name in "a.txt", "b.txt.gz", "c.txt", "d.txt":
            lines = [f"{row_id},{name}" for row_id in range(rng.randrange(60))]
            for line in rng.choices(["garbage", "!harmless", "!fail"], [4, 1, 1], k=index % 4):
                lines.insert(rng.randint(0, len(lines)), line)
            content = encode_lines(*lines) if rng.random() < 0.9 else b"no header" * 40
            write_file(directory / name, gzip.compress(content) if ".gz" in name else content)
        # A decoder that fails loses its unfinished batch, whose start depends on the splits.
        options = {"mode": mode, "batchSize": 1, "maxPartitionBytes": rng.randint(40, 300)}
        results = []
        for use_threads in False, True:
            bad_records_path = directory / f"_bad-{use_threads}"
            options["badRecordsPath"] = None if mode else bad_records_path
            result = collect_result(directory, use_threads=use_threads, **options)
            results.append((result, read_entries(bad_records_path)))
        assert results[1] == results[0]


def test_an_error_that_only_a_split_has_loses_and_repeats_no_row(monkeypatch):
    open_scan = Decoder.open_scan

    def fail_third_split(decoder, file, *, start, **arguments):
        if start == 200:
            raise RuntimeError("two splits disagree on a record boundary")
        return open_scan(decoder, file, start=start, **arguments)

    monkeypatch.setattr(Decoder, "open_scan", fail_third_split)
    assert read_ids(encode_rows(range(99)), maxPartitionBytes=100, batchSize=7) == list(range(99))


@pytest.mark.parametrize(
    ("options", "uses_threads"),
    [({}, True), ({"use_threads": False}, False), ({"maxPartitionBytes": None}, False)],
    ids=str,
)
def test_only_a_large_input_is_decoded_on_other_threads(monkeypatch, options, uses_threads):
    threads, read_batch = set(), Scan.read_batch

    def record_thread(scan):
        threads.add(threading.current_thread())
        return read_batch(scan)

    monkeypatch.setattr(Scan, "read_batch", record_thread)
    ids = read_ids(LARGE, **{"maxPartitionBytes": len(LARGE) // 4, **options})
    assert ids == list(range(LARGE_ROW_COUNT))
    assert (threading.current_thread() not in threads) == uses_threads


@pytest.mark.parametrize(("batch_size", "expected"), [(None, 9000), (8192, 8192)])
def test_a_large_input_has_larger_batches_by_default(monkeypatch, batch_size, expected):
    monkeypatch.setattr("bowyer_lines._plan_reader._THREAD_PARTITION_BYTES", 1000)
    reader = read(encode_rows(range(9000)), batchSize=batch_size, use_threads=False)
    assert reader.read_next_batch().num_rows == expected


def test_metrics_have_one_entry_for_each_file(tmp_path):
    read_ids(LARGE, maxPartitionBytes=len(LARGE) // 4, metricsPath=tmp_path)
    assert [entry["lines"] for entry in read_entries(tmp_path)] == [LARGE_ROW_COUNT]


def test_prefetching_stays_a_bounded_distance_ahead():
    produced = []

    def produce_items(start):
        for item in range(start, start + 100):
            produced.append(item)
            yield item

    iterators = map(produce_items, range(0, 2000, 100))
    items = chain_with_prefetch(iterators, 2, get_size=lambda _: 1, max_chunk_size=10)
    for expected, item in zip(range(2000), items, strict=True):
        assert item == expected
        assert len(produced) - item <= (2 + 2) * 10


def test_an_abandoned_reader_lets_the_interpreter_exit(tmp_path):
    script = (
        "import sys, pyarrow, bowyer_lines; pyarrow.set_cpu_count(2);"
        "reader = bowyer_lines.read(sys.argv[1], maxPartitionBytes=10_000, batchSize=5);"
        "print(reader.read_next_batch().num_rows)"
    )
    command = [sys.executable, "-c", script, write_file(tmp_path / "a.txt", LARGE)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, result.stderr) == (0, "5\n", "")
