"""Compares the rows that PySpark's filters leave in the decoder with Python's own comparisons."""

import operator
import random

import pytest
from bowyer_lines._execution import ScanExecution
from bowyer_lines._listing import list_files
from bowyer_lines._plan import ReadPlan
from bowyer_lines._plan_reader import read_batches
from bowyer_lines._resolved_options import ResolvedOptions
from bowyer_lines._spark_filters import convert_filter
from bowyer_lines._splits import Split
from harness import write_file
from pyspark.sql import datasource as filters
from samples import encode_lines, read_table

VALUES = {"id": [-(2**63), -1, 0, 1, 2, 3, 7, 2**63 - 1], "name": ["a", "b", "é", "温度"]}
COMPARISONS = {
    filters.In: lambda value, values: value in values,
    filters.EqualTo: operator.eq,
    filters.GreaterThan: operator.gt,
    filters.GreaterThanOrEqual: operator.ge,
    filters.LessThan: operator.lt,
    filters.LessThanOrEqual: operator.le,
}


def test_any_conjunction_keeps_exactly_its_rows(tmp_path):
    lines = [f"{row_id},{name}" for row_id in VALUES["id"] for name in VALUES["name"]]
    path = write_file(tmp_path / "a.txt", encode_lines(*lines))
    table = read_table(path)
    options = ResolvedOptions.resolve([str(path)], {}, strict=True)
    splits = [Split(file, 0, file.length) for file in list_files(options.paths, options.common)]
    rng, row_counts = random.Random(1), set()
    for _ in range(500):
        predicates, expected = [], table.to_pylist()
        for column in rng.choices(list(VALUES), k=3):
            filter_class = rng.choice(list(COMPARISONS)[: None if column == "id" else 2])
            values = tuple(rng.choices(VALUES[column], k=3))
            literal = values if filter_class is filters.In else values[0]
            negated, compare = rng.random() < 0.5, COMPARISONS[filter_class]
            expected = [row for row in expected if compare(row[column], literal) != negated]
            spark_filter = filter_class((column,), literal)
            predicates.append(
                convert_filter(filters.Not(spark_filter) if negated else spark_filter)
            )
        plan = ReadPlan(options, table.schema, table.schema, [predicates])
        batches = read_batches(plan, splits, ScanExecution.start())
        assert [row for batch in batches for row in batch.to_pylist()] == expected, predicates
        row_counts.add(len(expected))
    assert len(row_counts) > 10


@pytest.mark.parametrize(
    "spark_filter",
    [
        filters.IsNull(("id",)),
        filters.EqualNullSafe(("id",), None),
        filters.Not(filters.EqualNullSafe(("id",), 1)),
        filters.In(("id",), (1, None)),
        filters.EqualTo(("id",), 1.5),
        filters.EqualTo(("id", "nested"), 1),
        filters.StringStartsWith(("name",), "a"),
    ],
    ids=str,
)
def test_a_filter_that_a_decoder_cannot_apply_is_not_pushed(spark_filter):
    assert convert_filter(spark_filter) is None
