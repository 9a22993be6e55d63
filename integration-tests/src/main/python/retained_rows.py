"""Compares each format with a Parquet copy, in plans that retain rows longer than their batch."""

import sys
from collections.abc import Callable

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

UDF_ROW_LIMIT = 2500


def create_plans(key_column: str, text_column: str) -> dict[str, Callable[[DataFrame], DataFrame]]:
    def apply_udf(rows: DataFrame, use_arrow: bool) -> DataFrame:
        append_suffix = F.udf(lambda value: f"{value}!", useArrow=use_arrow)
        return rows.withColumn("udf_result", append_suffix(text_column)).limit(UDF_ROW_LIMIT)

    def join_with_self(rows: DataFrame, hint: str) -> DataFrame:
        return rows.select(key_column).join(rows.hint(hint), key_column)

    return {
        "toArrow": lambda rows: rows,
        "sort": lambda rows: rows.sortWithinPartitions(text_column, key_column),
        "top rows": lambda rows: rows.orderBy(F.desc(text_column), key_column).limit(500),
        "broadcast join": lambda rows: join_with_self(rows, "broadcast"),
        "merge join": lambda rows: join_with_self(rows, "merge"),
        "aggregate": lambda rows: rows.groupBy(text_column).agg(
            F.max(F.struct("*")), F.min(key_column).alias(key_column)
        ),
        "cache": lambda rows: rows.cache(),
        "UDF under a limit": lambda rows: apply_udf(rows, use_arrow=False),
        "Arrow UDF under a limit": lambda rows: apply_udf(rows, use_arrow=True),
    }


def main(output_directory: str, hdf5_path: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    # With one task per file, a limit selects the same rows from the source and from Parquet.
    common_options = {"batchSize": "500", "splitFiles": "false"}
    sources = [
        ("arinc429", "examples/flight.c10", {}, "file_offset", "label"),
        ("hdf5", hdf5_path, {"group": "/"}, "id", "name"),
    ]
    for format_name, path, format_options, key_column, text_column in sources:
        options = common_options | format_options
        parquet_path = f"{output_directory}/{format_name}"
        spark.read.format(format_name).options(**options).load(path).write.parquet(parquet_path)
        parquet = spark.read.parquet(parquet_path)
        for plan_name, plan in create_plans(key_column, text_column).items():
            expected = plan(parquet).toArrow().sort_by(key_column)
            assert expected.num_rows > 0
            for v1_sources in ("", format_name):
                spark.conf.set("spark.sql.sources.useV1SourceList", v1_sources)
                rows = spark.read.format(format_name).options(**options).load(path)
                actual = plan(rows).toArrow().sort_by(key_column)
                assert actual.cast(expected.schema).equals(expected), f"{format_name}: {plan_name}"
                spark.catalog.clearCache()
            print(f"ok      {format_name}: {plan_name}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
