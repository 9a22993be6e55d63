package dev.bowyer.sparktests;

import static dev.bowyer.arinc429.testing.Packets.sequentialWords;
import static dev.bowyer.arinc429.testing.Rows.assertRows;
import static dev.bowyer.arinc429.testing.Rows.collectColumn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.GeneratedFlight;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The standard behavior of a Spark file source. */
@ParameterizedClass
@EnumSource(names = {"V2", "V1"})
class FileSourceIT {
  private static final Instant OLD_TIMESTAMP = Instant.parse("2020-01-02T03:04:05Z");

  private final ReadApi api;

  @TempDir Path directory;

  FileSourceIT(ReadApi api) {
    this.api = api;
  }

  @Test
  void metadataColumnDescribesFileAndSplit() throws IOException {
    Path file =
        Recording.write(
            directory.resolve("flight.c10"),
            Packets.timeWithDate(0, "2024-06-12T14:30:00Z"),
            sequentialWords(0, 1),
            Packets.video(1200),
            Packets.timeWithDate(0, "2024-06-12T14:30:00Z"),
            sequentialWords(1, 1));
    Files.setLastModifiedTime(file, FileTime.from(OLD_TIMESTAMP));
    long size = Files.size(file);

    Dataset<Row> words = api.read(1024, file);

    assertThat(words.columns()).doesNotContain("_metadata");
    assertThat(words.select("data", "_metadata.*").collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create(0, "file:" + file, "flight.c10", size, 0L, 1024L, OLD_TIMESTAMP),
            RowFactory.create(
                1, "file:" + file, "flight.c10", size, 1024L, size - 1024, OLD_TIMESTAMP));
  }

  @Test
  void supportsMetadataFilterAndInputFileName() throws IOException {
    writeWord("a.c10", 1);
    writeWord("b.c10", 2);

    Dataset<Row> words = api.read(directory).where("_metadata.file_name = 'b.c10'");

    assertThat(words.selectExpr("data", "input_file_name()").collectAsList())
        .containsExactly(RowFactory.create(2, "file://" + directory + "/b.c10"));
  }

  @Test
  void hivePartitionsBecomeColumnsAndPruneFiles() throws IOException {
    writeWord("tail=N1/day=2024-06-12/flight.c10", 1);
    writeWord("tail=__HIVE_DEFAULT_PARTITION__/day=2024-06-13/flight.c10", 2);
    Corruption.BIT_FLIP_IN_WORD.write(directory.resolve("tail=N3/day=2024-06-14/flight.c10"));

    Dataset<Row> words = api.read(directory).where("day < '2024-06-14'");

    assertThat(words.selectExpr("string(day)", "data", "tail").collectAsList())
        .containsExactlyInAnyOrder(
            RowFactory.create("2024-06-12", 1, "N1"), RowFactory.create("2024-06-13", 2, null));
    assertThat(words.select("tail").collectAsList()).hasSize(2);
  }

  @Test
  void joinPrunesPartitionsDynamically(@TempDir Path otherDirectory) throws IOException {
    writeWord("tail=N1/flight.c10", 1);
    Corruption.BIT_FLIP_IN_WORD.write(directory.resolve("tail=N2/flight.c10"));
    Path fleet = Files.writeString(otherDirectory.resolve("fleet.csv"), "N1,tanker\nN2,trainer\n");
    Dataset<Row> tankers =
        api.getSession()
            .read()
            .schema("tail string, kind string")
            .csv(fleet.toString())
            .where("kind = 'tanker'");

    // Reading the other partition would fail the query.
    Dataset<Row> joined = api.read(directory).join(tankers.hint("broadcast"), "tail");

    assertThat(joined.select("data").collectAsList()).containsExactly(RowFactory.create(1));
  }

  @Test
  void globsAndGenericOptionsSelectFiles() throws IOException {
    Files.setLastModifiedTime(writeWord("a.c10", 1), FileTime.from(OLD_TIMESTAMP));
    writeWord("b.ch10", 2);
    writeWord("_hidden.c10", 4);

    assertThat(readData(directory.resolve("*.c10"))).containsExactly(1);
    assertThat(readData(directory, "pathGlobFilter=*.ch10")).containsExactly(2);
    assertThat(readData(directory, "modifiedAfter=2021-01-01T00:00:00")).containsExactly(2);
    assertThat(readData(directory, "modifiedBefore=2021-01-01T00:00:00")).containsExactly(1);
  }

  @Test
  void recursiveFileLookupIncludesOrExcludesSubdirectories() throws IOException {
    writeWord("a.c10", 1);
    writeWord("nested/twice/b.c10", 2);
    writeWord("_hidden.c10", 3);

    assertThat(readData(directory, "recursiveFileLookup=true")).containsExactlyInAnyOrder(1, 2);
    assertThat(readData(directory, "recursiveFileLookup=false")).containsExactly(1);
  }

  @Test
  void largeFileIsSplitAcrossTasks() throws IOException {
    Path file = new SyntheticFlight().words(3000).write(directory.resolve("flight.c10"));

    assertThat(api.read(4096, file).rdd().getNumPartitions())
        .isEqualTo((Files.size(file) + 4095) / 4096);
  }

