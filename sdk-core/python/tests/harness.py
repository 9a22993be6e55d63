"""Utilities for the tests of any wheel."""

import json
import os
import sys
from pathlib import Path


def create_spark_session(directory, jar=""):
    """Returns a local session that runs a failed task twice. It writes only to `directory`."""
    import pyspark
    from pyspark.sql import SparkSession

    # Workers import PySpark from `SPARK_HOME/python/lib/pyspark.zip`, and compile it at each start.
    # Without that archive they use the installed bytecode, which takes a third of the time.
    directory.mkdir(exist_ok=True)
    for name in "bin", "jars":
        (directory / name).symlink_to(Path(pyspark.__file__).parent / name)
    os.environ["SPARK_HOME"] = str(directory)
    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.jars": jar,
        "spark.sql.session.timeZone": "America/Los_Angeles",
        "spark.sql.python.filterPushdown.enabled": "true",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(directory / "warehouse"),
    }
    session = SparkSession.builder.master("local[2,2]").config(map=settings).getOrCreate()
    session.sparkContext.setLogLevel("OFF")
    return session


def write_file(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def read_entries(directory, kind="**"):
    """Returns the JSON lines under `directory`, sorted so that task boundaries do not matter."""
    files = directory.glob(f"**/{kind}/part-*.json")
    lines = sorted(line for file in files for line in file.read_text().splitlines())
    return [json.loads(line) for line in lines]
