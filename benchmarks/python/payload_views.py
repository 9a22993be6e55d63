"""The baseline of `from_arinc429`: the wheel's `read` for each payload, in `mapInArrow`."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import bowyer_arinc429
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

# Spark transfers a batch of about 8,000 rows faster than twenty small ones.
PAYLOADS_PER_BATCH = 20


def decode_payloads(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for start in range(0, batch.num_rows, PAYLOADS_PER_BATCH):
            payloads = batch["value"].slice(start, PAYLOADS_PER_BATCH).to_pylist()
            yield pa.concat_batches(
                [words for payload in payloads for words in bowyer_arinc429.read(payload)]
            )


def register(spark: SparkSession) -> None:
    """Creates a view for each generated input, because the Java worker cannot call `mapInArrow`."""
    inputs = Path(os.environ["BOWYER_BENCHMARKS"], "target", "inputs")
    schema = from_arrow_schema(bowyer_arinc429.read(b"").schema)
    for directory in inputs.glob("*/payloads-*[0-9]"):
        words = spark.read.parquet(str(directory)).mapInArrow(decode_payloads, schema)
        words.createTempView(re.sub(r"\W", "_", str(directory.relative_to(inputs))))
