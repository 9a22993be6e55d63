package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Rows.assertRows;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.synthetic.Container;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the records and text containers in Spark. */
class ContainersIT {
  @TempDir Path directory;
  @TempDir Path badRecordsPath;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RECORDS       | a.arinc429 |        |
          TIMED_RECORDS | a.bin      | MILLIS | wordOrder=wire layout=time:i64:ms:unix,word
          HEX_LINES     | a.txt      |        | wordOrder=wire
          TEXT          | a.csv      | MICROS | wordOrder=wire timeColumn=time busColumn=bus
          """)
  void readsSplitAndGzippedFiles(
      Container container, String name, ChronoUnit precision, String settings) throws IOException {
    String[] options = settings == null ? new String[0] : settings.split(" ", -1);
    List<Row> expected = new ArrayList<>();
    Path file =
        new SyntheticFlight()
            .words(20_000)
            .container(container)
            .write(
                directory.resolve(name),
                (sent, offset) ->
                    expected.add(
                        RowFactory.create(
                            precision == null ? null : sent.time().truncatedTo(precision),
                            container == Container.TEXT ? sent.bus().number() : null,
                            sent.label(),
                            Integer.toUnsignedLong(sent.word()),
                            offset)));
    Path gzipped = directory.resolve(name + ".gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzipped))) {
      Files.copy(file, out);
    }

    for (Path path : List.of(file, gzipped)) {
      Dataset<Row> words = ReadApi.V2.read(Files.size(path) / 4 + 1, path, options);
      assertRows(words.select("timestamp", "bus", "label", "word", "file_offset"), expected);
    }
  }

  @Test
  void wrongLayoutIsOneBadFileAcrossSplits() throws IOException {
    new SyntheticFlight()
        .words(2000)
        .container(Container.TIMED_RECORDS)
        .write(directory.resolve("a.arinc429"));

    assertThatThrownBy(() -> read(directory).collectAsList())
        .hasStackTraceContaining("a.arinc429")
        .hasStackTraceContaining("checkParity=false");
    assertThat(ReadApi.V2.read(7000, directory, "badRecordsPath=" + badRecordsPath).collectAsList())
        .isEmpty();
    assertThat(JsonLines.readBadFiles(badRecordsPath)).hasSize(1);
  }

  @Test
  void malformedLineAndPartialRecordAreBadRecords() throws IOException {
    Files.writeString(directory.resolve("a.log"), "603DE0C1\nRX ERROR\n631A9D13\n");
    Files.write(directory.resolve("b.bin"), new byte[] {(byte) 0xC1, (byte) 0xE0, 0x3D, 0x60, 1});

    assertThat(
            read(directory, "wordOrder=wire", "badRecordsPath=" + badRecordsPath).collectAsList())
        .extracting(row -> row.<String>getAs("label"))
        .containsExactlyInAnyOrder("203", "310", "203");
    assertThat(JsonLines.readBadRecords(badRecordsPath))
        .extracting(entry -> entry.get("offset") + "+" + entry.get("length"))
        .containsExactlyInAnyOrder("9+8", "4+1");
  }
}
