package dev.bowyer.sdk.internal.spark;

import static dev.bowyer.sdk.internal.spark.TestSpark.collectText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.CorruptInputException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No file is skipped and no column is replaced without an error, on any read path. */
class ListingTest {
  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource
  void nestedFileIsAnErrorUnlessRecursiveFileLookupIsSet(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("2024/a.txt"), "12");
    assertThatThrownBy(() -> path.read(directory).collectAsList())
        .hasStackTraceContaining("2024/a.txt would be skipped")
        .hasStackTraceContaining("recursiveFileLookup");

    LineSource.writeFile(directory.resolve("b.txt"), "3");
    assertThat(path.read(directory, Map.of("recursiveFileLookup", "true")).count()).isEqualTo(3);
    assertThat(path.read(directory, Map.of("recursiveFileLookup", "false")).count()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource
  void fileBesidePartitionDirectoriesIsAnError(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("tail=N1/a.txt"), "12");
    LineSource.writeFile(directory.resolve("stray.txt"), "3");
    assertThatThrownBy(() -> path.read(directory).collectAsList())
        .hasStackTraceContaining("stray.txt would be skipped");
  }

  @ParameterizedTest
  @EnumSource
  void hiddenEmptyAndFilteredFilesMayBeNested(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("a.txt"), "1");
    LineSource.writeFile(directory.resolve("_old/b.txt"), "2");
    LineSource.writeFile(directory.resolve("new/empty.txt"), "");
    LineSource.writeFile(directory.resolve("docs/readme.md"), "3");
    assertThat(path.read(directory, Map.of("pathGlobFilter", "*.txt")).count()).isEqualTo(1);
  }

  @Test
  void hiddenFileNamedAsThePathIsAnError() throws IOException {
    Path file = LineSource.writeFile(directory.resolve("_a.txt"), "1");
    assertThatThrownBy(() -> ReadPath.LOAD.read(file)).hasMessageContaining("Rename it");
    String visible = LineSource.writeFile(directory.resolve("b.txt"), "2").toString();
    DataFrameReader reader = TestSpark.getSession().read().format(LineSource.FORMAT);
    assertThatThrownBy(() -> reader.load(visible, file.toString())).hasMessageContaining("_a.txt");
    assertThat(reader.load(directory + "/*").count()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void partitionDirectoryCannotReplaceAColumn(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("BUS=7/a.txt"), "12");
    assertThatThrownBy(() -> path.read(directory).collectAsList())
        .hasStackTraceContaining("BUS=... would replace the column bus");
    assertThat(
            collectText(path.read(directory, Map.of("recursiveFileLookup", "true")).select("bus")))
        .containsExactly("1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", LineSource.FORMAT})
  void partitionDirectoryCannotReplaceAColumnOfAGivenSchema(String v1Sources) throws IOException {
    LineSource.writeFile(directory.resolve("bus=7/a.txt"), "12");
    DataFrameReader reader =
        TestSpark.createSession(Map.of("spark.sql.sources.useV1SourceList", v1Sources))
            .read()
            .format(LineSource.FORMAT)
            .schema("bus int, unit string");
    assertThatThrownBy(() -> reader.load(directory.toString()).where("bus = 1").collectAsList())
        .hasStackTraceContaining("would replace the column bus");
  }

  @ParameterizedTest
  @EnumSource(names = {"LOAD", "SQL_ON_PATH", "STREAM"})
  void caseSensitiveSessionHasBothColumns(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("BUS=7/a.txt"), "12");
    SparkSession session = TestSpark.createSession(Map.of("spark.sql.caseSensitive", "true"));
    assertThat(collectText(path.read(session, directory, Map.of(), "bus = 2").select("bus", "BUS")))
        .containsExactly("2,7");
  }

  @ParameterizedTest
  @EnumSource
  void missingPathIsAnErrorAndAnEmptyDirectoryIsNot(ReadPath path) {
    assertThatThrownBy(() -> path.read(directory.resolve("typo")))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("PATH_NOT_FOUND")
        .hasMessageContaining("typo");
    assertThat(path.read(directory).count()).isZero();
  }

  @Test
  void tableOnARelativePathIsAnError() {
    assertThatThrownBy(() -> ReadPath.TABLE.read("src/test/resources/META-INF/services").count())
        .hasMessageContaining("warehouse/src/test")
        .hasMessageContaining("relative");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2024/b.txt", "tail=N1/2024/b.txt"})
  void nestedFileOfAPartitionedTableIsAnErrorUnlessItIsAPartition(String nested)
      throws IOException {
    LineSource.writeFile(directory.resolve("tail=N1/a.txt"), "1");
    SparkSession session = TestSpark.getSession();
    String name = TestSpark.createUniqueName();
    session.sql("CREATE TABLE %s USING lines LOCATION '%s'".formatted(name, directory));
    session.sql("MSCK REPAIR TABLE " + name);
    Path file = LineSource.writeFile(directory.resolve(nested), "2");
    assertThatThrownBy(() -> session.table(name).count())
        .hasMessageContaining(nested + " would be skipped")
        .hasMessageNotContaining("recursiveFileLookup=true");

    session.sql(
        "ALTER TABLE %s ADD PARTITION (tail = 'N2') LOCATION '%s'"
            .formatted(name, file.getParent()));
    assertThat(session.table(name).count()).isEqualTo(2);
    assertThat(session.table(name).where("tail = 'N1'").count()).isOne();
  }

  @Test
  void invalidRecursiveFileLookupIsNamed() {
    assertThatThrownBy(() -> ReadPath.LOAD.read(directory, Map.of("recursiveFileLookup", "yes")))
        .hasMessageContaining("Option recursiveFileLookup is 'yes'");
  }

  @Test
  void loadWithoutAPathGivesTheSchema() {
    assertThat(TestSpark.getSession().read().format(LineSource.FORMAT).load().columns())
        .startsWith("bus", "unit");
  }

  @Test
  void partitionedTableWithoutRegisteredPartitionsIsAnError() throws IOException {
    LineSource.writeFile(directory.resolve("tail=N1/a.txt"), "12");
    SparkSession session = TestSpark.getSession();
    String name = TestSpark.createUniqueName();
    session.sql(
        "CREATE TABLE %s USING lines OPTIONS (recursiveFileLookup false) LOCATION '%s'"
            .formatted(name, directory));
    assertThatThrownBy(() -> session.table(name).count()).hasMessageContaining("MSCK REPAIR TABLE");

    session.sql("MSCK REPAIR TABLE " + name);
    assertThat(session.table(name).count()).isEqualTo(2);
    assertThat(session.table(name).where("tail = 'N2'").count()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void outputDirectoryInsideTheInputIsRejectedUnlessHidden(ReadPath path) throws IOException {
    LineSource.writeFile(directory.resolve("a.txt"), "1x");
    for (String option : List.of("badRecordsPath", "metricsPath")) {
      Map<String, String> options = Map.of(option, directory + "/out");
      assertThatThrownBy(() -> path.read(directory, options).count())
          .hasStackTraceContaining("Option " + option)
          .hasStackTraceContaining("inside the input");
    }
    assertThat(path.read(directory, Map.of("badRecordsPath", directory + "/_bad")).count()).isOne();
  }

  @Test
  void outputDirectoryIsComparedWithAGlob() throws IOException {
    LineSource.writeFile(directory.resolve("a.txt"), "1");
    Map<String, String> options = Map.of("metricsPath", directory + "/metrics");
    assertThat(ReadPath.LOAD.read(directory + "/*.txt", options).count()).isOne();
    assertThatThrownBy(() -> ReadPath.LOAD.read(directory + "/*", options))
        .hasMessageEndingWith("Choose a directory outside the input.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.zip", "a.TAR", "a.tar.gz", "a.tgz"})
  void archiveIsABadFile(String name) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(directory.resolve(name)))) {
      out.write(new byte[] {'1', '\n'});
    }
    assertThatThrownBy(() -> ReadPath.LOAD.read(directory).count())
        .rootCause()
        .isInstanceOf(CorruptInputException.class)
        .hasMessageContaining(name)
        .hasMessageContaining("archive");
  }

  @Test
  void changedFileErrorRecommendsLoadingAgain() throws IOException {
    Path file = LineSource.writeFile(directory.resolve("a.txt"), "1");
    Dataset<Row> rows = ReadPath.LOAD.read(directory);
    LineSource.writeFile(file, "12");
    assertThatThrownBy(rows::count).rootCause().hasMessageContaining("call load() again");
    assertThat(ReadPath.LOAD.read(directory).count()).isEqualTo(2);
  }
}
