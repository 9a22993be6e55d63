"""Reads through PySpark, Spark Connect and the wheel, then runs SparkVersionSuite.java."""

import os
import sys

import bowyer_arinc429
from pyspark.sql import SparkSession
from pyspark.sql.connect.session import SparkSession as ConnectSession

FLIGHT_PATH = "examples/flight.c10"
FLIGHT_WORD_COUNT = 108_000


def check_and_collect_words(spark: SparkSession | ConnectSession) -> object:
    """Checks known values of both formats, and returns the ARINC 429 words in file order."""
    words = spark.read.format("arinc429").load(FLIGHT_PATH).toArrow()
    assert words.num_rows == FLIGHT_WORD_COUNT
    hdf5 = spark.read.format("hdf5").option("group", "/").load(os.environ["BOWYER_HDF5_SAMPLE"])
    last_row = hdf5.where("id = 199999").select("name", "pair")
    assert last_row.collect() == [("n999", [99999.5, -199999])]
    word_count = spark.sql(f"SELECT count(*) FROM arinc429.`{FLIGHT_PATH}`")
    assert word_count.collect() == [(FLIGHT_WORD_COUNT,)]
    files = spark.read.format("binaryFile").load(FLIGHT_PATH)
    decoded = files.selectExpr("inline(from_arinc429(content))").toArrow()
    assert decoded.to_pydict() == words.sort_by("file_offset").to_pydict()
    return words.sort_by("file_offset").to_pydict()


def run_java_suite(spark: SparkSession) -> int:
    """Runs the JUnit suite in the driver's JVM, and returns the launcher's exit status."""
    jvm, gateway = spark._jvm, spark.sparkContext._gateway
    assert jvm is not None
    assert gateway is not None
    suite = "dev.bowyer.integration.SparkVersionSuite"
    arguments = [*os.environ["BOWYER_JUNIT_ARGUMENTS"].split(), suite]
    java_arguments = gateway.new_array(jvm.java.lang.String, len(arguments))
    for index, argument in enumerate(arguments):
        java_arguments[index] = argument
    launcher = jvm.org.junit.platform.console.ConsoleLauncherToolProvider()
    return int(launcher.run(jvm.System.out, jvm.System.err, java_arguments))


def main(spark: SparkSession) -> int:
    port = spark.conf.get("spark.connect.grpc.binding.port")
    connect_session = ConnectSession(f"sc://127.0.0.1:{port}")
    assert check_and_collect_words(spark) == check_and_collect_words(connect_session)
    output = os.path.join(os.environ["BOWYER_WORK_DIRECTORY"], "connect-parquet")
    writer = connect_session.read.format("arinc429").load(FLIGHT_PATH).write
    writer.format("bowyer-parquet").mode("overwrite").save(output)
    assert spark.read.parquet(output).count() == FLIGHT_WORD_COUNT
    connect_session.stop()
    print("ok      PySpark and Spark Connect read the same rows", flush=True)
    bowyer_arinc429.register(spark, "wheel")
    jar, wheel = (spark.read.format(name).load(FLIGHT_PATH) for name in ("arinc429", "wheel"))
    assert sorted(wheel.collect(), key=str) == sorted(jar.collect(), key=str)
    print("ok      the wheel and the jar read the same rows", flush=True)
    return run_java_suite(spark)


if __name__ == "__main__":
    with SparkSession.builder.getOrCreate() as session:
        sys.exit(main(session))
