"""The baseline of `decode_arinc429`: the wheel's `decode_words` in `mapInArrow`."""

import functools
from typing import Any

import bowyer_arinc429
from pyspark.java_gateway import ensure_callback_server_started
from pyspark.sql import SparkSession
from pyspark.sql.classic.dataframe import DataFrame

COLUMN_TYPES = {
    "parameter": "string",
    "value": "double",
    "text": "string",
    "unit": "string",
    "status": "string",
}


class WheelDecoder:
    """Adds the `mapInArrow` step to a DataFrame of the Java worker."""

    class Java:
        implements = ("java.util.function.BiFunction",)

    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark

    def apply(self, java_words: Any, icd_path: str) -> Any:
        decode = functools.partial(
            bowyer_arinc429.decode_words, icd=icd_path, columns=list(COLUMN_TYPES)
        )
        schema = ", ".join(f"{name} {type_name}" for name, type_name in COLUMN_TYPES.items())
        return DataFrame(java_words, self._spark).mapInArrow(decode, schema)._jdf


def register(spark: SparkSession) -> None:
    assert spark._jvm is not None
    ensure_callback_server_started(spark.sparkContext._gateway)  # type: ignore[no-untyped-call]
    spark._jvm.dev.bowyer.benchmarks.StoredWordsBenchmarks.setWheelDecoder(WheelDecoder(spark))
