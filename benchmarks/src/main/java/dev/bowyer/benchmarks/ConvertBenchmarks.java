package dev.bowyer.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;

/** Benchmarks of recordings written as Snappy-compressed Parquet, as {@code convert} does. */
final class ConvertBenchmarks {
  private static final BenchmarkInput FLIGHT =
      FlightInputs.createInput("convert-flight", 20_000_000, flight -> flight);

  /** Timed with the write. It reads only the output's footers. */
  private static final Query ROW_COUNT =
      new Query("write Parquet", output -> new QueryResult(output.count(), ""));

  private ConvertBenchmarks() {}

  static List<Comparison> getComparisons() {
    return Stream.concat(
            createComparisons(
                "words",
                Arinc429Benchmarks.WORDS_TABLE,
                FlightInputs.createWordsLoader("bowyer_arinc429")),
            createComparisons(
                "parameters",
                Arinc429Benchmarks.PARAMETERS_TABLE,
                FlightInputs.createParametersLoader("bowyer_arinc429")))
        .toList();
  }

  private static Stream<Comparison> createComparisons(
      String tableName, ReaderUnderTest.TableLoader jar, ReaderUnderTest.TableLoader wheel) {
    JvmConfig jvm = Arinc429Benchmarks.BOWYER_JVM;
    ReaderUnderTest bowyer =
        createWriter("Bowyer's writer, " + tableName, jvm, jar, "bowyer-parquet");
    ReaderUnderTest sparkWriter =
        createWriter("Spark's writer on Bowyer's scan, " + tableName, jvm, jar, "parquet");
    ReaderUnderTest baseline =
        createWriter(
            "Spark's writer on the PySpark data source baseline, " + tableName,
            WheelBenchmarks.WHEEL_JVM,
            wheel,
            "parquet");
    String workload = "Recordings to Parquet, " + tableName;
    return Stream.of(
            Comparison.of("convert", workload, bowyer, sparkWriter).withTargets(5, 8.0),
            Comparison.of("convert", workload, bowyer, baseline).withTargets(8, 12.0))
        .map(comparison -> comparison.withQueries(ROW_COUNT));
  }

  /** The untimed checksum runs after the timed writes, and reads the output of the last one. */
  private static ReaderUnderTest createWriter(
      String name, JvmConfig jvm, ReaderUnderTest.TableLoader table, String format) {
    return new ReaderUnderTest(
        name,
        jvm,
        FLIGHT,
        (spark, directory, query) -> {
          String output =
              Path.of(SparkFiles.getRootDirectory(), name.replaceAll("\\W", "-")).toString();
          if (query.equals(ROW_COUNT)) {
            table.load(spark, directory).write().format(format).mode("overwrite").save(output);
          }
          return query.action().apply(spark.read().parquet(output));
        });
  }
}
