package dev.bowyer.sparktests;

import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The entries that a query writes under {@code badRecordsPath}. */
class BadRecordsPathIT {
  @TempDir Path directory;
  @TempDir Path badRecordsPath;

  @Test
  void entryHasPathOffsetBytesAndReason() throws IOException {
    Corruption.Sample sample =
        Corruption.FILE_TRUNCATED_IN_HEADER.write(directory.resolve("a \"test\" 100%/flight.c10"));

    read(sample.file(), "badRecordsPath=" + badRecordsPath).collectAsList();

    JsonNode entry = JsonLines.readBadRecords(badRecordsPath).get(0);
    assertThat(entry.fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("path", "offset", "length", "record", "reason");
    assertThat(entry.get("path").asText()).endsWith(sample.file().toString());
    assertThat(entry.get("reason").asText()).isNotBlank();
    assertThat(Base64.getDecoder().decode(entry.get("record").asText()))
        .isEqualTo(
            Arrays.copyOfRange(
                Files.readAllBytes(sample.file()),
                (int) sample.corruptRange().offset(),
                (int) sample.corruptRange().end()));
  }

  @Test
  void sparkReadsEntriesFromTimestampedDirectory() throws IOException {
    read(writeCorruptFile("flight.c10"), "badRecordsPath=" + badRecordsPath).collectAsList();

    try (Stream<Path> directories = Files.list(badRecordsPath)) {
      assertThat(directories.map(path -> path.getFileName().toString()))
          .singleElement()
          .asString()
          .matches("\\d{8}T\\d{6}");
    }
    Dataset<Row> entries =
        TestSpark.getSession()
            .read()
            .schema("reason string")
            .json(badRecordsPath + "/*/bad_records");
    assertThat(entries.collectAsList()).singleElement().asString().contains("checksum");
  }

  @Test
  void longCorruptRangeIsOneEntryWithItsFirstBytes() throws IOException {
    Path file = directory.resolve("flight.c10");
    byte[] randomBytes = Corruption.randomBytes(3_000_000);
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      recording.add(Packets.sequentialWords(0, 1));
      recording.add(randomBytes);
      recording.add(Packets.sequentialWords(1, 1));
    }

    assertThat(ReadApi.V2.read(1 << 20, file, "badRecordsPath=" + badRecordsPath).collectAsList())
        .hasSize(2);

    assertThat(JsonLines.readBadRecords(badRecordsPath)).hasSize(1);
    JsonNode entry = JsonLines.readBadRecords(badRecordsPath).get(0);
    assertThat(entry.get("length").asLong()).isEqualTo(randomBytes.length);
    byte[] record = Base64.getDecoder().decode(entry.get("record").asText());
    assertThat(record.length).isBetween(24, 1 << 20);
    assertThat(record).isEqualTo(Arrays.copyOf(randomBytes, record.length));
  }

  @Test
  void validFileWritesNoEntries() throws IOException {
    Path file = Recording.write(directory.resolve("flight.c10"), Packets.sequentialWords(0, 1));

    read(file, "badRecordsPath=" + badRecordsPath).collectAsList();

    assertThat(badRecordsPath).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void rerunTaskDoesNotDuplicateEntries(ReadApi api, @TempDir Path metricsPath) throws IOException {
    RDD<?> tasks =
        api.read(
                writeCorruptFile("flight.c10"),
                "badRecordsPath=" + badRecordsPath,
                "metricsPath=" + metricsPath)
            .queryExecution()
            .toRdd();

    long words = tasks.count();
    tasks.count();

    assertThat(JsonLines.readBadRecords(badRecordsPath)).hasSize(1);
    assertThat(JsonLines.sumCounter(metricsPath, "words")).isEqualTo(words);
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void queriesDoNotOverwriteEachOthersEntries(ReadApi api) throws IOException {
    Path file = writeCorruptFile("flight.c10");

    api.read(file, "badRecordsPath=" + badRecordsPath).collectAsList();
    api.read(file, "badRecordsPath=" + badRecordsPath).collectAsList();

    assertThat(JsonLines.readBadRecords(badRecordsPath)).hasSize(2);
  }

  @Test
  void microBatchesDoNotOverwriteEachOthersEntries() throws IOException {
    writeCorruptFile("a.c10");
    writeCorruptFile("b.c10");

    ReadApi.STREAM.read(directory, "badRecordsPath=" + badRecordsPath, "maxFilesPerTrigger=1");

    assertThat(
            JsonLines.readBadRecords(badRecordsPath).stream()
                .map(entry -> entry.get("path").asText()))
        .satisfiesExactly(
            path -> assertThat(path).endsWith("a.c10"), path -> assertThat(path).endsWith("b.c10"));
  }

  @ParameterizedTest
  @EnumSource(names = {"V2", "V1"})
  void storageErrorFailsTaskAndWritesNoEntry(ReadApi api) throws IOException {
    Dataset<Row> words =
        api.getSession()
            .read()
            .format(TestSpark.FORMAT)
            .option("fs.failing.impl", FailingFileSystem.class.getName())
            .option("badRecordsPath", badRecordsPath.toString())
            .load("failing://" + writeCorruptFile("flight.c10"));

    assertThatThrownBy(words::collectAsList).hasStackTraceContaining(FailingFileSystem.MESSAGE);
    assertThat(JsonLines.readAll(badRecordsPath)).isEmpty();
  }

  private Path writeCorruptFile(String name) throws IOException {
    return Corruption.BIT_FLIP_IN_WORD.write(directory.resolve(name)).file();
  }
}
