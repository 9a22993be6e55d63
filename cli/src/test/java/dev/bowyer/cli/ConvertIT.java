package dev.bowyer.cli;

import static dev.bowyer.cli.CommandResult.FLIGHT;
import static dev.bowyer.cli.CommandResult.ICD;
import static dev.bowyer.cli.CommandResult.runBowyer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Oracle;
import dev.bowyer.synthetic.SyntheticFlight;
import dev.bowyer.synthetic.TransmittedWord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertIT implements Oracle {
  private static final String SPLIT_SIZE_PROPERTY = "spark.sql.files.maxPartitionBytes";

  @TempDir Path directory;
  private Path recording;
  private final List<Long> expectedWords = new ArrayList<>();
  private int corruptPacketCount;

  @Override
  public void onWord(TransmittedWord word, long offset) {
    expectedWords.add(Integer.toUnsignedLong(word.word()));
  }

  @Override
  public void onCorruptPacket(ByteRange packet) {
    corruptPacketCount++;
  }

  @BeforeEach
  void writeCorruptRecording() throws IOException {
    recording =
        new SyntheticFlight()
            .words(4000)
            .corruptFraction(0.2)
            .write(directory.resolve("a.c10"), this);
  }

  @AfterEach
  void resetSplitSize() {
    SparkSession.active().conf().unset(SPLIT_SIZE_PROPERTY);
  }

  private CommandResult convertInParts(Object outputPath) {
    return runBowyer(
            "convert",
            recording,
            "--to",
            outputPath,
            "-o",
            "mode=DROPMALFORMED",
            "--conf",
            SPLIT_SIZE_PROPERTY + "=12000")
        .assertSuccess();
  }

  @Test
  void partsAreMergedIntoOneParquetFileInOrder() {
    Path file = directory.resolve("words.parquet");

    assertThat(convertInParts(file).out())
        .startsWith("Wrote %,d rows to %s in ".formatted(expectedWords.size(), file))
        .endsWith("with " + corruptPacketCount + " bad records and 0 bad files.\n");
    assertThat(SparkSession.active().read().parquet(file.toString()).select("word").collectAsList())
        .extracting(row -> row.getLong(0))
        .isEqualTo(expectedWords);
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("a.c10", "words.parquet");
  }

  @Test
  void outputNameMayHaveAColon() {
    assertThat(convertInParts(directory.resolve("12:30.parquet")).out()).startsWith("Wrote");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("a.c10", "12:30.parquet");
  }

  @Test
  void badRecordsInsideTheOutputDirectoryAreKept() {
    Path output = directory.resolve("words");

    runBowyer(
            "convert", recording, "--to", output + "/", "-o", "badRecordsPath=" + output + "/_bad")
        .assertSuccess();

    SparkSession spark = SparkSession.active();
    assertThat(spark.read().parquet(output.toString()).count()).isEqualTo(expectedWords.size());
    assertThat(output.resolve("_bad"))
        .isDirectoryRecursivelyContaining("glob:**/bad_records/part-*");
  }

  @Test
  void partsAreMergedIntoOneCsvFileWithOneHeader() throws IOException {
    Path file = directory.resolve("words.csv");

    convertInParts(file);

    List<String> lines = Files.readAllLines(file);
    assertThat(lines.get(0)).startsWith("timestamp,time_of_year,");
    assertThat(lines.get(1)).matches("2024-06-12T14:30:00\\.(\\d{6})Z,14135400\\.\\1,.*");
    assertThat(lines.stream().skip(1).map(line -> Long.parseLong(line.split(",", -1)[9])))
        .isEqualTo(expectedWords);
  }

  @Test
  void csvEscapesSpreadsheetFormulas() throws IOException {
    Path file = directory.resolve("cells.csv");
    String cells = "'=1+1' AS `@a`, -2 AS b, 'say \"x\", y' AS c, array(1) AS d";

    runBowyer("convert", FLIGHT, "--where", "file_offset = 732", "--select", cells, "--to", file)
        .assertSuccess();

    assertThat(Files.readAllLines(file))
        .containsExactly("'@a,b,c,d", "'=1+1,-2,\"say \"\"x\"\", y\",[1]");
  }

  @Test
  void outputIsReplacedOnlyWithOverwriteAndOnSuccess() throws IOException {
    Path file = Files.writeString(directory.resolve("old.csv"), "old content");

    runBowyer("convert", FLIGHT, "--to", file).assertFailure("exists", "--overwrite");
    runBowyer("convert", recording, "--to", file, "--overwrite").assertFailure("a.c10", "offset");
    assertThat(file).hasContent("old content");
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("a.c10", "old.csv");

    runBowyer(
            "convert", FLIGHT, "--where", "false", "--select", "label", "--to", file, "--overwrite")
        .assertSuccess();
    assertThat(file).hasContent("label");
  }

  @Test
  void overwriteRejectsInputsAndDirectoriesWithOtherFiles() {
    runBowyer("convert", recording, "--to", recording, "--as", "csv", "--overwrite")
        .assertFailure("overlaps the input");
    runBowyer("convert", directory, "--to", recording, "--as", "csv", "--overwrite")
        .assertFailure("overlaps the input");
    runBowyer("convert", FLIGHT, "--to", directory + "/", "--overwrite")
        .assertFailure("did not write");
    assertThat(recording).isNotEmptyFile();
  }

  @ParameterizedTest
  @CsvSource({"convert,--to", "report,--out"})
  void outputCannotOverlapSideFile(String command, String outputOption) throws IOException {
    Path icdDirectory = Files.createDirectory(directory.resolve("icd"));
    // With the name of a part file, only the side-file check protects the ICD's directory.
    Path icd = Files.copy(ICD, icdDirectory.resolve("part-0-icd.csv"));
    Path link = Files.createSymbolicLink(directory.resolve("link.csv"), icd);
    Path relativeIcd = Path.of("").toAbsolutePath().relativize(icd);
    Object containingOutput = command.equals("convert") ? icdDirectory + "/" : icdDirectory;

    for (String option : List.of("icd=" + icd, "ICD=" + relativeIcd, "icd=file:" + link)) {
      for (Object output : List.of(icd, relativeIcd, link, containingOutput)) {
        runBowyer(command, FLIGHT, "-o", option, outputOption, output)
            .assertFailure("overlaps the side file icd=");
        runBowyer(command, FLIGHT, "-o", option, outputOption, output, "--overwrite")
            .assertFailure("overlaps the side file icd=");
      }
    }
    assertThat(icd).hasSameBinaryContentAs(ICD);

    Path sibling = Files.createFile(icdDirectory.resolve("part-0-icd.csv.csv"));
    runBowyer(command, FLIGHT, "-o", "icd=" + icd, outputOption, sibling, "--overwrite")
        .assertSuccess();
    assertThat(sibling).isNotEmptyFile();
  }

  @Test
  void sideFileIsProtectedHoweverTheFormatIsSpecified() throws IOException {
    Path icd = Files.copy(ICD, directory.resolve("icd.csv"));

    for (String format : List.of("ARINC429", "dev.bowyer.arinc429.Arinc429Source")) {
      runBowyer("convert", FLIGHT, "-f", format, "-o", "icd=" + icd, "--to", icd, "--overwrite")
          .assertFailure("overlaps the side file icd=");
    }
  }

  @Test
  void badRecordsAreCountedWhenAdaptiveExecutionRemovesTheScan() {
    CommandResult result =
        runBowyer(
            "convert",
            recording,
            "-o",
            "mode=DROPMALFORMED",
            "--where",
            "hash(word) = 1",
            "--select",
            "DISTINCT label",
            "--to",
            directory.resolve("labels.csv"));

    assertThat(result.assertSuccess().out())
        .startsWith("Wrote 0 rows")
        .endsWith("with " + corruptPacketCount + " bad records and 0 bad files.\n");
  }

  @Test
  void summaryOmitsCountersThatTheFormatDoesNotHave() {
    CommandResult result =
        runBowyer("convert", ICD, "-f", "csv", "--to", directory.resolve("icd.parquet"));

    assertThat(result.assertSuccess().out()).startsWith("Wrote 65 rows").doesNotContain("bad");
  }

  @Test
  void trailingSlashWritesDirectoryOfParts() {
    convertInParts(directory + "/words/");

    assertThat(directory.resolve("words").toFile().list())
        .contains("_SUCCESS")
        .hasSizeGreaterThan(2);
    runBowyer("convert", FLIGHT, "--to", directory + "/words/").assertFailure("--overwrite");
  }
}
