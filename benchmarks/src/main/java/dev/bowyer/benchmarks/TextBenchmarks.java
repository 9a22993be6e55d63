package dev.bowyer.benchmarks;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.get;
import static org.apache.spark.sql.functions.lit;

import dev.bowyer.synthetic.Container;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Benchmark of a bus analyzer's text export, against Spark's CSV reader with the bit arithmetic in
 * SQL.
 */
final class TextBenchmarks {
  /** The JVM of the baselines that are SQL expressions on another table. */
  static final JvmConfig SQL_JVM = JvmConfig.named("SQL baselines");

  private static final String FILE_NAME = "flight.csv";
  private static final BenchmarkInput EXPORT =
      new BenchmarkInput(
          "text",
          10_000_000,
          (config, size, directory) ->
              FlightInputs.createGenerator(config, size)
                  .container(Container.TEXT)
                  .write(directory.resolve(FILE_NAME)));

  private static final ReaderUnderTest BOWYER =
      ReaderUnderTest.of(
          "Bowyer, text", Arinc429Benchmarks.BOWYER_JVM, EXPORT, TextBenchmarks::loadWithBowyer);
  private static final ReaderUnderTest CSV =
      ReaderUnderTest.of(
          "spark.read.csv and SQL", SQL_JVM, EXPORT, TextBenchmarks::loadWithCsvReader);

  private TextBenchmarks() {}

  static List<Comparison> getComparisons() {
    return List.of(
        Comparison.of("text", "Text export, every column", BOWYER, CSV).withTargets(8, 12.0));
  }

  private static Dataset<Row> loadWithBowyer(SparkSession spark, Path directory) {
    return selectSharedColumns(
        spark
            .read()
            .format("arinc429")
            .option("wordOrder", "wire")
            .option("wordColumn", "word")
            .option("timeColumn", "time")
            .option("channelColumn", "channel")
            .option("busColumn", "bus")
            .load(directory.resolve(FILE_NAME).toString()));
  }

  private static Dataset<Row> loadWithCsvReader(SparkSession spark, Path directory) {
    String[] labels =
        IntStream.range(0, 256)
            .mapToObj(lowByte -> "%03o".formatted(Integer.reverse(lowByte) >>> 24))
            .toArray(String[]::new);
    return selectSharedColumns(
        spark
            .read()
            .schema("timestamp timestamp, channel int, bus int, hex string")
            .option("header", true)
            .csv(directory.resolve(FILE_NAME).toString())
            .withColumn("word", expr("bigint(conv(hex, 16, 10))"))
            .withColumn("label", get(lit(labels), col("word").bitwiseAND(255).cast("int")))
            .withColumn("sdi", expr("tinyint(shiftright(word, 8) & 3)"))
            .withColumn("ssm", expr("tinyint(shiftright(word, 29) & 3)"))
            .withColumn("data", expr("int(shiftright(word, 10) & 524287)"))
            .withColumn("parity_ok", expr("(bit_count(word) & 1) = 1")));
  }

  /** Omits the columns that are null for text, and the file offset, which the CSV reader lacks. */
  private static Dataset<Row> selectSharedColumns(Dataset<Row> words) {
    return words.select(
        "timestamp", "channel", "bus", "label", "sdi", "ssm", "data", "word", "parity_ok");
  }
}
