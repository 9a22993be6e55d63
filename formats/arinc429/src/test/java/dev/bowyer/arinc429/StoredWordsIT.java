package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Rows.assertRows;
import static dev.bowyer.arinc429.testing.Rows.collectInFileOrder;
import static dev.bowyer.arinc429.testing.TestSpark.createUniqueName;
import static dev.bowyer.arinc429.testing.TestSpark.getSession;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The function {@code decode_arinc429}. The crate's tests cover its decoding in detail. */
class StoredWordsIT {
  /** Label 001 with a raw value of 3. Its parity bit is set, so it is negative as an int. */
  private static final int FUEL_WORD = 0xE000_0D80;

  @TempDir static Path directory;
  private static String wordsPath;
  private static Path flightIcd;
  private static Path fuelIcd;
  private static List<Row> expectedRows;

  @BeforeAll
  static void writeWords() throws IOException {
    SyntheticFlight flight = new SyntheticFlight().words(20_000).definitions(500);
    Path file = flight.write(directory.resolve("flight.c10"));
    flightIcd = flight.writeIcd(directory.resolve("flight.csv"));
    fuelIcd = writeIcd("name,label,encoding,lsb,resolution\nfuel,1,bnr,11,2");
    wordsPath = directory.resolve("words").toString();
    read(file).write().parquet(wordsPath);
    expectedRows =
        collectInFileOrder(
            read(file, "icd=" + flightIcd)
                .select("file_offset", "parameter", "value", "text", "unit", "status"));
    assertThat(expectedRows).hasSizeGreaterThan(10_000);
  }

  @ParameterizedTest
  @CsvSource({"true, CODEGEN_ONLY", "false, NO_CODEGEN"})
  void parquetWordsEqualParametersTable(boolean wholeStage, String factoryMode) {
    SparkSession spark =
        getSession(
            "spark.sql.codegen.wholeStage=" + wholeStage,
            "spark.sql.codegen.fallback=false",
            "spark.sql.codegen.factoryMode=" + factoryMode);
    Dataset<Row> decoded = decodeFlight(spark.read().parquet(wordsPath));

    assertRows(decoded, expectedRows);
    assertThat(decoded.queryExecution().executedPlan().toString()).doesNotContain("rtc");
  }

  @Test
  void streamEqualsParametersTable() throws Exception {
    SparkSession spark = getSession();
    String table = createUniqueName();
    decodeFlight(
            spark.readStream().schema(spark.read().parquet(wordsPath).schema()).parquet(wordsPath))
        .writeStream()
        .format("memory")
        .queryName(table)
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();

    assertRows(spark.table(table), expectedRows);
  }

  @ParameterizedTest
  @CsvSource({"CODEGEN_ONLY", "NO_CODEGEN"})
  void nullGivesNullAndUndefinedWordGivesEmptyArray(String factoryMode) {
    String stored =
        "element_at(array(struct(%d AS WORD), struct(0 AS WORD), struct(NULL AS WORD), NULL), int(id))"
            .formatted(FUEL_WORD);
    Dataset<Row> values =
        getSession(
                "spark.sql.codegen.wholeStage=false",
                "spark.sql.codegen.factoryMode=" + factoryMode)
            .range(1, 5, 1, 1)
            .selectExpr(
                "string(%s.value)".formatted(createCall(stored, fuelIcd)),
                createCall("NULL", fuelIcd));

    assertThat(values.collectAsList())
        .containsExactly(
            RowFactory.create("[6.0]", null),
            RowFactory.create("[]", null),
            RowFactory.create(null, null),
            RowFactory.create(null, null));
  }

  /** The driver evaluates a local relation, with one pair of buffers for all of its rows. */
  @Test
  void longArgumentsAndResultsReplaceTheBuffers() throws IOException {
    String state = "é".repeat(100);
    Path icd =
        writeIcd(
            IntStream.range(0, 300)
                .mapToObj(
                    i -> "\np%d,1,discrete,12-11,3=%s,%s".formatted(i, state, i == 0 ? "" : "all"))
                .collect(joining("", "name,label,encoding,bit,values,path_pattern", "")));
    String query =
        """
        SELECT size(rows), array_distinct(rows.text)[0]
        FROM (SELECT %s AS rows FROM VALUES ('a'), (repeat('b/', 999) || 'all'), ('c') AS t(file_path))
        """
            .formatted(
                createCall("struct(%d AS word, file_path)".formatted(FUEL_WORD & ~(3 << 29)), icd));

    assertThat(getSession().sql(query).collectAsList())
        .containsExactly(
            RowFactory.create(1, state),
            RowFactory.create(300, state),
            RowFactory.create(1, state));
  }

  @Test
  void outOfRangeWordFailsTheQuery() {
    Dataset<Row> decoded =
        getSession()
            .range(1L << 32, (1L << 32) + 1, 1, 1)
            .selectExpr(createCall("struct(id AS word)", fuelIcd));

    assertThatThrownBy(decoded::collectAsList).hasStackTraceContaining("Invalid word: 4294967296");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          id                      |                   | Wrap the columns in struct
          struct(id)              |                   | no field word
          struct(1.5D AS word)    |                   | Invalid type of the field word: double
          struct(id AS word)      |                   | no field channel
          struct(id AS word)      | , 'year', '2011'  | does not support the option year
          """)
  void invalidCallIsRejectedDuringAnalysis(String argument, String options, String message) {
    String call =
        "decode_arinc429(%s, map('icd', '%s'%s))"
            .formatted(argument, flightIcd, Objects.toString(options, ""));

    assertThatThrownBy(() -> getSession().range(1).selectExpr(call)).hasMessageContaining(message);
  }

  @Test
  void nativeMemoryIsFlatOverTenMillionCalls() throws IOException {
    // Random words give many distinct texts.
    Path icd =
        writeIcd(
            IntStream.range(0, 32)
                .mapToObj(label -> "\np%d,%o,iso5,9".formatted(label, label))
                .collect(joining("", "name,label,encoding,lsb", "")));
    long baselineBytes = new Arinc429Source().nativeBytes();
    Column nativeBytes =
        udf((UDF1<Long, Long>) id -> new Arinc429Source().nativeBytes(), DataTypes.LongType)
            .apply(col("id"));

    Row result =
        getSession()
            .range(0, 10_000_000, 1, 1)
            .agg(
                sum(size(expr(createCall("struct(hash(id) AS word)", icd)))),
                max(when(expr("id = 99999"), nativeBytes)),
                max(when(expr("id = 9999999"), nativeBytes)))
            .first();

    assertThat(result.getLong(0)).as("rows").isCloseTo(10_000_000 / 8, within(10_000L));
    // It can be negative, because the garbage collector frees the functions of earlier queries.
    assertThat(result.getLong(2) - result.getLong(1)).as("growth in bytes").isLessThan(200_000);
    assertThat(new Arinc429Source().nativeBytes()).isLessThanOrEqualTo(baselineBytes);
  }

  private static Dataset<Row> decodeFlight(Dataset<Row> words) {
    return words.selectExpr(
        "file_offset", "inline(%s)".formatted(createCall("struct(*)", flightIcd)));
  }

  private static String createCall(String argument, Path icd) {
    return "decode_arinc429(%s, map('icd', '%s'))".formatted(argument, icd);
  }

  private static Path writeIcd(String content) throws IOException {
    return Files.writeString(Files.createTempFile(directory, "icd", ".csv"), content);
  }
}
