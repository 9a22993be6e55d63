package dev.bowyer.sparktests;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.CounterFixture;
import dev.bowyer.arinc429.testing.GeneratedFlight;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The data source {@code bowyer-parquet}, checked with Spark's own Parquet reader. */
class ParquetWriterIT {
  @TempDir Path input;
  @TempDir Path lake;
  private final SparkSession spark = TestSpark.getSession();
  private Path output;

  @BeforeEach
  void resolveOutput() {
    output = lake.resolve("words");
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void writesTheScansRowsAndTypes(ReadApi api) throws IOException {
    writeFlights();
    Dataset<Row> parameters =
        api.read(20_000, input, "icd=../../examples/icd.csv", "filePathColumn=source");

    createWriter(parameters).save(output.toString());

    assertOutputEquals(parameters);
    assertThat(output.resolve("_SUCCESS")).exists();
    assertThat(readFooter().getBlocks().get(0).getColumns())
        .filteredOn(column -> column.getEncodings().contains(Encoding.DELTA_BINARY_PACKED))
        .extracting(column -> column.getPath().toDotString())
        .contains("timestamp", "file_offset")
        .doesNotContain("parameter", "label");
  }

  @Test
  void reportsBadRecordsAndCountersOnceEvenInsideTheOutput() throws IOException {
    CounterFixture.write(input.resolve("a.c10"));
    Path bad = output.resolve("_bad");
    Path metrics = output.resolve("_metrics");

    for (String mode : List.of("errorifexists", "overwrite")) {
      createWriter(TestSpark.read(input, "badRecordsPath=" + bad, "metricsPath=" + metrics))
          .mode(mode)
          .save(output.toString());

      assertThat(CounterFixture.readTotals(metrics)).isEqualTo(CounterFixture.EXPECTED_COUNTS);
      assertThat(JsonLines.readBadRecords(bad)).hasSize(2);
      assertThat(readOutput().count()).isEqualTo(305);
    }
  }

  @Test
  void writesSelectedColumnsAndCorruptRows() throws IOException {
    CounterFixture.write(input.resolve("a.c10"));
    Dataset<Row> rows =
        TestSpark.read(input, "mode=PERMISSIVE")
            .select(col("_corrupt_record"), col("word").as("a b"), col("label"), col("word"));

    createWriter(rows).option("compression", "zstd").save(output.toString());

    assertOutputEquals(rows);
    assertThat(readOutput().where("_corrupt_record IS NOT NULL").count()).isPositive();
  }

  @Test
  void writesEveryTypeOfComputedRows() {
    String values =
        String.join(
            ", ",
            "id % 2 = 0 AS flag",
            "tinyint(id % 128) AS tiny",
            "smallint(-id) AS small",
            "int(hash(id)) AS integer",
            "xxhash64(id) AS long",
            "float(id / 7) AS single",
            "id / 3 AS double",
            "cast(id % 10 AS decimal(1,0)) AS digit",
            "cast(-id / 8 AS decimal(15,3)) AS medium",
            "cast(xxhash64(id) AS decimal(38,10)) AS large",
            "repeat('é', id % 5) AS text",
            "binary(string(id)) AS bytes",
            "date_add(date'1500-01-01', int(id)) AS day",
            "timestamp_micros(xxhash64(id) div 200) AS instant",
            "timestamp_ntz'2020-01-01 00:00:00' AS local",
            "make_dt_interval(0, 0, 0, id) AS duration",
            "array_repeat(nullif(id, 4), int(id % 3)) AS list",
            "map(string(id), array(named_struct('x', id))) AS nested",
            "array_repeat('a', 0) AS empty");
    spark.range(0, 5000, 1, 1).createOrReplaceTempView("ids");
    Dataset<Row> rows =
        spark
            .sql("SELECT if(id % 11 = 5, NULL, struct(" + values + ")) AS whole FROM ids")
            .select("whole.*", "whole");

    createWriter(rows).save(output.toString());

    assertOutputEquals(rows);
  }

  @Test
  void filtersOnTheOutputKeepNaN() throws IOException {
    createWriter(spark.range(0, 3, 1, 1).selectExpr("if(id = 1, double('NaN'), id) AS value"))
        .save(output.toString());

    assertThat(readFooter().getFileMetaData().getCreatedBy()).startsWith("parquet-rs");
    assertThat(readOutput().where("value > 100").count()).isEqualTo(1);
  }

  @Test
  void partitionsByAnInputPartitionOrAnyColumn() throws IOException {
    writeFlights();
    Dataset<Row> words =
        TestSpark.read(input).selectExpr("word", "file_offset", "int(sdi) AS sdi", "tail");

    createWriter(TestSpark.read(input)).partitionBy("TAIL").save(output.toString());
    assertOutputEquals(TestSpark.read(input));
    assertThat(output.resolve("tail=N%3A1")).isDirectory();

    createWriter(words).partitionBy("sdi", "tail").mode("overwrite").save(output.toString());
    assertOutputEquals(words);
    assertThat(listParquetFiles())
        .map(Path::getParent)
        .doesNotHaveDuplicates()
        .hasSizeGreaterThan(2);
  }

  @Test
  void appliesEachSaveMode() {
    createWriter(spark.range(0).toDF()).save(output.toString());
    assertThat(readOutput().columns()).containsExactly("id");

    createWriter(spark.range(2).toDF()).mode("append").save(output.toString());
    createWriter(spark.range(3).toDF()).mode("append").save(output.toString());
    createWriter(spark.range(9).toDF()).mode("ignore").save(output.toString());
    assertThatThrownBy(() -> createWriter(spark.range(9).toDF()).save(output.toString()))
        .hasMessageContaining("already exists");
    assertThat(readOutput().count()).isEqualTo(5);

    createWriter(spark.range(1).toDF()).mode("overwrite").save(output.toString());
    assertThat(readOutput().count()).isEqualTo(1);
  }

  @Test
  void failedJobLeavesTheOldOutput() throws IOException {
    writeFlights();
    CounterFixture.write(input.resolve("tail=N2/corrupt.c10"));
    Dataset<Row> words = TestSpark.read(input);

    assertThatThrownBy(() -> createWriter(words).save(output.toString()))
        .hasMessageContaining("corrupt.c10");
    assertThat(lake).isEmptyDirectory();

    createWriter(spark.range(3).toDF()).save(output.toString());
    assertThatThrownBy(() -> createWriter(words).mode("overwrite").save(output.toString()))
        .hasMessageContaining("corrupt.c10");
    assertThat(readOutput().count()).isEqualTo(3);
    assertThat(lake.toFile().list()).containsExactly("words");
  }

  @Test
  void rejectsWritesThatWouldLoseData() throws IOException {
    writeFlights();
    Dataset<Row> words = TestSpark.read(input);

    assertThatThrownBy(() -> createWriter(words).mode("overwrite").save(input.toString()))
        .hasMessageContaining("the query reads");
    assertThatThrownBy(() ->
            createWriter(words)
                .mode("overwrite")
                .option("partitionOverwriteMode", "dynamic")
                .partitionBy("tail")
                .save(output.toString()))
        .hasMessageContaining("partitionOverwriteMode is dynamic");
    assertThatThrownBy(() -> createWriter(words).option("codec", "zstd").save(output.toString()))
        .hasMessageContaining("no option codec");
    assertThatThrownBy(() -> createWriter(words).saveAsTable(TestSpark.createUniqueName()))
        .hasMessageContaining("USING parquet LOCATION");
  }

  @Test
  void passesOtherTypesAndCodecsToSparksWriter() throws IOException {
    Dataset<Row> months = spark.range(1).selectExpr("make_ym_interval(1, int(id)) AS months");
    createWriter(months).save(output.toString());
    assertOutputEquals(months);

    createWriter(spark.range(1).toDF())
        .option("compression", "gzip")
        .mode("overwrite")
        .save(output.toString());
    assertThat(listParquetFiles()).allMatch(file -> file.toString().endsWith(".gz.parquet"));
  }

  private void writeFlights() throws IOException {
    for (String directory : List.of("tail=N%3A1", "tail=N2")) {
      GeneratedFlight.write(
          Files.createDirectory(input.resolve(directory)).resolve("a.c10"),
          500 * directory.length());
    }
  }

  private static DataFrameWriter<Row> createWriter(Dataset<Row> rows) {
    return rows.write().format("bowyer-parquet");
  }

  private Dataset<Row> readOutput() {
    return spark.read().parquet(output.toString());
  }

  private void assertOutputEquals(Dataset<Row> expected) {
    assertThat(readOutput().schema()).isEqualTo(expected.schema().asNullable());
    assertThat(formatRows(readOutput())).isNotEmpty().isEqualTo(formatRows(expected));
  }

  private static List<String> formatRows(Dataset<Row> rows) {
    return rows.selectExpr("string(struct(*))").collectAsList().stream()
        .map(row -> row.getString(0))
        .sorted()
        .toList();
  }

  private List<Path> listParquetFiles() throws IOException {
    try (Stream<Path> files = Files.walk(output)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  private ParquetMetadata readFooter() throws IOException {
    try (ParquetFileReader reader =
        ParquetFileReader.open(new LocalInputFile(listParquetFiles().get(0)))) {
      return reader.getFooter();
    }
  }
}
