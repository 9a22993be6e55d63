package dev.bowyer.sparktests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.arinc429.testing.GeneratedFlight;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.Rows;
import dev.bowyer.arinc429.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SimpleMode$;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Projections, filters and limits are pushed to the decoder, and do not change results. */
class PushDownIT {
  private static final int WORD_COUNT = 4000;

  @TempDir static Path directory;
  private static Path file;

  /** The expected rows in memory, which Spark filters without push-down. */
  private static Dataset<Row> reference;

  @BeforeAll
  static void writeFlight() throws IOException {
    GeneratedFlight flight = GeneratedFlight.write(directory.resolve("flight.c10"), WORD_COUNT);
    file = flight.file();
    reference =
        TestSpark.getSession().createDataFrame(flight.rows(), TestSpark.read(file).schema());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          label        | label = '203'
          label        | label in ('310', '311', '999')
          label        | label != '203'
          label        | label = '203' or label = '206'
          channel      | channel = 11
          bus          | bus >= 1 and bus < 2
          sdi          | sdi = 2
          bus          | channel = 10 and bus = 1 and label <> '206'
          timestamp    | timestamp between '2024-06-12 14:30:10.5' and '2024-06-12 14:30:20'
          time_of_year | time_of_year > interval '163 14:30:45.25' day to second
          """)
  void supportedFilterIsAppliedInDecoder(String column, String condition) {
    List<Row> expected = reference.where(condition).collectAsList();
    assertThat(expected).hasSizeBetween(1, WORD_COUNT - 1);

    for (ReadApi api : List.of(ReadApi.V2, ReadApi.V1)) {
      Dataset<Row> query = api.read(file).where(condition);
      Rows.assertRows(query, expected);
      assertThat(getScan(query).metrics().apply("numOutputRows").value())
          .as("scan output rows in %s", api)
          .isEqualTo(expected.size());
    }
    assertThat(explainPlan(TestSpark.read(file).where(condition)))
        .containsPattern("PushedFilters: \\[[^]]*" + column);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "label = '203' or bus = 2",
        "not (label = '203' and channel = 10)",
        "label like '3%' and data > 1000",
        "label > '300'",
        "label = 203",
        "label = '10'",
        "not (label <=> '203')",
        "label not in ('203', null)",
        "bus is null",
        "bus = 300",
        "bus_name = 'ADC-1'",
        "channel > 2147483647"
      })
  void otherFiltersMatchInMemoryResult(String condition) {
    Rows.assertRows(
        TestSpark.read(file).where(condition), reference.where(condition).collectAsList());
  }

  @Test
  void timestampFilterHasMicrosecondPrecision() {
    String time = "timestamp'" + reference.collectAsList().get(1234).getAs("timestamp") + "'";

    for (String comparison : List.of("<", "<=", "=", ">=", ">")) {
      String condition = "timestamp " + comparison + " " + time;
      Rows.assertRows(
          TestSpark.read(file).where(condition), reference.where(condition).collectAsList());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void scanIsColumnarAndReadsOnlyRequiredColumns(ReadApi api) {
    Dataset<Row> query = api.read(file).where("bus = 1").select("word");

    assertThat(explainPlan(query)).contains("ReadSchema: struct<bus:int,word:bigint>");
    assertThat(getScan(query).supportsColumnar()).isTrue();
  }

  @Test
  void limitReadsAboutOneBatch(@TempDir Path otherDirectory) throws IOException {
    GeneratedFlight flight = GeneratedFlight.write(otherDirectory.resolve("long.c10"), 100_000);
    Dataset<Row> query = TestSpark.read(flight.file()).limit(10);

    Rows.assertRows(query, flight.rows().subList(0, 10));

    assertThat(explainPlan(query)).containsPattern("(?i)PushedLimit: (LIMIT )?10");
    assertThat(getScan(query).metrics().apply("words").value()).isBetween(10L, 20_000L);
  }

  @Test
  void limitAppliesAfterFilter() {
    String condition = "label = '310' and data % 2 = 1";

    Rows.assertRows(
        TestSpark.read(file).where(condition).limit(10), reference.where(condition).takeAsList(10));
  }

  @Test
  void sizeEstimateDependsOnRowsAndProjection() {
    Dataset<Row> words = TestSpark.read(file);
    long rowBytes = words.schema().defaultSize();

    assertThat(estimateBytes(words))
        .isBetween(WORD_COUNT * rowBytes / 2, WORD_COUNT * rowBytes * 2);
    assertThat(estimateBytes(words.select("sdi"))).isLessThan(estimateBytes(words) / 4);
  }

  private static long estimateBytes(Dataset<Row> query) {
    return query.queryExecution().optimizedPlan().stats().sizeInBytes().longValue();
  }

  private static SparkPlan getScan(Dataset<Row> query) {
    return query.queryExecution().executedPlan().collectLeaves().head();
  }

  private static String explainPlan(Dataset<Row> query) {
    return query.queryExecution().explainString(SimpleMode$.MODULE$);
  }
}
