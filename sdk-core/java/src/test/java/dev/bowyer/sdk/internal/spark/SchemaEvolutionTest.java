package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.CorruptInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files whose schemas differ are read as one table. */
class SchemaEvolutionTest {
  private static final Map<String, String> MERGE = Map.of("mergeSchema", "true");

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void mergedSchemaHasAllColumnsAndTheWidestTypes(ReadPath path) throws IOException {
    writeFile(
        "a",
        "SELECT 1Y n, 1.5F x, 2S y, 1.5 d, array(named_struct('p', 1, 'q', 'a'), null) s, map(1Y, 2) m");
    writeFile(
        "b",
        "SELECT 'new' t, 5000000000 n, 2.5D x, 0.5F y, 100 d, array(named_struct('R', 7, 'p', 2L)) s, map(300, 3L) m");
    Dataset<Row> rows = read(path, MERGE);
    assertThat(rows.schema().catalogString())
        .isEqualTo(
            "struct<n:bigint,x:double,y:float,d:decimal(11,1),s:array<struct<p:bigint,q:string,R:int>>,m:map<int,bigint>,t:string>");
    assertThat(rows.toJSON().collectAsList())
        .containsExactlyInAnyOrder(
            "{\"n\":1,\"x\":1.5,\"y\":2.0,\"d\":1.5,\"s\":[{\"p\":1,\"q\":\"a\"},null],\"m\":{\"1\":2}}",
            "{\"n\":5000000000,\"x\":2.5,\"y\":0.5,\"d\":100.0,\"s\":[{\"p\":2,\"R\":7}],\"m\":{\"300\":3},\"t\":\"new\"}");
  }

  @Test
  void pushDownSeesMissingAndWidenedColumns() throws IOException {
    writeFile("a", "SELECT 300 n, 'a' t");
    writeFile("b", "SELECT * FROM VALUES (-1Y), (NULL) AS v(n)");
    Dataset<Row> rows = read(ReadPath.LOAD, Map.of());
    assertThat(collectText(rows.where("t = 'a'"))).containsExactly("300,a");
    assertThat(collectText(rows.where("n < 0"))).containsExactly("-1,null");
    assertThat(collectText(rows.groupBy("t").agg(Map.of("n", "min"))))
        .containsExactlyInAnyOrder("a,300", "null,-1");
  }

  @Test
  void booleanWidensToAnInteger() throws IOException {
    writeFile("a", "SELECT * FROM VALUES (true), (false), (NULL) AS v(flaps)");
    writeFile("b", "SELECT 2Y flaps");
    Dataset<Row> rows = read(ReadPath.LOAD, MERGE);
    assertThat(collectText(rows)).containsExactlyInAnyOrder("1", "0", "null", "2");
    assertThat(collectText(rows.where("flaps > 0"))).containsExactlyInAnyOrder("1", "2");
    assertThat(collectText(rows.groupBy("flaps").count()))
        .containsExactlyInAnyOrder("1,1", "0,1", "null,1", "2,1");
  }

  @Test
  void fieldsThatDifferOnlyInCaseAreNotSwapped() throws IOException {
    writeFile("a", "SELECT named_struct('T', 1, 't', 2) s");
    writeFile("b", "SELECT named_struct('t', 2, 'T', 1) s");
    SparkSession session = TestSpark.createSession(Map.of("spark.sql.caseSensitive", "true"));
    assertThat(
            collectText(
                ReadPath.LOAD.read(session, SchemaSource.FORMAT, directory, Map.of(), "true")))
        .containsExactly("[1,2]", "[1,2]");
  }

  @Test
  void typeThatDoesNotFitMakesABadFileWhicheverColumnsAreSelected() throws IOException {
    writeFile("a", "SELECT 1 n, 1 k");
    writeFile("b", "SELECT 2L n, 2 k");
    assertThatThrownBy(() -> read(ReadPath.LOAD, Map.of()).select("k").collect())
        .rootCause()
        .hasMessageContainingAll("/b", "column n", "BIGINT", "mergeSchema");
    assertThat(read(ReadPath.LOAD, Map.of("mode", "DROPMALFORMED")).count()).isOne();

    writeFile("c", "SELECT 'text' n");
    assertThatThrownBy(() -> read(ReadPath.LOAD, MERGE))
        .hasMessageContainingAll("mergeSchema", "/c", "column n", "STRING");
  }

