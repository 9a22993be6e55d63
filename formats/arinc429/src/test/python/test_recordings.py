"""Recordings from PySpark. ci/pyspark runs this, and passes the packaged jar to --jars."""

import csv
import os
import shutil
from datetime import time, timedelta
from pathlib import Path

import pytest
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf

FLIGHT_PATH = Path(__file__).parents[5] / "examples" / "flight.c10"


@pytest.fixture(scope="module")
def spark():
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    yield session
    session.stop()


def parse_expected_word(line):
    clock = time.fromisoformat(line["time_of_day"][: len("00:00:00.000000")])
    word = int(line["word_hex"], 16)
    return {
        "timestamp": None,
        "time_of_year": timedelta(
            days=int(line["day_of_year"]) - 1,
            hours=clock.hour,
            minutes=clock.minute,
            seconds=clock.second,
            microseconds=clock.microsecond,
        ),
        "channel": int(line["channel_id"]),
        "bus": int(line["bus"]),
        "label": line["label_octal"],
        "sdi": int(line["sdi"]),
        "ssm": int(line["ssm"]),
        "data": word >> 10 & 0x7FFFF,
        "word": word,
        "parity_ok": line["odd_parity"] == "1" and line["parity_error"] == "0",
        "format_error": line["format_error"] == "1",
        "high_speed": line["high_speed"] == "1",
        "rtc": int(line["word_rtc"]),
    }


@pytest.mark.skipif(not os.environ.get("BOWYER_CORPUS"), reason="needs the corpus")
@pytest.mark.parametrize(("name", "word_count"), [("kc135_1MiB", 4861), ("gss100_pcm", 1303)])
def test_every_word_matches_pychapter10(spark, name, word_count):
    directory = Path(os.environ["BOWYER_CORPUS"], "arinc429")
    with open(directory / f"{name}.expected.csv", newline="") as file:
        expected = [parse_expected_word(line) for line in csv.DictReader(file)]

    words = spark.read.format("arinc429").load(str(directory / f"{name}.c10"))

    rows = words.orderBy("file_offset").select(*expected[0]).collect()
    assert len(rows) == word_count
    assert [row.asDict() for row in rows] == expected


def test_the_example_flight_converts_to_arrow(spark):
    words = spark.read.format("arinc429").load(str(FLIGHT_PATH)).toArrow()

    assert words.num_rows == 108_000
    assert len(words["label"].unique()) == 64
    assert words["timestamp"].null_count == 0


def test_a_python_udf_filters_a_partition_column(spark, tmp_path):
    for flight in (1, 2):
        (tmp_path / f"flight={flight}").mkdir()
        shutil.copy(FLIGHT_PATH, tmp_path / f"flight={flight}")
    is_second_flight = udf(lambda flight: flight == 2, "boolean")

    words = spark.read.format("arinc429").load(str(tmp_path)).where(is_second_flight("flight"))

    assert words.count() == 108_000
