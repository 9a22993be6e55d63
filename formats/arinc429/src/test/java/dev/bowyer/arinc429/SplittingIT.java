package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Packets.sequentialWords;
import static dev.bowyer.arinc429.testing.Rows.assertRows;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.GeneratedFlight;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.Rows;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows and bad-record entries are independent of the split size and the read API. */
class SplittingIT {
  private static final long LARGE_SPLIT_BYTES = 1 << 20;
  private static final List<ReadConfig> READ_CONFIGS =
      List.of(
          new ReadConfig(ReadApi.V2, 1024),
          new ReadConfig(ReadApi.V2, 1531),
          new ReadConfig(ReadApi.V2, 4099),
          new ReadConfig(ReadApi.V2, 16_384),
          new ReadConfig(ReadApi.V1, 1024),
          new ReadConfig(ReadApi.V1, LARGE_SPLIT_BYTES),
          new ReadConfig(ReadApi.STREAM, 3001));

  @TempDir Path directory;
  @TempDir Path badRecordsPath;

  private record ReadConfig(ReadApi api, long splitBytes) {}

  @Test
  void splitsValidFlight() throws IOException {
    GeneratedFlight flight =
        GeneratedFlight.write(getRecordingPath(), createFlight().otherPacketFraction(0.3));

    assertAllConfigsReturn(flight.rows(), List.of());
  }

  @Test
  void splitsFlightWithCorruptPackets() throws IOException {
    GeneratedFlight flight =
        GeneratedFlight.write(getRecordingPath(), createFlight().corruptFraction(0.2));

    assertThat(flight.corruptRanges()).hasSizeGreaterThan(5);
    assertAllConfigsReturn(flight.rows(), flight.corruptRanges());
  }

  @Test
  void splitsFileWithEveryTypeOfCorruption() throws IOException {
    List<ByteRange> corruptRanges = new ArrayList<>();
    int wordCount = 0;
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      for (Corruption corruption : Corruption.values()) {
        for (int packet = 0; packet < 3; packet++, wordCount += 20) {
          // A split starts at a time packet.
          recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
          recording.add(sequentialWords(wordCount, 20));
        }
        corruptRanges.add(corruption.appendTo(recording));
      }
    }

    assertAllConfigsReturn(readSequentialWords(wordCount), corruptRanges);
  }

  @Test
  void splitsFileWithNestedPackets() throws IOException {
    int wordCount = 0;
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
      for (int i = 0; i < 4; i++, wordCount += 20) {
        recording.add(createEthernetWithNestedPackets(10 + 7 * i));
        recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
        recording.add(sequentialWords(wordCount, 20));
      }
      recording.add(createEthernetWithNestedPackets(20));
    }

    List<Row> rows = readSequentialWords(wordCount);
    assertThat(rows)
        .allMatch(
            row -> row.<Instant>getAs("timestamp").toString().startsWith("2011-12-09T12:00:00"));
    assertAllConfigsReturn(rows, List.of());
  }

  /** The file must be large: in a small one, a split scans from the start without searching. */
  @Test
  void splitsLargeFileWithNestedPacketsCorruptionAndTruncation() throws IOException {
    List<ByteRange> corruptRanges = new ArrayList<>();
    int wordCount = 0;
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
      for (Corruption corruption : Corruption.values()) {
        recording.add(sequentialWords(wordCount, 20));
        recording.add(createEthernetWithNestedPackets(1600));
        recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
        recording.add(sequentialWords(wordCount + 20, 20));
        wordCount += 40;
        corruptRanges.add(corruption.appendTo(recording));
      }
      recording.add(sequentialWords(wordCount, 20));
      corruptRanges.add(
          recording.add(Arrays.copyOf(createEthernetWithNestedPackets(1600).bytes(), 400_000)));
    }

    assertConfigsReturn(
        List.of(new ReadConfig(ReadApi.V2, 170_001), new ReadConfig(ReadApi.V1, 1 << 19)),
        readSequentialWords(wordCount + 20),
        corruptRanges);
  }

  private void assertAllConfigsReturn(List<Row> rows, List<ByteRange> corruptRanges)
      throws IOException {
    assertConfigsReturn(READ_CONFIGS, rows, corruptRanges);
  }

  private void assertConfigsReturn(
      List<ReadConfig> configs, List<Row> rows, List<ByteRange> corruptRanges) throws IOException {
    Path unsplitOutput = badRecordsPath.resolve("whole");
    assertRows(
        TestSpark.read(directory, "splitFiles=false", "badRecordsPath=" + unsplitOutput), rows);
    assertThat(JsonLines.readBadRanges(unsplitOutput)).isEqualTo(corruptRanges);
    List<JsonNode> entries = JsonLines.readAll(unsplitOutput);

    for (ReadConfig config : configs) {
      Path splitOutput = badRecordsPath.resolve(config.api() + "-" + config.splitBytes());
      assertRows(
          config.api().read(config.splitBytes(), directory, "badRecordsPath=" + splitOutput), rows);
      assertThat(JsonLines.readAll(splitOutput)).as("%s", config).isEqualTo(entries);
    }
  }

  /** Returns the rows of the unsplit file, and asserts that {@code data} increments from 0. */
  private List<Row> readSequentialWords(int wordCount) {
    Dataset<Row> rows =
        TestSpark.read(getRecordingPath(), "splitFiles=false", "mode=DROPMALFORMED");
    assertThat(Rows.collectColumn(rows, "data"))
        .isEqualTo(IntStream.range(0, wordCount).boxed().toList());
    return Rows.collectInFileOrder(rows);
  }

  private static Packet createEthernetWithNestedPackets(int packetCount) throws IOException {
    ByteArrayOutputStream payload = new ByteArrayOutputStream();
    try (Recording inner = new Recording(payload)) {
      inner.add(new byte[4]);
      for (int i = 0; i < packetCount; i++) {
        inner.add(sequentialWords(400_000, 30));
        inner.add(Packets.timeWithDate(0, "1999-01-01T00:00:00Z"));
      }
    }
    return Packet.of(Packet.ETHERNET, 30, 0, payload.toByteArray());
  }

  private static SyntheticFlight createFlight() {
    return new SyntheticFlight().seed(3).words(3000).wordsPerPacket(50);
  }

  private Path getRecordingPath() {
    return directory.resolve("flight.c10");
  }
}
