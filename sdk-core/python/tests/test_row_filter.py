"""The argument `filters` of `read`. PyArrow's Parquet reader is the oracle."""

import random
from datetime import UTC, date, datetime, timedelta, timezone

import pandas as pd
import pyarrow as pa
import pytest
from bowyer_lines import DamagedInputError, read
from bowyer_lines._filters import fold_predicates
from bowyer_lines._row_filter import RowFilter
from harness import write_file
from pyarrow import parquet
from samples import CORRUPT, VALID, encode_lines, encode_rows, read_ids, read_table

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
LITERALS = {
    "id": [-(2**63), -1, 0, 1, 2, 2**63 - 1],
    "small": [-1, 0, 1, 2, 255, 100_000],
    "name": ["", "a", "b", "温度"],
    "day": [date(1970, 1, day) for day in (1, 2, 3)],
    "time": [EPOCH + timedelta(microseconds=count) for count in range(3)],
    "tail": [0, 1, 2],
}
OPERATORS = ["=", "==", "!=", "<", "<=", ">", ">=", "in", "not in"]


def create_comparison(rng, column):
    operator, literals = rng.choice(OPERATORS), LITERALS[column]
    if "in" not in operator:
        return column, operator, rng.choice(literals)
    return column, operator, [*rng.sample(literals, 2), *rng.choice([[], [None]])]


def test_any_filter_gives_the_rows_of_parquet(tmp_path):
    rng = random.Random(1)
    header = "#id:long,small:ubyte,name:string,day:date,time:timestamp"
    choices = LITERALS["id"], [0, 1, 2, 255], LITERALS["name"], range(3), range(3)
    for tail in 1, 2, "__HIVE_DEFAULT_PARTITION__":
        lines = [",".join(str(rng.choice(each)) for each in choices) for _ in range(30)]
        write_file(tmp_path / f"in/tail={tail}/a.txt", encode_lines(*lines, header=header))
    # Most columns of these rows are null.
    write_file(tmp_path / "in/tail=1/b.txt", encode_lines("0", "1", header="#id:long"))
    parquet.write_table(read_table(tmp_path / "in"), tmp_path / "all.parquet")
    row_counts = set()
    for _ in range(200):
        filter_columns = rng.sample(list(LITERALS), 2)
        filters = [
            [create_comparison(rng, rng.choice(filter_columns)) for _ in range(rng.randint(1, 2))]
            for _ in range(rng.randint(1, 3))
        ]
        arguments = {
            "filters": filters[0] if len(filters) == 1 else filters,
            "columns": rng.choice([None, rng.sample(list(LITERALS), 2)]),
        }
        expected = parquet.read_table(tmp_path / "all.parquet", **arguments)
        assert read_table(tmp_path / "in", **arguments) == expected, arguments
        row_counts.add(expected.num_rows)
    assert len(row_counts) > 30


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ([("name", "in", {"a"})], {"name": {"values": ["a"], "negated": False}}),
        ([("name", "not in", ["a"])], {}),
        ([("name", "in", ["a", None])], {}),
        ([("name", "not in", ["a", None])], {"name": {"values": ["a"], "negated": True}}),
        ([("required", "not in", ["a"])], {"required": {"values": ["a"], "negated": True}}),
        (
            [[("id", ">", 1), ("id", "<", 4), ("name", "=", "a")], [("id", "=", 4)]],
            {"id": {"ranges": [{"min": 2, "max": 4}]}},
        ),
        ([("id", "<", 1.5)], {}),
        (
            [("time", "=", EPOCH.astimezone(timezone(timedelta(hours=2))))],
            {"time": {"ranges": [{"min": 0, "max": 0}]}},
        ),
        ([("gap", "=", timedelta(seconds=1))], {"gap": {"ranges": [{"min": 10**6, "max": 10**6}]}}),
    ],
    ids=str,
)
def test_a_decoder_receives_the_comparisons_that_lose_no_row(filters, expected):
    types = {"id": pa.int64(), "name": pa.string(), "time": pa.timestamp("us", "UTC")}
    required = pa.field("required", pa.string(), nullable=False)
    schema = pa.schema(types | {"gap": pa.duration("us")}).append(required)
    fields = {field.name: field for field in schema}
    pushed = fold_predicates(RowFilter(filters, schema).get_conjunctions(), fields)
    for each in pushed.values():
        del each["type"]
    assert pushed == expected


def test_the_decoder_fills_its_batches_with_matching_rows():
    filters = [("id", "in", range(0, 100, 10))]
    reader = read(encode_rows(range(100)), filters=filters, columns=["name"], batchSize=5)
    assert [batch.num_rows for batch in reader] == [5, 5]


def test_a_literal_of_another_type_is_compared_as_in_pyarrow():
    content = encode_lines("1,1", "2,2", header="#id:long,time:timestamp")
    table = read_table(content)
    for filters in [("id", "<", 1.5)], [("time", "<", pd.Timestamp(1500, tz="UTC"))]:
        expected = table.filter(parquet.filters_to_expression(filters))
        assert read_table(content, filters=filters) == expected


def test_a_file_that_the_filter_excludes_is_not_read(tmp_path):
    path = write_file(tmp_path / "tail=1/a.txt", VALID)
    write_file(tmp_path / "tail=2/b.txt", CORRUPT)
    assert read_ids(tmp_path, filters=[("tail", "=", 1), ("id", ">", 1)]) == [2, 3]
    filters = [("file", "=", f"file:{path}")]
    assert read_ids(tmp_path, filters=filters, filePathColumn="file") == [1, 2, 3]
    with pytest.raises(DamagedInputError):
        read_ids(tmp_path, filters=[[("tail", "=", 1)], [("id", "=", 1)]])


def test_no_selected_column_keeps_the_row_count():
    assert read_table(VALID, columns=[], filters=[("id", ">", 1)]).shape == (2, 0)


def test_a_permissive_row_is_filtered_like_any_other():
    assert read_ids(CORRUPT, mode="permissive", filters=[("id", "not in", [1])]) == [None, 3]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ([], "No list may be empty"),
        ([[]], "No list may be empty"),
        ("id = 1", "Give a list of"),
        (("id", "=", 1), "Give a list of"),
        ([("id", "=")], r"Give a \(column, operator, value\) tuple"),
        ([("nmae", "=", "a")], "The columns are id, name"),
        ([("id", "<>", 1)], "The operators are =, ==, !="),
        ([("name", "in", "n1")], "'in' takes a list"),
        ([("name", "=", 1)], r"\('name', '=', 1\).*type, string"),
        ([("id", "=", 2**70)], "type, int64"),
        ([("id", "in", [1, "a"])], "type, int64"),
    ],
    ids=str,
)
def test_an_invalid_filter_is_rejected_before_reading(filters, message):
    with pytest.raises(ValueError, match=message):
        read(VALID, filters=filters)
