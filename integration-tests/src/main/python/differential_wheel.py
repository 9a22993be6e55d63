"""Runs a sample of DifferentialSuite's queries through the wheel, and compares them with Parquet.

Usage: differential_wheel.py DIRECTORY    DIRECTORY holds what DifferentialSuite wrote.
"""

import math
import sys
from importlib import import_module
from pathlib import Path

from pyspark.sql import DataFrame, Row, SparkSession

#: A Python source takes seconds for a query. The step is coprime with the number of query kinds.
QUERY_STEP = 13
SUM_TOLERANCE = 1e-9


def run_query(spark: SparkSession, table: DataFrame, query: str) -> list[Row]:
    """Returns the rows, sorted by their values other than floating-point sums."""
    table.createOrReplaceTempView("t")
    return sorted(spark.sql(query).collect(), key=lambda row: repr(split_row(row)[0]))


def split_row(row: Row) -> tuple[list[object], list[float]]:
    """Returns the exact values, and the floating-point sums, which depend on the order of rows."""
    exact_values: list[object] = []
    sums: list[float] = []
    for name, value in zip(row.__fields__, row, strict=True):
        is_sum = isinstance(value, float) and name.startswith(("sum(", "avg("))
        (sums if is_sum else exact_values).append(value)
    return exact_values, sums


def are_rows_equal(actual: Row, expected: Row) -> bool:
    actual_values, actual_sums = split_row(actual)
    expected_values, expected_sums = split_row(expected)
    return actual_values == expected_values and all(
        math.isclose(first, second, rel_tol=SUM_TOLERANCE, abs_tol=SUM_TOLERANCE)
        for first, second in zip(actual_sums, expected_sums, strict=True)
    )


def main(directory: Path) -> None:
    spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 1).getOrCreate()
    import_module("bowyer_arinc429").register(spark)
    for name, options in {"words": {}, "parameters": {"icd": str(directory / "icd.csv")}}.items():
        copy = spark.read.parquet(str(directory / f"{name}.parquet"))
        reader = spark.read.format("arinc429").options(year=2024, **options)
        wheel = reader.load(str(directory / "flights"))
        queries = (directory / f"{name}.sql").read_text().splitlines()[::QUERY_STEP]
        for query in queries:
            actual, expected = run_query(spark, wheel, query), run_query(spark, copy, query)
            message = f"{query} of {name}: {actual}, expected {expected}"
            assert len(actual) == len(expected), message
            assert all(are_rows_equal(*pair) for pair in zip(actual, expected, strict=True)), (
                message
            )
        print(f"ok      {len(queries)} queries of {name} through the wheel")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
