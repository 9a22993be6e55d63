package dev.bowyer.benchmarks;

import static dev.bowyer.benchmarks.FlightInputs.FLIGHT;
import static dev.bowyer.benchmarks.FlightInputs.ICD_FILE_NAME;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Benchmarks of decoding words that are stored in Parquet. */
public final class StoredWordsBenchmarks {
  private static final BenchmarkInput PARQUET_WORDS = Arinc429Benchmarks.PARQUET_WORDS.input();

  private static final BenchmarkInput STORED_WORDS =
      new BenchmarkInput(
          "stored-words",
          FLIGHT.fullSize(),
          (config, size, directory) -> {
            Files.createSymbolicLink(
                directory.resolve("rows"), PARQUET_WORDS.ensureGenerated(config).resolve("rows"));
            Files.copy(
                FLIGHT.ensureGenerated(config).resolve(ICD_FILE_NAME),
                directory.resolve(ICD_FILE_NAME));
          });

  private static volatile @Nullable BiFunction<Dataset<Row>, String, Dataset<Row>> wheelDecoder;

  private StoredWordsBenchmarks() {}

  /** Python calls this with a function of the words and the ICD's path. */
  public static void setWheelDecoder(BiFunction<Dataset<Row>, String, Dataset<Row>> decoder) {
    wheelDecoder = decoder;
  }

  static List<Comparison> getComparisons() {
    ReaderUnderTest function =
        createReader(
            "Bowyer, decode_arinc429",
            Arinc429Benchmarks.BOWYER_JVM,
            (words, icd) ->
                words.selectExpr(
                    "inline(decode_arinc429(struct(*), map('icd', '%s')))".formatted(icd)));
    ReaderUnderTest wheel =
        createReader(
            "The wheel's decode_words in mapInArrow",
            WheelBenchmarks.WHEEL_JVM,
            (words, icd) -> requireNonNull(wheelDecoder).apply(words, icd));
    return List.of(
        Comparison.of("decode-words", "Parameters from a Parquet column of words", function, wheel)
            .withTargets(1, 3.0));
  }

  private static ReaderUnderTest createReader(
      String name, JvmConfig jvm, BiFunction<Dataset<Row>, String, Dataset<Row>> decoder) {
    return ReaderUnderTest.of(
        name,
        jvm,
        STORED_WORDS,
        (spark, directory) ->
            decoder.apply(
                spark
                    .read()
                    .parquet(directory.resolve("rows").toString())
                    .select("word", "channel", "bus", "parity_ok", "format_error"),
                directory.resolve(ICD_FILE_NAME).toString()));
  }
}
