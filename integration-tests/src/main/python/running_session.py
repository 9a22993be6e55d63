"""Adds a jar to a session that started without it, and registers its functions."""

import sys

from pyspark.sql import SparkSession


def main(spark: SparkSession, jar: str) -> None:
    assert not spark.catalog.functionExists("from_arinc429")
    assert spark._jvm is not None
    spark.sql(f"ADD JAR '{jar}'")
    spark._jvm.dev.bowyer.arinc429.Arinc429Source().registerFunctions(spark._jsparkSession)

    files = spark.read.format("binaryFile").load("examples/flight.c10")
    assert files.selectExpr("inline(from_arinc429(content))").count() == 108_000
    print("ok      a running session registers the functions of an added jar")


if __name__ == "__main__":
    with SparkSession.builder.getOrCreate() as session:
        main(session, sys.argv[1])
