"""Modes, bad-record entries, metrics and errors of the decoder."""

import base64
import json
import pickle

import pytest
from bowyer_lines import DamagedInputError, read
from harness import read_entries, write_file
from samples import (
    CORRUPT,
    CORRUPT_OFFSET,
    HEADER,
    LARGE,
    LARGE_ROW_COUNT,
    encode_lines,
    read_ids,
    read_table,
)


def test_failfast_raises_a_picklable_error_with_path_and_offset(tmp_path):
    path = write_file(tmp_path / "a.txt", CORRUPT)
    message = rf"in file:{path} at offset {CORRUPT_OFFSET} \(8 bytes\): invalid row.*badRecordsPath"
    with pytest.raises(DamagedInputError, match=message) as error:
        read_table(path)
    copy = pickle.loads(pickle.dumps(error.value))
    assert (copy.args, copy.path, copy.offset) == (error.value.args, f"file:{path}", CORRUPT_OFFSET)


@pytest.mark.parametrize(
    ("line", "error_type", "message"),
    [("garbage", DamagedInputError, "invalid row"), ("!panic", RuntimeError, "requests a panic")],
)
def test_every_read_after_an_error_raises_it_again(tmp_path, line, error_type, message):
    reader = read(write_file(tmp_path / "a.txt", encode_lines("1,a", line, "3,c")), batchSize=1)
    assert reader.read_next_batch()["id"].to_pylist() == [1]
    for read_method in reader.read_next_batch, reader.read_all, reader.read_next_batch:
        with pytest.raises(error_type, match=message):
            read_method()


def test_permissive_keeps_corrupt_rows_in_order(tmp_path):
    path = write_file(tmp_path / "tail=1/a.txt", CORRUPT)
    rows = read_table(tmp_path, mode="PERMISSIVE", columnNameOfCorruptRecord="bad").to_pydict()
    assert (rows["id"], rows["tail"]) == ([1, None, 3], [1, 1, 1])
    assert rows["bad"][0] is None
    assert json.loads(rows["bad"][1]) == {
        "path": f"file:{path}",
        "record": base64.b64encode(b"garbage\n").decode(),
        "reason": "invalid row",
        "offset": CORRUPT_OFFSET,
        "length": 8,
    }


@pytest.mark.parametrize("columns", [[], ["_corrupt_record"], ["name", "_corrupt_record"]], ids=str)
def test_permissive_rows_do_not_depend_on_the_selected_columns(tmp_path, columns):
    path = write_file(tmp_path / "a.txt", encode_lines("1,a", "two,b", "garbage"))
    actual = read_table(path, mode="PERMISSIVE", columns=columns)
    assert actual.num_rows == 3
    assert actual == read_table(path, mode="PERMISSIVE").select(columns)


def test_dropped_rows_do_not_depend_on_the_selected_columns(tmp_path):
    path = write_file(tmp_path / "a.txt", encode_lines("1,a", "two,b"))
    assert read_table(path, mode="DROPMALFORMED", columns=["name"]).to_pydict() == {"name": ["a"]}


def test_entries_and_metrics_describe_each_kind_of_corruption(tmp_path):
    content = encode_lines("1,a", "x" * 2000, "!harmless", "4,d")
    first = write_file(tmp_path / "in/a.txt", content)
    second = write_file(tmp_path / "in/b.txt", b"no header\n")
    options = {"badRecordsPath": tmp_path / "bad", "metricsPath": tmp_path / "metrics"}

    assert read_ids(tmp_path / "in", **options) == [1, 4]

    harmless, invalid = read_entries(tmp_path / "bad", "bad_records")
    assert (harmless["reason"], harmless["offset"]) == ("padding", content.index(b"!"))
    assert (base64.b64decode(invalid["record"]), invalid["length"]) == (b"x" * 1024, 2001)
    assert read_entries(tmp_path / "bad", "bad_files") == [
        {"path": f"file:{second}", "reason": "b.txt has no header", "offset": 0, "length": 10}
    ]
    names = "path start length partial lines bad_records bad_files skipped_bytes"
    assert read_entries(tmp_path / "metrics") == [
        dict(zip(names.split(), values, strict=True))
        for values in (
            (f"file:{first}", 0, len(content), False, 4, 1, 0, 2011),
            (f"file:{second}", 0, 10, False, 0, 0, 1, 10),
        )
    ]


def test_a_failure_inside_a_range_makes_the_range_one_bad_record(tmp_path):
    content = encode_lines("1,a", "!fail", "3,c")
    path = write_file(tmp_path / "a.txt", content)
    assert read_ids(path, batchSize=1, badRecordsPath=tmp_path / "bad") == [1]
    [entry] = read_entries(tmp_path / "bad", "bad_records")
    assert (entry["offset"], entry["length"]) == (0, len(content))


def test_warnings_are_logged_once_and_do_not_fail_the_read(tmp_path, caplog):
    path = write_file(tmp_path / "a.txt", encode_lines("!warn", "1,a", "!warn", "!harmless"))
    assert read_ids(path, batchSize=1) == [1]
    assert [(record.name, record.getMessage()) for record in caplog.records] == [
        ("bowyer_lines", "the file has a warning"),
        ("bowyer_lines", f"file:{path} at offset {len(HEADER) + 17}: padding."),
    ]


def test_a_read_that_stops_early_has_partial_metrics(tmp_path):
    path = write_file(tmp_path / "a.txt", LARGE)
    read(path, metricsPath=tmp_path / "metrics", batchSize=1000).read_next_batch()
    [entry] = read_entries(tmp_path / "metrics")
    assert entry["partial"]
    assert entry["lines"] == 1000 < LARGE_ROW_COUNT
