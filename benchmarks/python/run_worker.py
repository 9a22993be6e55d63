"""Registers the Python data sources of modules, then runs the Java worker that times them."""

import importlib
import sys

from pyspark.sql import SparkSession


def main(module_names: list[str], job_file: str) -> None:
    spark = SparkSession.builder.getOrCreate()
    for module_name in module_names:
        importlib.import_module(module_name).register(spark)
    assert spark._jvm is not None
    spark._jvm.dev.bowyer.benchmarks.Worker.runJob(job_file)


if __name__ == "__main__":
    main(sys.argv[1:-1], sys.argv[-1])
