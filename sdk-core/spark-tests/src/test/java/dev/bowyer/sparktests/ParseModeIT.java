package dev.bowyer.sparktests;

import static dev.bowyer.arinc429.testing.Packets.sequentialWords;
import static dev.bowyer.arinc429.testing.Rows.collectColumn;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The handling of corrupt data in each {@code mode}. */
class ParseModeIT {
  @TempDir Path directory;
  @TempDir Path badRecordsPath;

  @ParameterizedTest
  @EnumSource
  void failFastReportsPathOffsetAndAlternativeModes(Corruption corruption) throws IOException {
    Corruption.Sample sample = corruption.write(getRecordingPath());

    assertThatThrownBy(() -> read(sample.file()).collectAsList())
        .hasStackTraceContaining(sample.file().toString())
        .hasStackTraceContaining(" " + sample.corruptRange().offset())
        .hasStackTraceContaining("badRecordsPath")
        .hasStackTraceContaining("DROPMALFORMED")
        .hasStackTraceContaining("PERMISSIVE");
  }

  @ParameterizedTest
  @EnumSource
  void dropMalformedReturnsAllIntactRows(Corruption corruption) throws IOException {
    Corruption.Sample sample = corruption.write(getRecordingPath());

    assertThat(collectColumn(read(sample.file(), "mode=dropMalformed"), "data"))
        .isEqualTo(sample.intactData());
  }

  @ParameterizedTest
  @EnumSource
  void permissiveReplacesCorruptRangeWithOneNullRow(Corruption corruption) throws IOException {
    Corruption.Sample sample = corruption.write(getRecordingPath());

    List<Row> rows = read(sample.file(), "mode=PERMISSIVE").collectAsList();

    int index =
        corruption.truncatesFile() ? sample.intactData().size() : sample.intactData().size() / 2;
    assertThat(rows.stream().filter(row -> row.getAs("_corrupt_record") != null))
        .containsExactly(rows.get(index));
    Row corrupt = rows.get(index);
    assertThat(corrupt.schema().fieldNames())
        .filteredOn(name -> corrupt.getAs(name) != null)
        .containsExactly("_corrupt_record");
    assertThat(rows.stream().map(row -> row.getAs("data")).filter(data -> data != null))
        .isEqualTo(sample.intactData());
  }

  @ParameterizedTest
  @EnumSource
  void corruptRecordColumnCanBeRenamedFilteredAndCounted(ReadApi api) throws IOException {
    Corruption.Sample sample = Corruption.BIT_FLIP_IN_WORD.write(getRecordingPath());

    Dataset<Row> rows =
        api.read(directory, "mode=PERMISSIVE", "columnNameOfCorruptRecord=raw_bytes");

    assertThat(rows.columns()).endsWith("file_offset", "raw_bytes");
    assertThat(rows.count()).isEqualTo(sample.intactData().size() + 1);
    assertThat(rows.where("raw_bytes is not null").count()).isEqualTo(1);
    assertThat(rows.where("label is null").count()).isEqualTo(1);
  }

  @Test
  void corruptionIsDetectedEvenIfFilterMatchesNothing() throws IOException {
    Path file = Corruption.BIT_FLIP_IN_WORD.write(getRecordingPath()).file();

    assertThatThrownBy(() -> read(file).where("channel = 99").collectAsList())
        .hasStackTraceContaining("checksum");
  }

  @ParameterizedTest
  @EnumSource
  void emptyFileHasNoRows(ReadApi api) throws IOException {
    Files.createFile(getRecordingPath());

    assertThat(api.read(directory).collectAsList()).isEmpty();
  }

  @Test
  void fileOfOtherFormatIsOneBadFileAcrossSplits() throws IOException {
    Files.writeString(getRecordingPath(), "This text is not a valid recording.\n".repeat(100));
    Recording.write(directory.resolve("good.c10"), sequentialWords(0, 2));

    assertThatThrownBy(() -> read(directory).collectAsList())
        .hasStackTraceContaining(getRecordingPath().toString())
        .hasStackTraceContaining("Chapter 10")
        .hasStackTraceContaining("badRecordsPath");
    assertThat(read(directory, "mode=DROPMALFORMED").collectAsList()).hasSize(2);
    assertThat(ReadApi.V2.read(1024, directory, "mode=PERMISSIVE").collectAsList()).hasSize(3);
    assertThat(ReadApi.V2.read(1024, directory, "badRecordsPath=" + badRecordsPath).collectAsList())
        .hasSize(2);
    assertThat(JsonLines.readBadRecords(badRecordsPath)).isEmpty();
    assertThat(JsonLines.readBadFiles(badRecordsPath))
        .singleElement()
        .satisfies(entry -> {
          assertThat(entry.get("path").asText()).endsWith(getRecordingPath().toString());
          assertThat(entry.get("reason").asText()).contains("Chapter 10");
        });
  }

  private Path getRecordingPath() {
    return directory.resolve("flight.c10");
  }
}
