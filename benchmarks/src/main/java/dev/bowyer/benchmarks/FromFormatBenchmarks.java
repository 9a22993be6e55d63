package dev.bowyer.benchmarks;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.get;
import static org.apache.spark.sql.functions.lit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** {@code from_arinc429} on a Parquet column of messages, against the wheel in mapInArrow. */
final class FromFormatBenchmarks {
  /** With its TMATS and time packets, a Chapter 10 recording of this many words has about 4 KiB. */
  private static final int WORDS_PER_PAYLOAD = 420;

  private static final int DISTINCT_PAYLOAD_COUNT = 256;
  private static final int FILE_COUNT = 4;

  private static final BenchmarkInput PAYLOADS =
      new BenchmarkInput(
          "payloads", FlightInputs.WORD_COUNT / 2, FromFormatBenchmarks::writePayloads);

  private FromFormatBenchmarks() {}

  static List<Comparison> getComparisons() {
    ReaderUnderTest function =
        ReaderUnderTest.of(
            "from_arinc429",
            Arinc429Benchmarks.WORDS.jvm(),
            PAYLOADS,
            (spark, directory) ->
                spark
                    .read()
                    .parquet(directory.toString())
                    .selectExpr("inline(from_arinc429(value))"));
    ReaderUnderTest wheel =
        ReaderUnderTest.of(
            "The wheel's read in mapInArrow",
            WheelBenchmarks.WHEEL_JVM,
            PAYLOADS,
            (spark, directory) -> spark.table(getViewName(directory)));
    return List.of(
        Comparison.of(
                "from-format", "from_arinc429 on 4 KiB payloads, every column", function, wheel)
            .withTargets(2, 4.0));
  }

  /** Returns the name of the view that {@code payload_views.py} creates for an input. */
  private static String getViewName(Path directory) {
    return directory.toString().replaceFirst(".*/inputs/", "").replaceAll("\\W", "_");
  }

  private static void writePayloads(BenchmarkConfig config, long wordCount, Path directory)
      throws IOException {
    Path file = directory.resolve("payload.c10");
    byte[][] payloads = new byte[DISTINCT_PAYLOAD_COUNT][];
    for (int i = 0; i < payloads.length; i++) {
      FlightInputs.createGenerator(config, WORDS_PER_PAYLOAD).seed(config.seed() + i).write(file);
      payloads[i] = Files.readAllBytes(file);
    }
    // Consecutive payloads differ, because the function reuses its result for an equal one.
    SparkSession.builder()
        .getOrCreate()
        .range(0, Math.max(1, wordCount / WORDS_PER_PAYLOAD), 1, FILE_COUNT)
        .select(get(lit(payloads), col("id").mod(payloads.length).cast("int")).as("value"))
        .write()
        .mode("overwrite")
        .option("parquet.enable.dictionary", false)
        .parquet(directory.toString());
  }
}
