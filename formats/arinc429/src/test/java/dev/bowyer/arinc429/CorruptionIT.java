package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Packets.sequentialWords;
import static dev.bowyer.arinc429.testing.Rows.collectColumn;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.arinc429.testing.Corruption;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Detection of corrupt Chapter 10 data, and resynchronization after it. */
class CorruptionIT {
  @TempDir Path directory;
  @TempDir Path badRecordsPath;

  @ParameterizedTest
  @EnumSource
  void reportsCorruptRangeAndReturnsAllIntactWords(Corruption corruption) throws IOException {
    Corruption.Sample sample = corruption.write(getRecordingPath());

    assertThat(collectColumn(read(sample.file(), "badRecordsPath=" + badRecordsPath), "data"))
        .isEqualTo(sample.intactData());
    assertThat(JsonLines.readBadRanges(badRecordsPath)).containsExactly(sample.corruptRange());
  }

  @Test
  void singlePacketBetweenCorruptRangesIsRead() throws IOException {
    List<ByteRange> corruptRanges;
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      recording.add(sequentialWords(0, 1));
      ByteRange firstRange = recording.add(Corruption.randomBytes(1500));
      recording.add(sequentialWords(1, 1));
      corruptRanges = List.of(firstRange, recording.add(Corruption.randomBytes(1503)));
      recording.add(sequentialWords(2, 1));
    }

    assertThat(
            collectColumn(
                ReadApi.V2.read(1024, getRecordingPath(), "badRecordsPath=" + badRecordsPath),
                "data"))
        .containsExactly(0, 1, 2);
    assertThat(JsonLines.readBadRanges(badRecordsPath)).isEqualTo(corruptRanges);
  }

  @Test
  void partialFirstPacketIsOneBadRecord() throws IOException {
    byte[] packet = sequentialWords(500, 30).bytes();
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      recording.add(Arrays.copyOfRange(packet, 100, packet.length));
      recording.add(sequentialWords(0, 2));
    }

    assertThat(collectColumn(read(getRecordingPath(), "badRecordsPath=" + badRecordsPath), "data"))
        .containsExactly(0, 1);
    assertThat(JsonLines.readBadRanges(badRecordsPath))
        .containsExactly(new ByteRange(0, packet.length - 100));
  }

  @Test
  void truncatedLastPacketOfOtherTypeIsRecordedWithoutFailure() throws IOException {
    ByteRange truncatedRange;
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      recording.add(sequentialWords(0, 2));
      truncatedRange = recording.add(Arrays.copyOf(Packets.video(9000).bytes(), 4001));
    }

    assertThat(collectColumn(read(getRecordingPath()), "data")).containsExactly(0, 1);
    assertThat(read(getRecordingPath(), "mode=PERMISSIVE").collectAsList()).hasSize(2);
    assertThat(
            ReadApi.V2
                .read(1024, getRecordingPath(), "badRecordsPath=" + badRecordsPath)
                .collectAsList())
        .hasSize(2);
    assertThat(JsonLines.readBadRanges(badRecordsPath)).containsExactly(truncatedRange);
  }

  @Test
  void truncatedLastTimePacketDoesNotFailQuery() throws IOException {
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      recording.add(sequentialWords(0, 2));
      recording.add(Arrays.copyOf(Packets.timeWithDate(0, "2011-12-09T12:00:00Z").bytes(), 30));
    }

    assertThat(collectColumn(read(getRecordingPath()), "data")).containsExactly(0, 1);
  }

  @Test
  void truncatedVideoPacketDoesNotHideLaterPackets() throws IOException {
    ByteRange truncatedRange;
    try (Recording recording = new Recording(Files.newOutputStream(getRecordingPath()))) {
      truncatedRange = recording.add(Arrays.copyOf(Packets.video(60_000).bytes(), 1500));
      for (int packet = 0; packet < 50; packet++) {
        recording.add(sequentialWords(10 * packet, 10));
      }
    }

    assertThat(
            ReadApi.V2
                .read(1024, getRecordingPath(), "badRecordsPath=" + badRecordsPath)
                .collectAsList())
        .hasSize(500);
    assertThat(JsonLines.readBadRanges(badRecordsPath)).containsExactly(truncatedRange);
  }

  private Path getRecordingPath() {
    return directory.resolve("flight.c10");
  }
}
