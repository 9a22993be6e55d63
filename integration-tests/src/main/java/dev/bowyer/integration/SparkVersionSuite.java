package dev.bowyer.integration;

import static dev.bowyer.integration.RecordingDirectory.createReader;
import static dev.bowyer.integration.SuiteEnvironment.createDirectory;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.map;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Exercises each code path that uses Spark's internal APIs, which differ between its versions. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SparkVersionSuite {
  private final SparkSession spark = createSession(SourceApi.V2);

  /** Has the partitions {@code tail=N1} and {@code tail=N2}, each with the valid recording. */
  private final String partitionedPath;

  private final Path validFile;
  private final RecordingDirectory validRecordings;
  private final RecordingDirectory corruptRecordings;

  SparkVersionSuite() throws IOException {
    System.out.println("Spark " + spark.version() + " on Java " + Runtime.version().feature());
    Path fleet = createDirectory("fleet");
    partitionedPath = fleet.toString();
    validRecordings = new RecordingDirectory(fleet.resolve("tail=N1"));
    validFile = validRecordings.addRecording("a.c10", 30_000, 0);
    Files.copy(validFile, Files.createDirectory(fleet.resolve("tail=N2")).resolve("b.c10"));
    corruptRecordings = new RecordingDirectory(createDirectory("corrupt"));
    corruptRecordings.addRecording("c.c10", 30_000, 0.05);
  }

  @ParameterizedTest
  @EnumSource
  void writesBadRecordsAndCounters(SourceApi api) throws IOException {
    corruptRecordings.assertBatchRead(
        createSession(api), corruptRecordings.getPath(), createDirectory("output").toString());
  }

  @ParameterizedTest
  @EnumSource
  void readsHdf5(SourceApi api) {
    Hdf5Sample.assertRows(Hdf5Sample.loadRows(createSession(api)));
  }

  @ParameterizedTest
  @EnumSource
  void returnsPartitionAndMetadataColumns(SourceApi api) {
    validRecordings.assertRows(
        createReader(createSession(api))
            .load(partitionedPath)
            .where("concat(tail, _metadata.file_name) = 'N2b.c10'"));
  }

  @ParameterizedTest
  @EnumSource
  void supportsDynamicPartitionPruning(SourceApi api) {
    assertJoinSelectsOnePartition(createSession(api));
  }

  @ParameterizedTest
  @EnumSource
  void writesParquetFromBatchesAndRows(SourceApi api) throws IOException {
    SparkSession session = createSession(api);
    String output = createDirectory("lake").resolve("table").toString();
    Dataset<Row> words = createReader(session).load(partitionedPath);

    words.write().format("bowyer-parquet").partitionBy("tail").save(output);
    validRecordings.assertRows(session.read().parquet(output).where("tail = 'N2'"));

    Dataset<Row> filtered = Hdf5Sample.loadRows(session).where("hash(id) IS DISTINCT FROM 0");
    filtered.write().format("bowyer-parquet").mode("overwrite").save(output);
    Hdf5Sample.assertRows(session.read().parquet(output));
  }

  @Test
  void corruptDataFailsTheQueryByDefault() {
    assertThatThrownBy(() -> createReader(spark).load(corruptRecordings.getPath()).count())
        .hasStackTraceContaining("c.c10")
        .hasStackTraceContaining("badRecordsPath");
  }

  @Test
  void permissiveModeKeepsValidRows() {
    Dataset<Row> rows =
        createReader(spark).option("mode", "PERMISSIVE").load(corruptRecordings.getPath());
    corruptRecordings.assertRows(rows.where("_corrupt_record IS NULL"));
    assertThat(rows.count()).isGreaterThan(corruptRecordings.getWordCount());
  }

  @Test
  void supportsFilterAndLimitPushDown() {
    Dataset<Row> words = createReader(spark).load(validRecordings.getPath());
    assertThat(words.where("label = '203'").count())
        .isPositive()
        .isEqualTo(words.where("reverse(label) = '302'").count());
    assertThat(words.limit(10).collectAsList()).hasSize(10);
  }

  @Test
  void supportsAggregatePushDown() {
    List<Dataset<Row>> results =
        Stream.of(true, false)
            .map(pushDown ->
                createReader(spark)
                    .option("aggregatePushdown", pushDown)
                    .load(partitionedPath)
                    .where("tail = 'N2' AND data > 1000 AND label LIKE '2%'")
                    .groupBy("label")
                    .agg(expr("count(*)"), expr("try_sum(data)"), expr("avg(word)")))
            .toList();
    assertThat(results.get(0).collectAsList())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(results.get(1).collectAsList());
    assertThat(results.get(0).queryExecution().executedPlan().toString())
        .contains("PushedAggregation");
  }

  @Test
  void sqlReadsAPathAndACatalogTable() {
    String path = validRecordings.getPath();
    validRecordings.assertRows(spark.sql("SELECT * FROM arinc429.`" + path + "`"));
    spark.sql("CREATE TABLE words USING arinc429 LOCATION '" + path + "'");
    validRecordings.assertRows(spark.table("words"));
  }

  @Test
  void streamReadsEachWordOnce() throws Exception {
    corruptRecordings.assertStreamRead(
        spark, corruptRecordings.getPath(), createDirectory("output").toString());
  }

  @Test
  void functionsOfBothJarsDecodeBytes() {
    assertFunctionsDecodeBytes(spark);
  }

  @Test
  void overwriteIsRejectedBeforeAnyFileIsDeleted() {
    var writer = spark.range(1).write().format("arinc429").mode("overwrite");
    assertThatThrownBy(() -> writer.save(validRecordings.getPath()))
        .hasStackTraceContaining("can only be read");
    assertThat(validFile).exists();
  }

  List<Map<String, String>> listExecutionSettings() {
    return List.of(
        Map.of("spark.sql.adaptive.enabled", "false"),
        Map.of(
            "spark.sql.codegen.wholeStage",
            "false",
            "spark.sql.codegen.factoryMode",
            "NO_CODEGEN"));
  }

  @ParameterizedTest
  @MethodSource("listExecutionSettings")
  void readsBothFormatsWithExecutionSettings(Map<String, String> settings) {
    for (SourceApi api : SourceApi.values()) {
      SparkSession session = createSession(api);
      settings.forEach(session.conf()::set);
      assertJoinSelectsOnePartition(session);
      Hdf5Sample.assertRows(Hdf5Sample.loadRows(session));
      assertFunctionsDecodeBytes(session);
    }
  }

  private void assertFunctionsDecodeBytes(SparkSession session) {
    DataFrameReader files = session.read().format("binaryFile");
    corruptRecordings.assertRows(
        files
            .load(corruptRecordings.getPath())
            .selectExpr("inline(from_arinc429(content, map('mode', 'DROPMALFORMED')))"));
    String schema = Hdf5Sample.loadRows(session).schema().toDDL();
    Column options = map(lit("group"), lit("/"), lit("schema"), lit(schema));
    Hdf5Sample.assertRows(
        files
            .load(SuiteEnvironment.getVariable("BOWYER_HDF5_SAMPLE"))
            .select(inline(call_function("from_hdf5", col("content"), options))));
  }

  private static SparkSession createSession(SourceApi api) {
    SparkSession session = api.createSession(SparkSession.builder().getOrCreate());
    session.conf().set("spark.sql.files.maxPartitionBytes", "200k");
    return session;
  }

  private void assertJoinSelectsOnePartition(SparkSession session) {
    Dataset<Row> tails =
        session.range(1, 3).selectExpr("concat('N', id) AS tail", "id").where("id = 2");
    validRecordings.assertRows(
        createReader(session).load(partitionedPath).join(tails.hint("broadcast"), "tail"));
  }
}
