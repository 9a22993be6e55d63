package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Packets.CHANNEL;
import static dev.bowyer.arinc429.testing.Packets.sequentialWords;
import static dev.bowyer.arinc429.testing.Rows.assertRows;
import static dev.bowyer.arinc429.testing.Rows.collectColumn;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.arinc429.testing.GeneratedFlight;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.synthetic.Bus;
import dev.bowyer.synthetic.BusWord;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Packet.Checksum;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.SyntheticFlight;
import dev.bowyer.synthetic.Tmats;
import dev.bowyer.synthetic.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The columns of the words table for Chapter 10 recordings. */
class WordsIT {
  private static final int WORD = Words.of("203", 0, 1, 3);

  @TempDir Path directory;

  @Test
  void hasDocumentedSchema() throws IOException {
    assertThat(readPackets(sequentialWords(0, 1)).schema().simpleString())
        .isEqualTo(
            "struct<timestamp:timestamp,time_of_year:interval day to second,channel:int,bus:int,"
                + "bus_name:string,label:string,sdi:tinyint,ssm:tinyint,data:int,word:bigint,"
                + "parity_ok:boolean,format_error:boolean,high_speed:boolean,rtc:bigint,"
                + "file_offset:bigint>");
  }

  @ParameterizedTest
  @EnumSource
  void allColumnsMatchGeneratedFlight(DateForm form) throws IOException {
    GeneratedFlight flight = writeFlight(new SyntheticFlight().words(20_000).dateForm(form));

    assertRows(read(flight.file(), "year=" + SyntheticFlight.YEAR), flight.rows());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void readsSingleWordPacketsAndPacketsLargerThanBatch(int words) throws IOException {
    GeneratedFlight flight =
        writeFlight(new SyntheticFlight().words(20_000).labels(1).wordsPerPacket(words));

    assertRows(read(flight.file(), "batchSize=64"), flight.rows());
  }

  @Test
  void projectionDoesNotChangeColumnValues() throws IOException {
    Dataset<Row> words = read(writeFlight(new SyntheticFlight().words(300)).file());
    List<Row> allColumns = words.collectAsList();

    assertThat(words.count()).isEqualTo(300);
    for (String name : words.columns()) {
      assertThat(words.select(name).collectAsList().stream().map(row -> row.get(0)))
          .as(name)
          .isEqualTo(allColumns.stream().map(row -> row.getAs(name)).toList());
    }
  }

  @Test
  void labelsAreOctalAndFieldsAreUnsigned() throws IOException {
    List<String> labels = IntStream.range(0, 256).mapToObj("%03o"::formatted).toList();
    List<BusWord> entries =
        labels.stream().map(l -> new BusWord(255, 1, Words.of(l, 3, 0x7FFFF, 2))).toList();

    Dataset<Row> words = readPackets(Packet.arinc429(65_535, 0, entries));

    assertThat(collectColumn(words, "label")).isEqualTo(labels);
    assertThat(collectColumn(words, "channel")).containsOnly(65_535);
    assertThat(collectColumn(words, "bus")).containsOnly(255);
    assertThat(collectColumn(words, "sdi")).containsOnly((byte) 3);
    assertThat(collectColumn(words, "ssm")).containsOnly((byte) 2);
    assertThat(collectColumn(words, "data")).containsOnly(0x7FFFF);
    assertThat(collectColumn(words, "word"))
        .isEqualTo(entries.stream().map(entry -> Integer.toUnsignedLong(entry.word())).toList());
  }

  @Test
  void wordWithParityErrorOrRecorderFlagIsReturned() throws IOException {
    Dataset<Row> words =
        readPackets(
            Packet.arinc429(
                    CHANNEL,
                    0,
                    new BusWord(0, 0, WORD, BusWord.HIGH_SPEED),
                    new BusWord(0, 0, Words.withWrongParity(WORD)),
                    new BusWord(0, 0, WORD, BusWord.PARITY_ERROR),
                    new BusWord(0, 0, WORD, BusWord.FORMAT_ERROR))
                .flags(Packet.OVERFLOW | Packet.RTC_SYNC_ERROR));

    assertThat(collectColumn(words, "high_speed")).containsExactly(true, false, false, false);
    assertThat(collectColumn(words, "parity_ok")).containsExactly(true, false, false, true);
    assertThat(collectColumn(words, "format_error")).containsExactly(false, false, false, true);
  }

  @Test
  void rtcIsInclusivePrefixSumOfGaps() throws IOException {
    Dataset<Row> words =
        readPackets(
            Packet.arinc429(
                CHANNEL, 1000, new BusWord(0, 5, WORD), new BusWord(1, BusWord.MAX_GAP, WORD)));

    assertThat(collectColumn(words, "rtc")).containsExactly(1005L, 1005L + BusWord.MAX_GAP);
  }

  @Test
  void readsEmptyPacket() throws IOException {
    assertThat(collectColumn(readPackets(sequentialWords(0, 0), sequentialWords(5, 1)), "data"))
        .containsExactly(5);
  }

  @ParameterizedTest
  @EnumSource
  void readsEveryChecksumWidth(Checksum width) throws IOException {
    Dataset<Row> words =
        readPackets(
            Packets.timeWithoutYear(0, "2011-12-09T16:47:12Z").checksum(width),
            sequentialWords(0, 3).checksum(width));

    assertThat(collectColumn(words, "data")).containsExactly(0, 1, 2);
    assertThat(collectColumn(words, "time_of_year")).doesNotContainNull();
  }

  @Test
  void checksumsOfOtherPacketTypesAreNotVerified() throws IOException {
    Path file = directory.resolve("flight.c10");
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      recording.add(sequentialWords(0, 1));
      recording.addCorrupt(Packets.video(100), 50);
      recording.add(sequentialWords(1, 1));
    }

    assertThat(collectColumn(read(file), "data")).containsExactly(0, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void tmatsSubChannelsCanStartAtZeroOrOne(int firstSubChannel) throws IOException {
    List<Bus> buses =
        List.of(
            new Bus(7, 0, "LEFT", true),
            new Bus(7, 1, "RIGHT", true),
            new Bus(30, 0, "LEFT", true));

    Dataset<Row> words =
        readPackets(
            Packet.tmats(Tmats.createForBuses(buses, firstSubChannel)),
            createPacketForBuses(7, 1, 0, 2),
            createPacketForBuses(30, 0),
            createPacketForBuses(2, 0));

    assertThat(collectColumn(words, "bus_name"))
        .containsExactly("RIGHT", "LEFT", null, "LEFT", null);
  }

  @Test
  void tmatsCanExceedMaximumPacketLength() throws IOException {
    String text =
        "G\\COM:padding;\r\n".repeat(40_000)
            + Tmats.createForBuses(List.of(new Bus(7, 0, "LAST", true)), 1);
    Path file =
        Recording.write(
            directory.resolve("flight.c10"), Packet.tmats(text), createPacketForBuses(7, 0));

    assertThat(collectColumn(ReadApi.V2.read(100_000, file), "bus_name")).containsExactly("LAST");
  }

  @Test
  void busNameIsNullWithoutTmats() throws IOException {
    assertThat(collectColumn(readPackets(sequentialWords(0, 1)), "bus_name")).containsOnlyNulls();
  }

  @Test
  void detectsChapter10ByHeaderWithAnyFileName() throws IOException {
    Path file = Recording.write(directory.resolve("flight.dat"), sequentialWords(0, 2));

    assertThat(collectColumn(read(file), "data")).containsExactly(0, 1);
  }

  private static Packet createPacketForBuses(int channel, int... buses) {
    return Packet.arinc429(
        channel, 0, Arrays.stream(buses).mapToObj(bus -> new BusWord(bus, 1, WORD)).toList());
  }

  private GeneratedFlight writeFlight(SyntheticFlight flight) throws IOException {
    return GeneratedFlight.write(directory.resolve("flight.c10"), flight);
  }

  private Dataset<Row> readPackets(Packet... packets) throws IOException {
    return read(Recording.write(directory.resolve("flight.c10"), packets));
  }
}
