package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Spark reuses a scan or a cache only if it returns the same rows. */
class ScanReuseTest {
  @TempDir Path directory;

  private final SparkSession session = TestSpark.createSession(Map.of());

  @BeforeEach
  void createView() throws IOException {
    LineSource.writeFile(directory.resolve("in/tail=N101/a.txt"), "1");
    LineSource.writeFile(directory.resolve("in/tail=N202/a.txt"), "12345");
    load().createOrReplaceTempView("flights");
    session
        .udf()
        .register("is_first", (UDF1<String, Boolean>) "N101"::equals, DataTypes.BooleanType);
    session
        .udf()
        .register("is_second", (UDF1<String, Boolean>) "N202"::equals, DataTypes.BooleanType);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "tail LIKE ANY ('N1__') | tail LIKE ANY ('N2__')",
        "is_first(tail)         | is_second(tail)",
        "tail = 'N101'          | tail = 'N202'"
      })
  void scansWithDifferentPartitionFiltersAreNotReused(String first, String second) {
    String count = "(SELECT count(*) FROM flights WHERE %s)";
    String one = count.formatted(first);
    String five = count.formatted(second);
    assertThat(collectText(session.sql("SELECT " + one + ", " + five))).containsExactly("1,5");
    assertThat(collectText(session.sql(one + " UNION ALL " + five)))
        .containsExactlyInAnyOrder("1", "5");
  }

  @Test
  void scansWithDifferentUnnamedUdfsAreNotReused() {
    Dataset<Row> flights = session.table("flights");
    assertThat(collectText(countWithUdf(flights, "N101").union(countWithUdf(flights, "N202"))))
        .containsExactlyInAnyOrder("1", "5");
  }

  @Test
  void scansAreEqualOnlyIfTheirFileFiltersAre() {
    for (String filter :
        List.of("tail LIKE ANY ('N%s%%')", "bus = %s", "_metadata.file_size = %s")) {
      SparkPlan scan = planScan(filter.formatted(1));
      assertThat(scan.sameResult(planScan(filter.formatted(1)))).as(filter).isTrue();
      assertThat(scan.sameResult(planScan(filter.formatted(2)))).as(filter).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LOAD", "SQL_ON_PATH"})
  void secondReadSharesTheCacheOnlyIfItsInputsAreEqual(ReadPath path) throws IOException {
    Path units = Files.writeString(directory.resolve("units"), "ft");
    Map<String, String> options = Map.of("units", units.toString());
    Path input = directory.resolve("in");
    Dataset<Row> cached = path.read(input, options).cache();
    assertThat(cached.count()).isEqualTo(6);

    assertThat(path.read(input, options).storageLevel()).isNotEqualTo(StorageLevel.NONE());
    assertThat(path.read(input).storageLevel()).isEqualTo(StorageLevel.NONE());
    assertThat(path.read(input.resolve("tail=N101"), options).count()).isOne();
    Files.writeString(units, "kt");
    assertThat(collectText(path.read(input, options).select("unit"))).containsOnly("kt");
    cached.unpersist();
  }

  @Test
  void secondLoadSeesFilesThatArrivedAfterTheCache() throws IOException {
    Dataset<Row> cached = load().cache();
    assertThat(cached.count()).isEqualTo(6);
    LineSource.writeFile(directory.resolve("in/tail=N101/b.txt"), "1");
    assertThat(load().count()).isEqualTo(7);
    cached.unpersist();
  }

  private static Dataset<Row> countWithUdf(Dataset<Row> flights, String tail) {
    UDF1<String, Boolean> matches = tail::equals;
    return flights
        .where(
            org.apache
                .spark
                .sql
                .functions
                .udf(matches, DataTypes.BooleanType)
                .apply(flights.col("tail")))
        .groupBy()
        .count();
  }

  private SparkPlan planScan(String condition) {
    return load().where(condition).queryExecution().sparkPlan().collectLeaves().head();
  }

  private Dataset<Row> load() {
    return session.read().format(LineSource.FORMAT).load(directory + "/in");
  }
}
