"""The PySpark data source baseline: the wheels of the jars' decoders, with push-down disabled."""

import importlib
import pkgutil

from pyspark.sql import SparkSession


def register(spark: SparkSession) -> None:
    """Registers each installed wheel under its package name, because jars use the format names."""
    for module in pkgutil.iter_modules():
        if module.name.startswith("bowyer_"):
            importlib.import_module(module.name).register(spark, module.name)
