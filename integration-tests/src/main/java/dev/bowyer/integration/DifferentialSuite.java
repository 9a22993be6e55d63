package dev.bowyer.integration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Runs generated queries through {@code load()}, a catalog table, SQL on a path and a stream, and
 * compares each result with that of an unpartitioned Parquet copy.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DifferentialSuite {
  private static final int QUERY_COUNT = 120;
  private static final int STREAM_COUNT = 8;
  private static final double SUM_TOLERANCE = 1e-9;
  private static final Pattern SUM_COLUMN = Pattern.compile("(sum|avg)\\(");
  private static final Pattern FILTERED_SUM =
      Pattern.compile("PushedAggregation: \\[[^]]*sum[^]]*] WHERE");

  private record Flight(String tail, String day, String name, int wordCount) {}

  private static final List<Flight> FLIGHTS =
      List.of(
          new Flight("N101", "2024-06-12", "a.c10", 300),
          new Flight("N101", "2024-06-13", "a.c10", 9_000),
          new Flight("N202", "2024-06-12", "a.c10", 20_000),
          new Flight("N202", "2024-06-12", "b.C10.GZ", 2_000),
          new Flight("N303", "2024-06-14", "a.c10", 1),
          new Flight("__HIVE_DEFAULT_PARTITION__", "2024-06-13", "a.c10", 700));

  private final long seed = Long.parseLong(SuiteEnvironment.getVariable("BOWYER_SEED"));
  private final Path directory = Path.of(SuiteEnvironment.getVariable("BOWYER_WORK_DIRECTORY"));
  private final Path input = directory.resolve("flights");
  private final SparkSession spark =
      SparkSession.builder()
          .config("spark.sql.files.maxPartitionBytes", 100_000)
          .config("spark.sql.files.openCostInBytes", 10_000)
          .config("spark.sql.shuffle.partitions", 1)
          .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
          .getOrCreate();

  @BeforeAll
  void writeFlights() throws IOException {
    for (Flight flight : FLIGHTS) {
      Path plain = directory.resolve("staged.c10");
      new SyntheticFlight().seed(seed + flight.wordCount()).words(flight.wordCount()).write(plain);
      Path file = getPath(flight);
      Files.createDirectories(file.getParent());
      try (OutputStream stored = Files.newOutputStream(file);
          OutputStream out =
              flight.name().endsWith(".GZ") ? new GZIPOutputStream(stored) : stored) {
        Files.copy(plain, out);
      }
    }
  }

  @Test
  void wordQueriesMatchParquet() throws Exception {
    compareQueries(
        "words",
        Map.of("year", "2024"),
        List.of("label", "bus_name", "channel", "bus", "sdi"),
        List.of("timestamp", "time_of_year", "data", "word"));
  }

  @Test
  void parameterQueriesMatchParquet() throws Exception {
    Path icd = new SyntheticFlight().writeIcd(directory.resolve("icd.csv"));
    compareQueries(
        "parameters",
        Map.of("year", "2024", "icd", icd.toString()),
        List.of("parameter", "unit", "status", "label", "channel"),
        List.of("timestamp", "time_of_year", "value"));
  }

  /** Leaves {@code NAME.parquet} and {@code NAME.sql} for the wheel's half of the test. */
  private void compareQueries(
      String name, Map<String, String> options, List<String> keys, List<String> ordered)
      throws Exception {
    Dataset<Row> copy = writeParquetCopy(name, options);
    String optionList =
        options.entrySet().stream()
            .map(option -> "'%s' = '%s'".formatted(option.getKey(), option.getValue()))
            .collect(joining(", "));
    spark.sql(
        "CREATE TABLE %s USING arinc429 OPTIONS (%s) LOCATION '%s'"
            .formatted(name, optionList, input));
    spark.sql("MSCK REPAIR TABLE " + name);
    Map.Entry<String, Dataset<Row>> v2Path =
        Map.entry(
            "load()", spark.read().format("arinc429").options(options).load(input.toString()));
    List<Map.Entry<String, Dataset<Row>>> v1Paths =
        List.of(
            Map.entry("a table", spark.table(name)),
            Map.entry(
                "SQL on a path",
                spark.sql("SELECT * FROM arinc429.`%s` WITH (%s)".formatted(input, optionList))));

    QueryGenerator generator = new QueryGenerator(seed, copy, keys, ordered);
    List<String> queries = new ArrayList<>();
    int filteredAggregationCount = 0;
    for (int i = 0; i < QUERY_COUNT; i++) {
      String query = generator.generateQuery(i);
      queries.add(query);
      List<Row> expected = planQuery(copy, query).collectAsList();
      // The V1 paths share their scan, so they alternate for each kind of query.
      for (var path : List.of(v2Path, v1Paths.get(i / QueryGenerator.KIND_COUNT % 2))) {
        Dataset<Row> actual = planQuery(path.getValue(), query);
        assertThat(actual.collectAsList())
            .as("%s of %s through %s, seed %s", query, name, path.getKey(), seed)
            .usingElementComparator((left, right) -> areRowsEqual(left, right) ? 0 : 1)
            .containsExactlyInAnyOrderElementsOf(expected);
        filteredAggregationCount += hasFilteredAggregation(actual) ? 1 : 0;
      }
    }
    assertThat(filteredAggregationCount)
        .as("pushed sums with filters")
        .isGreaterThan(QUERY_COUNT / 20);
    Files.write(directory.resolve(name + ".sql"), queries);

    for (int i = 0; i < STREAM_COUNT; i++) {
      String condition = generator.generateCondition(2);
      String checksum = "SELECT count(*), sum(xxhash64(*) % 1000003) FROM t";
      assertThat(planQuery(runStream(options, condition), checksum).collectAsList())
          .as("%s of %s through a stream, seed %s", condition, name, seed)
          .isEqualTo(planQuery(copy.where(condition), checksum).collectAsList());
    }
  }

  /** Reads each file alone and without push-down, and adds its partition values as literals. */
  private Dataset<Row> writeParquetCopy(String name, Map<String, String> options) {
    String copy = directory.resolve(name + ".parquet").toString();
    FLIGHTS.stream()
        .map(flight ->
            spark
                .read()
                .format("arinc429")
                .options(options)
                .option("splitFiles", false)
                .load(getPath(flight).toString())
                .selectExpr(
                    "*",
                    "nullif('%s', '__HIVE_DEFAULT_PARTITION__') tail".formatted(flight.tail()),
                    "DATE'%s' day".formatted(flight.day())))
        .reduce(Dataset::union)
        .orElseThrow()
        .coalesce(1)
        .write()
        .parquet(copy);
    return spark.read().parquet(copy).coalesce(1);
  }

  private Dataset<Row> runStream(Map<String, String> options, String condition) throws Exception {
    String sink = "sink_" + UUID.randomUUID().toString().replace("-", "");
    spark
        .readStream()
        .format("arinc429")
        .options(options)
        .option("maxFilesPerTrigger", 4)
        .load(input.toString())
        .where(condition)
        .writeStream()
        .format("memory")
        .queryName(sink)
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    return spark.table(sink);
  }

  private Dataset<Row> planQuery(Dataset<Row> table, String query) {
    table.createOrReplaceTempView("t");
    return spark.sql(query);
  }

  private static boolean hasFilteredAggregation(Dataset<Row> query) {
    return FILTERED_SUM.matcher(query.queryExecution().sparkPlan().toString()).find();
  }

  /** Compares exactly, except for floating-point sums, which depend on the order of the rows. */
  private static boolean areRowsEqual(Row left, Row right) {
    for (int i = 0; i < left.size(); i++) {
      if (!Objects.equals(left.get(i), right.get(i))
          && !(left.get(i) instanceof Double first
              && right.get(i) instanceof Double second
              && SUM_COLUMN.matcher(left.schema().apply(i).name()).lookingAt()
              && Math.abs(first - second) <= SUM_TOLERANCE * Math.max(1, Math.abs(second)))) {
        return false;
      }
    }
    return true;
  }

  private Path getPath(Flight flight) {
    return input.resolve("tail=%s/day=%s/%s".formatted(flight.tail(), flight.day(), flight.name()));
  }
}