  @Test
  void columnsWithAnIdMatchByItAndMustHaveEqualUnits() throws IOException {
    SparkSession session = TestSpark.getSession();
    SchemaSource.writeFile(
        directory.resolve("a"), session.sql("SELECT 1 t"), Map.of("bowyer.id", "/T", "units", "K"));
    SchemaSource.writeFile(
        directory.resolve("b"), session.sql("SELECT 2 t"), Map.of("bowyer.id", "/t", "units", "s"));
    assertThat(read(ReadPath.LOAD, MERGE).toJSON().collectAsList())
        .containsExactlyInAnyOrder("{\"t\":1}", "{\"t_2\":2}");
    assertThatThrownBy(() -> read(ReadPath.LOAD, Map.of()).count())
        .rootCause()
        .hasMessageContainingAll("/b", "none of the table's columns");
    Files.delete(directory.resolve("b"));

    SchemaSource.writeFile(
        directory.resolve("c"),
        session.sql("SELECT 3 t"),
        Map.of("bowyer.id", "/T", "units", "degC"));
    assertThatThrownBy(() -> read(ReadPath.TABLE, Map.of()).count())
        .rootCause()
        .hasMessageContainingAll("/c", "'degC'", "'K'");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30})
  void fileWithoutTheTableGivesNoRowsUnlessNoFileHasIt(int fileCount) throws IOException {
    for (int i = 0; i < fileCount; i++) {
      Files.writeString(
          directory.resolve("a%02d".formatted(i)), i == fileCount - 1 ? "?gps" : "?imu");
    }
    assertThatThrownBy(() -> read(ReadPath.LOAD, Map.of("table", "baro")))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("'baro'", "gps");
    assertThatThrownBy(() -> createReader().schema("n INT").load(directory.toString()))
        .hasMessageContainingAll("Set the option table", "gps");

    writeFile("y", "SELECT 1 n");
    writeFile("z", "SELECT 2 k");
    assertThat(read(ReadPath.LOAD, Map.of()).columns()).containsExactly("n");
    assertThat(collectText(read(ReadPath.LOAD, MERGE)))
        .containsExactlyInAnyOrder("1,null", "null,2");
  }

  @Test
  void optionsThatMatchNoFileAreNotCorruptInput() throws IOException {
    Files.writeString(directory.resolve("a"), "-there is no dataset x");
    assertThatThrownBy(() -> read(ReadPath.LOAD, Map.of()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("no dataset x");

    writeFile("b", "SELECT 1 n");
    assertThatThrownBy(() -> read(ReadPath.LOAD, Map.of()).count())
        .rootCause()
        .isInstanceOf(CorruptInputException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n STRING", "typo INT"})
  void schemaThatFitsNoFileIsNotCorruptInput(String schema) throws IOException {
    writeFile("a", "SELECT 1 n");
    assertThatThrownBy(() ->
            createReader()
                .option("mode", "DROPMALFORMED")
                .schema(schema)
                .load(directory.toString()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Invalid schema");
    assertThat(collectText(createReader().schema("N BIGINT, later INT").load(directory.toString())))
        .containsExactly("1,null");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOAD", "TABLE", "SQL_ON_PATH"})
  void sizeEstimateComesFromTheFormat(ReadPath path) throws IOException {
    writeFile("day=1/a", "SELECT 1 n");
    Dataset<Row> rows = read(path, Map.of()).where("day = 1");
    assertThat(rows.queryExecution().optimizedPlan().stats().sizeInBytes().longValue())
        .isGreaterThan(SchemaSource.ESTIMATED_ROW_COUNT);
    assertThat(collectText(rows.as("l").join(rows.as("r"), "n"))).containsExactly("1,1,1");
  }

  @ParameterizedTest
  @EnumSource
  void timeZoneWithoutAnEffectNamesRecordedTimeZone(ReadPath path) throws IOException {
    writeFile("a", "SELECT 1 n");
    assertThatThrownBy(() -> read(path, Map.of("timeZone", "UTC")).count())
        .hasMessageContaining("recordedTimeZone");
  }

  @Test
  void timeZoneAppliesToModifiedAfter() throws IOException {
    writeFile("a", "SELECT 1 n");
    assertThat(
            read(ReadPath.LOAD, Map.of("timeZone", "UTC", "modifiedAfter", "2001-01-01T00:00:00"))
                .count())
        .isOne();
  }

  private Dataset<Row> read(ReadPath path, Map<String, String> options) {
    return path.read(TestSpark.getSession(), SchemaSource.FORMAT, directory, options, "true");
  }

  private static DataFrameReader createReader() {
    return TestSpark.getSession().read().format(SchemaSource.FORMAT);
  }

  private void writeFile(String name, String query) throws IOException {
    SchemaSource.writeFile(directory.resolve(name), query);
  }
}
