"""File systems, storage errors and reads from a second thread."""

import gzip
import subprocess
import sys

import pytest
from bowyer_lines import read
from bowyer_lines._storage import resolve_path
from harness import read_entries, write_file
from pyarrow import fs
from samples import CORRUPT, HEADER, LARGE, LARGE_ROW_COUNT, VALID, read_table


def run_script(script, path):
    """Uses another process, so that a deadlock becomes a timeout."""
    command = [sys.executable, "-c", f"import sys; from bowyer_lines import read; {script}", path]
    return subprocess.check_output(command, text=True, timeout=120).split()


def test_a_remote_file_system_serves_globs_and_stores_entries():
    file_system, directory = resolve_path("mock://bucket/in/tail=N 1")
    file_system.create_dir(directory)
    with file_system.open_output_stream(f"{directory}/a.txt") as file:
        file.write(CORRUPT)

    options = {"basePath": "mock://bucket/in", "badRecordsPath": "mock://bucket/bad"}
    rows = read_table("mock://bucket/*/*/*.txt", **options)

    assert rows["tail"].to_pylist() == ["N 1", "N 1"]
    selector = fs.FileSelector(resolve_path("mock://bucket/bad")[1], recursive=True)
    [info] = [info for info in file_system.get_file_info(selector) if info.is_file]
    entry = file_system.open_input_file(info.path).read()
    assert entry.startswith(b'{"path":"mock://bucket/in/tail=N 1/a.txt",')


def test_a_file_that_changes_after_listing_is_a_storage_error(tmp_path):
    reader = read(write_file(tmp_path / "a.txt", VALID), mode="dropMalformed")
    write_file(tmp_path / "a.txt", LARGE)
    with pytest.raises(OSError, match="has changed since it was listed"):
        reader.read_all()


@pytest.mark.parametrize(
    ("name", "encode"), [("a.txt", bytes), ("a.gz", lambda content: gzip.compress(content, 0))]
)
def test_a_storage_error_is_not_a_bad_record_and_publishes_no_entry(tmp_path, name, encode):
    path = write_file(tmp_path / name, encode(CORRUPT + LARGE))
    reader = read(path, badRecordsPath=tmp_path / "bad", batchSize=10)
    reader.read_next_batch()
    write_file(path, b"")
    with pytest.raises(OSError, match="has become shorter"):
        reader.read_all()
    assert read_entries(tmp_path / "bad") == []


def test_a_decoder_cannot_turn_a_storage_error_into_a_bad_file(tmp_path, monkeypatch):
    def read_first_byte_only(_, start, end):
        if end > 1:
            raise OSError("connection reset")
        return VALID[start:end]

    monkeypatch.setattr("bowyer_lines._input.Input._read_range", read_first_byte_only)
    path = write_file(tmp_path / "a.txt", VALID)
    for options in {}, {"header": HEADER}:
        with pytest.raises(OSError, match="connection reset"):
            read_table(path, mode="dropMalformed", **options)


@pytest.mark.parametrize(("name", "encode"), [("a.txt", bytes), ("a.gz", gzip.compress)])
def test_a_second_thread_reads_the_right_bytes(tmp_path, name, encode):
    script = (
        "table = read(sys.argv[1], backgroundReads=True, batchSize=500).read_all();"
        "print(*table['id'].to_pylist())"
    )
    ids = run_script(script, write_file(tmp_path / name, encode(LARGE)))
    assert ids == [str(row_id) for row_id in range(LARGE_ROW_COUNT)]


def test_closing_a_scan_early_lets_its_second_thread_finish(tmp_path):
    script = (
        "print(*(read(sys.argv[1], backgroundReads=True, batchSize=7).read_next_batch().num_rows"
        " for _ in range(20)))"
    )
    assert run_script(script, write_file(tmp_path / "a.txt", LARGE)) == ["7"] * 20


def test_reading_does_not_import_pyspark(tmp_path):
    script = "read(sys.argv[1]).read_all(); print(*sys.modules)"
    modules = run_script(script, write_file(tmp_path / "a.txt", VALID))
    assert "pyarrow" in modules
    assert "pyspark" not in modules