  @Test
  void smallFilesArePackedIntoOneTaskPerCore() throws IOException {
    for (int i = 0; i < 10; i++) {
      writeWord(i + ".c10", i);
    }
    Dataset<Row> words = api.read(directory);

    assertThat(words.rdd().getNumPartitions()).isEqualTo(2);
    assertThat(collectColumn(words, "data")).hasSize(10).doesNotHaveDuplicates();
  }

  @Test
  void loadsMultiplePaths() throws IOException {
    String[] paths = {writeWord("a.c10", 1).toString(), writeWord("b/c.c10", 2).toString()};

    assertThat(collectColumn(api.getSession().read().format(TestSpark.FORMAT).load(paths), "data"))
        .containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void ignoreCorruptFilesSkipsFileOfOtherFormat() throws IOException {
    writeWord("a.c10", 1);
    Files.writeString(directory.resolve("b.c10"), "This text is not a valid recording.");

    assertThat(readData(directory, "ignoreCorruptFiles=true")).containsExactly(1);
  }

  @Test
  void deletedFileFailsUnlessIgnoreMissingFilesIsSet() throws IOException {
    writeWord("a.c10", 1);
    Path deleted = writeWord("b.c10", 2);
    Dataset<Row> strict = api.read(directory, "mode=DROPMALFORMED");
    Dataset<Row> lenient = api.read(directory, "ignoreMissingFiles=true");
    Files.delete(deleted);

    assertThatThrownBy(strict::collectAsList).hasMessageContaining("b.c10");
    assertThat(collectColumn(lenient, "data")).containsExactly(1);
  }

  @Test
  void fileResizedAfterListingFailsInAnyMode() throws IOException {
    for (int words : new int[] {1, 3}) {
      Path file = Recording.write(directory.resolve("flight.c10"), sequentialWords(0, 2));
      Dataset<Row> listed = api.read(file, "mode=DROPMALFORMED");
      Recording.write(file, sequentialWords(0, words));

      assertThatThrownBy(listed::collectAsList)
          .hasStackTraceContaining("flight.c10")
          .hasStackTraceContaining("changed");
    }
  }

  @Test
  void fileRewrittenWithSameLengthFails() throws IOException {
    Path file = Files.setLastModifiedTime(writeWord("flight.c10", 1), FileTime.from(OLD_TIMESTAMP));
    Dataset<Row> listed = api.read(file);
    writeWord("flight.c10", 2);

    assertThatThrownBy(listed::collectAsList).hasStackTraceContaining("changed");
  }

  @Test
  void userSchemaCanBeSubsetInAnyOrderAndCase() throws IOException {
    assertThat(readWithSchema("DATA int, label string").collectAsList())
        .containsExactly(RowFactory.create(5, "203"));
  }

  @Test
  void userSchemaWithWrongTypeOrUnknownColumnIsRejected() {
    assertThatThrownBy(() -> readWithSchema("label int").collectAsList())
        .hasMessageContaining("label")
        .hasMessageFindingMatch("(?i)string");
    assertThatThrownBy(() -> readWithSchema("altitude double").collectAsList())
        .hasMessageContaining("altitude");
  }

  @Test
  void emptyDirectoryHasSchemaAndNoRows() {
    Dataset<Row> words = api.read(directory);

    assertThat(words.columns()).hasSize(15);
    assertThat(words.collectAsList()).isEmpty();
  }

  @Test
  void sqlQueriesPathDirectly() throws IOException {
    GeneratedFlight flight = GeneratedFlight.write(directory.resolve("flight.c10"), 300);

    assertRows(
        api.getSession().sql("SELECT * FROM arinc429.`" + flight.file() + "`"), flight.rows());
  }

  @Test
  void catalogTableRetainsOptions() throws IOException {
    GeneratedFlight flight =
        GeneratedFlight.write(
            directory.resolve("flight.c10"),
            new SyntheticFlight().words(300).dateForm(DateForm.DAY_OF_YEAR));
    SparkSession spark = api.getSession();
    String table = TestSpark.createUniqueName();

    spark.sql(
        "CREATE TABLE "
            + table
            + " USING arinc429 OPTIONS (year 2024) LOCATION '"
            + directory
            + "'");

    assertRows(spark.table(table), flight.rows());
  }

  @Test
  void writeIsRejectedBeforeOverwriteDeletesFiles() throws IOException {
    Path existing = writeWord("out/flight.c10", 1);
    var writer = api.read(writeWord("flight.c10", 2)).write().format(TestSpark.FORMAT);

    assertThatThrownBy(() -> writer.mode("overwrite").save(directory + "/out"))
        .hasMessageContaining("can only be read");
    assertThat(existing).exists();
  }

  private Dataset<Row> readWithSchema(String schema) throws IOException {
    Path file = writeWord("flight.c10", 5);
    return api.getSession().read().format(TestSpark.FORMAT).schema(schema).load(file.toString());
  }

  private List<Object> readData(Path path, String... options) {
    return collectColumn(api.read(path, options), "data");
  }

  private Path writeWord(String name, int data) throws IOException {
    return Recording.write(directory.resolve(name), sequentialWords(data, 1));
  }
}
