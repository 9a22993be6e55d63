package dev.bowyer.hdf5;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.conformance.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Reads a file with a corrupt chunk (rows 300 to 399 of /id) and a corrupt heap object (row 777 of
 * /name) with the packaged jar. The dataset /flat is intact, and its values equal the row index.
 */
class CorruptionIT {
  /** The settings under which a query continues after corrupt data. */
  enum Mode {
    PERMISSIVE,
    DROPMALFORMED,
    BAD_RECORDS_PATH
  }

  private static SparkSession spark;
  private static Path corruptFile;

  @TempDir Path badRecordsDirectory;

  @BeforeAll
  static void writeInput(@TempDir Path inputDirectory) throws IOException {
    spark = LocalSpark.session();
    spark.conf().set("spark.sql.files.maxPartitionBytes", 20_000);
    // Each query runs once on a few rows, so code generation would take longer than execution.
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    byte[] file =
        Fixtures.corruptNameHeapObject(Fixtures.corruptIdChunk(Fixtures.getFile("readings")));
    corruptFile = Files.write(inputDirectory.resolve("corrupt.h5"), file);
  }

  private Map<String, String> createOptions(Mode mode, String selectionOption, String selection) {
    Map<String, String> options =
        new HashMap<>(Map.of(selectionOption, selection, "rowIndex", "true"));
    if (mode == Mode.BAD_RECORDS_PATH) {
      options.put("badRecordsPath", badRecordsDirectory.toString());
    } else {
      options.put("mode", mode.name());
    }
    return options;
  }

  private Dataset<Row> loadCorruptFile(ReadPath readPath, Mode mode) {
    return readPath.load(spark, corruptFile, createOptions(mode, "dataset", "id,name,flat"));
  }

  private static List<Long> listIntactRows(LongPredicate isSelected) {
    return LongStream.range(0, 1_000)
        .filter(row -> row / 100 != 3 && row != 777)
        .filter(isSelected)
        .boxed()
        .toList();
  }

  /** Checks that projections of no column, an intact column and all columns have the same rows. */
  private static void assertRows(
      Dataset<Row> query, List<Long> expectedRows, int corruptRecordCount) {
    int expectedCount = expectedRows.size() + corruptRecordCount;
    assertThat(query.count()).as("count()").isEqualTo(expectedCount);
    assertThat(query.collectAsList().size()).as("collect()").isEqualTo(expectedCount);
    assertThat(query.select("flat").as(Encoders.LONG()).collectAsList())
        .hasSize(expectedCount)
        .filteredOn(value -> value != null)
        .isEqualTo(expectedRows);
  }

  @ParameterizedTest
  @CsvSource({
    "LOAD, PERMISSIVE, 2",
    "LOAD, DROPMALFORMED, 0",
    "LOAD, BAD_RECORDS_PATH, 0",
    "TABLE, PERMISSIVE, 2",
    "TABLE, DROPMALFORMED, 0",
    "TABLE, BAD_RECORDS_PATH, 0"
  })
  void rowsDoNotDependOnProjectionOrFilter(ReadPath readPath, Mode mode, int corruptRecordCount) {
    Dataset<Row> table = loadCorruptFile(readPath, mode);
    assertRows(table, listIntactRows(row -> true), corruptRecordCount);
    // The reader accepts a filter on index_0. Only Spark evaluates a filter on flat.
    assertRows(table.where("index_0 >= 350"), listIntactRows(row -> row >= 350), 0);
    assertRows(table.where("flat >= 350"), listIntactRows(row -> row >= 350), 0);
    assertRows(
        table.where("index_0 < 10 OR index_0 IS NULL"),
        listIntactRows(row -> row < 10),
        corruptRecordCount);
  }

  @ParameterizedTest
  @EnumSource
  void permissiveCountsAndCollectsSameCorruptRecords(ReadPath readPath) {
    Dataset<Row> corruptRecords =
        loadCorruptFile(readPath, Mode.PERMISSIVE).where("_corrupt_record IS NOT NULL");
    assertRows(corruptRecords, List.of(), 2);
    assertThat(corruptRecords.select("_corrupt_record").as(Encoders.STRING()).collectAsList())
        .satisfiesExactly(
            entry ->
                assertThat(entry)
                    .contains("Cannot read rows 300 to 399 of /id", "Invalid checksum"),
            entry -> assertThat(entry).contains("Cannot read row 777 of /name"));
  }

  @Test
  void badRecordsPathRecordsCorruptionInUnselectedColumns() {
    assertThat(loadCorruptFile(ReadPath.LOAD, Mode.BAD_RECORDS_PATH).select("flat").collectAsList())
        .hasSize(899);
    assertThat(
            spark
                .read()
                .text(badRecordsDirectory + "/*/bad_records")
                .as(Encoders.STRING())
                .collectAsList())
        .satisfiesExactlyInAnyOrder(
            entry ->
                assertThat(entry)
                    .contains("Cannot read rows 300 to 399 of /id", "Invalid checksum"),
            entry -> assertThat(entry).contains("Cannot read row 777 of /name"));
  }

  @Test
  void failfastFailsOnlyIfQueryReadsCorruptChunk() {
    Dataset<Row> table =
        ReadPath.LOAD.load(spark, corruptFile, Map.of("dataset", "id,flat", "rowIndex", "true"));
    assertThatThrownBy(table::collectAsList)
        .hasStackTraceContaining("corrupt.h5")
        .hasStackTraceContaining("Cannot read rows 300 to 399 of /id");
    assertThat(table.where("index_0 < 300 OR index_0 >= 400").collectAsList()).hasSize(900);
    assertThat(table.select("flat").collectAsList()).hasSize(1_000);
  }

  @Test
  void unreadableGroupChildIsBadFileForEveryProjectionOutsideFailfast(@TempDir Path directory)
      throws IOException {
    Path file = Fixtures.writeFile("readable_and_unsupported", directory);
    assertThat(
            ReadPath.LOAD
                .load(spark, file, Map.of("group", "/"))
                .select("readable")
                .collectAsList())
        .hasSize(4);

    Dataset<Row> group =
        ReadPath.LOAD.load(spark, file, createOptions(Mode.BAD_RECORDS_PATH, "group", "/"));
    assertThat(group.select("readable").collectAsList()).isEmpty();
    assertThat(spark.read().text(badRecordsDirectory + "/*/bad_files").collectAsList())
        .singleElement()
        .asString()
        .contains("Cannot read /bzip2", "List the other datasets in the option dataset");
    assertThat(group.count()).isZero();
    assertThat(
            ReadPath.LOAD
                .load(spark, file, createOptions(Mode.BAD_RECORDS_PATH, "dataset", "readable"))
                .count())
        .isEqualTo(4);
  }
}
