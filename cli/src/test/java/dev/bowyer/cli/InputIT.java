package dev.bowyer.cli;

import static dev.bowyer.cli.CommandResult.FLIGHT;
import static dev.bowyer.cli.CommandResult.runBowyer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests path resolution, directory listing and format detection. */
class InputIT {
  private static final String FLIGHT_WORD_COUNT = "108000";

  @TempDir Path directory;

  private static CommandResult countRows(Object... args) {
    return runBowyer(
        Stream.concat(Stream.of("sql", "SELECT count(*) FROM data"), Stream.of(args)).toArray());
  }

  private Path copyFlight(String relativePath) throws IOException {
    Path file = directory.resolve(relativePath);
    Files.createDirectories(file.getParent());
    return Files.copy(FLIGHT, file);
  }

  private <E extends ArchiveEntry> Path writeArchive(String archiveFormat) throws IOException {
    Path file = directory.resolve("a." + archiveFormat);
    try (ArchiveOutputStream<E> out =
        new ArchiveStreamFactory()
            .createArchiveOutputStream(archiveFormat, Files.newOutputStream(file))) {
      out.putArchiveEntry(out.createArchiveEntry(FLIGHT, "flight.c10"));
      Files.copy(FLIGHT, out);
      out.closeArchiveEntry();
    }
    return file;
  }

  @Test
  void existingPathIsNotInterpretedAsGlob() throws IOException {
    Path file = copyFlight("flight [1] 100%.dat");

    assertThat(countRows(file).getRows()).containsExactly(FLIGHT_WORD_COUNT);
    assertThat(runBowyer("show", directory + "/*.dat", "--select", "label", "-n", 1).getRows())
        .containsExactly("150");
  }

  @Test
  void hiddenDirectoriesAreIgnored() throws IOException {
    copyFlight("_temporary/a.parquet");
    runBowyer("show", directory).assertFailure("no data files");

    copyFlight("flight.c10");
    CommandResult result = countRows(directory);
    assertThat(result.getRows()).containsExactly(FLIGHT_WORD_COUNT);
    assertThat(result.err()).isEmpty();
  }

  @Test
  void nestedDirectoryFailsUnlessRecursiveFileLookupIsSet(@TempDir Path outputDirectory)
      throws IOException {
    copyFlight("a.c10");
    copyFlight("june/b.c10");

    String[] expectedTexts = {"june", "recursiveFileLookup=true", "-o KEY=VALUE"};
    countRows(directory).assertFailure(expectedTexts);
    runBowyer("show", directory).assertFailure(expectedTexts);
    runBowyer("convert", directory, "--to", outputDirectory.resolve("a.csv"))
        .assertFailure(expectedTexts);
    runBowyer("report", directory, "--out", outputDirectory.resolve("a.html"))
        .assertFailure(expectedTexts);
    runBowyer("sql", "SELECT count(*) FROM arinc429.`" + directory + "`")
        .assertFailure("june", "recursiveFileLookup");
    assertThat(outputDirectory).isEmptyDirectory();

    CommandResult recursive = countRows(directory, "-o", "recursiveFileLookup=true");
    assertThat(recursive.getRows()).containsExactly("216000");
    assertThat(recursive.err()).isEmpty();
    assertThat(countRows(directory, "-o", "recursiveFileLookup=false").getRows())
        .containsExactly(FLIGHT_WORD_COUNT);
  }

  @Test
  void partitionColumnCannotReplaceDecodedColumn() throws IOException {
    copyFlight("bus=7/a.c10");

    runBowyer("show", directory).assertFailure("bus=", "recursiveFileLookup=true", "-o KEY=VALUE");
  }

  @ParameterizedTest
  @CsvSource({"zst,zstd", "ZST,zstd", "xz,xz", "XZ,xz", "gz,gz", "GZ,gz", "BZ2,bzip2"})
  void formatOfCompressedFileIsDetected(String suffix, String codec) throws IOException {
    Path file = directory.resolve("FLIGHT.C10." + suffix);
    try (OutputStream out =
        new CompressorStreamFactory()
            .createCompressorOutputStream(codec, Files.newOutputStream(file))) {
      Files.copy(FLIGHT, out);
    }

    assertThat(countRows(file).getRows()).containsExactly(FLIGHT_WORD_COUNT);
  }

  @Test
  void parquetSuffixIsCaseInsensitive() {
    Path file = directory.resolve("WORDS.PARQUET");
    runBowyer("convert", FLIGHT, "--select", "label", "--to", file).assertSuccess();

    assertThat(countRows(file).getRows()).containsExactly(FLIGHT_WORD_COUNT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar"})
  void archiveIsRejected(String archiveFormat) throws IOException {
    Path file = writeArchive(archiveFormat);

    countRows(file).assertFailure(file.toString(), "archive");
    countRows(file, "-f", "arinc429").assertFailure(file.toString(), "archive");
  }

  @Test
  void archiveDoesNotPreventDetectionFromOtherFiles() throws IOException {
    Path archive = writeArchive("zip");
    copyFlight("b.c10");

    countRows(directory).assertFailure(archive.toString(), "archive");
    assertThat(countRows(directory, "-o", "mode=DROPMALFORMED").getRows())
        .containsExactly(FLIGHT_WORD_COUNT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"badRecordsPath", "metricsPath"})
  void outputOptionInsideInputIsRejected(String option) throws IOException {
    copyFlight("a.c10");

    countRows(directory, "-o", option + "=" + directory.resolve("out")).assertFailure(option);
  }
}
