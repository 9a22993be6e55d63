package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.Packets.TICKS_PER_SECOND;
import static dev.bowyer.arinc429.testing.Packets.singleWord;
import static dev.bowyer.arinc429.testing.Packets.timeWithDate;
import static dev.bowyer.arinc429.testing.Packets.timeWithoutYear;
import static dev.bowyer.arinc429.testing.Rows.collectColumn;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Packet.Checksum;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The time columns of Chapter 10 words. */
class TimeIT {
  private static final String NOON = "2011-12-09T12:00:00Z";
  private static final long RTC_MODULUS = 1L << 48;

  @TempDir Path directory;

  @Test
  void timePacketWithDateRequiresNoYearOption() throws IOException {
    Path file = writeRecording(timeWithDate(100, "2011-12-09T16:47:12.34Z"), singleWord(100 + 19));

    assertTimes(read(file), "2011-12-09T16:47:12.340001Z");
    assertThat(collectColumn(read(file), "time_of_year"))
        .containsExactly(Duration.parse("P342DT16H47M12.340001S"));
  }

  @Test
  void timestampIsNullWithoutYear() throws IOException {
    Dataset<Row> words = read(writeRecording(timeWithoutYear(0, NOON), singleWord(0)));

    assertThat(collectColumn(words, "timestamp")).containsOnlyNulls();
    assertThat(collectColumn(words, "time_of_year")).containsExactly(Duration.parse("P342DT12H"));
  }

  @Test
  void yearOptionCompletesDayOfYear() throws IOException {
    Path file = writeRecording(timeWithoutYear(0, "2011-03-01T00:00:00Z"), singleWord(0));

    assertTimes(read(file, "year=2011"), "2011-03-01T00:00:00Z");
  }

  @Test
  void yearFromPathIsResolvedPerFile() throws IOException {
    for (int year : new int[] {2011, 2012}) {
      Path file = directory.resolve("flight_" + year + ".c10");
      Recording.write(file, timeWithoutYear(0, year + "-12-09T12:00:00Z"), singleWord(0));
    }

    assertThat(collectColumn(read(directory, "yearFromPath=flight_(\\d{4})"), "timestamp"))
        .containsExactlyInAnyOrder(Instant.parse(NOON), Instant.parse("2012-12-09T12:00:00Z"));
  }

  @Test
  void dateInFileOverridesYearOptions() throws IOException {
    Path file =
        Recording.write(directory.resolve("flight_1999.c10"), timeWithDate(0, NOON), singleWord(0));

    assertTimes(read(file, "year=1999"), NOON);
    assertTimes(read(file, "yearFromPath=flight_(\\d{4})"), NOON);
  }

  @Test
  void yearRollsOverAtAnySplitSize() throws IOException {
    Path file =
        writeRecording(
            timeWithoutYear(0, "2011-12-31T23:59:59Z"),
            singleWord(TICKS_PER_SECOND / 2),
            singleWord(TICKS_PER_SECOND * 3 / 2),
            Packets.video(3000),
            timeWithoutYear(2 * TICKS_PER_SECOND, "2012-01-01T00:00:01Z"),
            singleWord(TICKS_PER_SECOND / 4),
            Packets.video(3000),
            singleWord(3 * TICKS_PER_SECOND));

    for (long splitBytes : new long[] {1024, 1 << 20}) {
      Dataset<Row> words = ReadApi.V2.read(splitBytes, file, "year=2011");
      assertTimes(
          words,
          "2011-12-31T23:59:59.5Z",
          "2012-01-01T00:00:00.5Z",
          "2011-12-31T23:59:59.25Z",
          "2012-01-01T00:00:02Z");
      assertThat(collectColumn(words, "time_of_year"))
          .containsExactly(
              Duration.parse("P364DT23H59M59.5S"),
              Duration.parse("PT0.5S"),
              Duration.parse("P364DT23H59M59.25S"),
              Duration.parse("PT2S"));
    }
  }

  @Test
  void day366IsLastDayOfLeapYear() throws IOException {
    Path file = writeRecording(timeWithoutYear(0, "2012-12-31T12:00:00Z"), singleWord(0));

    assertTimes(read(file, "year=2012"), "2012-12-31T12:00:00Z");
  }

  @Test
  void day366InNonLeapYearFails() throws IOException {
    Path file = writeRecording(timeWithoutYear(0, "2012-12-31T12:00:00Z"), singleWord(0));

    assertThatThrownBy(() -> read(file, "year=2011").collectAsList())
        .hasStackTraceContaining("366")
        .hasStackTraceContaining("2011")
        .hasStackTraceContaining("flight.c10");
  }

  @Test
  void readsNtpTime() throws IOException {
    Path file =
        writeRecording(
            Packet.ntpTime(0, Instant.parse("2021-05-06T07:08:09.123456Z")), singleWord(10));

    assertTimes(read(file), "2021-05-06T07:08:09.123457Z");
  }

  @Test
  void ptpTimeIsConvertedToUtc() throws IOException {
    Path file =
        writeRecording(
            Packet.ptpTime(0, Instant.parse("2021-05-06T07:08:09.1234569Z")), singleWord(1));

    assertTimes(read(file), "2021-05-06T07:07:32.123457Z");
    assertTimes(read(file, "timeScale=recorded"), "2021-05-06T07:08:09.123457Z");
  }

  @Test
  void laterSetupRecordReplacesTimeReferenceAndBusNames() throws IOException {
    String setup = "R-1\\TK1-1:" + Packets.CHANNEL + ";R-1\\ASN-1-1:1;R-1\\ANM-1-1:%s;";
    Path file =
        writeRecording(
            Packet.tmats(setup.formatted("ADC")),
            timeWithDate(0, NOON),
            singleWord(TICKS_PER_SECOND),
            Packet.tmats(setup.formatted("IRS")),
            singleWord(0),
            Packets.video(3000),
            timeWithDate(TICKS_PER_SECOND, "2012-03-05T10:00:01Z"));

    Dataset<Row> splitWords = ReadApi.V2.read(1024, file);
    assertTimes(splitWords.drop("bus_name"), "2011-12-09T12:00:01Z", "2012-03-05T10:00:00Z");
    assertThatThrownBy(splitWords::collectAsList).hasStackTraceContaining("splitFiles=false");
    assertThat(collectColumn(read(file, "splitFiles=false", "batchSize=1"), "bus_name"))
        .containsExactly("ADC", "IRS");
  }

  @ParameterizedTest
  @EnumSource(names = {"BITS_8", "BITS_16"})
  void secondaryHeaderShiftsOffsetsButNotTimes(Checksum checksum) throws IOException {
    Instant secondaryTime = Instant.parse("2020-02-02T02:02:02.987654321Z");
    Packet timePacket = timeWithDate(0, NOON).secondaryHeader(secondaryTime, checksum);
    Packet packet = singleWord(TICKS_PER_SECOND).secondaryHeader(secondaryTime, checksum);

    Dataset<Row> words = read(writeRecording(timePacket, packet));

    assertTimes(words, "2011-12-09T12:00:01Z");
    assertThat(collectColumn(words, "file_offset"))
        .containsExactly((long) timePacket.bytes().length + packet.offsetOfWord(0));
  }

  @Test
  void timeIsContinuousAcrossRtcWraparound() throws IOException {
    Path file =
        writeRecording(
            timeWithDate(RTC_MODULUS - TICKS_PER_SECOND, NOON),
            singleWord(TICKS_PER_SECOND),
            timeWithDate(2 * TICKS_PER_SECOND, "2011-12-09T12:00:03Z"),
            singleWord(RTC_MODULUS - TICKS_PER_SECOND / 2));

    assertTimes(read(file), "2011-12-09T12:00:02Z", "2011-12-09T12:00:00.5Z");
  }

  @Test
  void wordUsesLatestValidTimePacketAtAnySplitSize() throws IOException {
    Path file =
        writeRecording(
            singleWord(9 * TICKS_PER_SECOND),
            Packets.video(3000),
            timeWithDate(10 * TICKS_PER_SECOND, NOON),
            singleWord(11 * TICKS_PER_SECOND),
            // The clock is advanced by one hour, and then loses its time source.
            timeWithDate(12 * TICKS_PER_SECOND, "2011-12-09T13:00:00Z"),
            Packet.invalidTime(
                13 * TICKS_PER_SECOND, Instant.parse("2000-01-01T00:00:00Z"), DateForm.DATED),
            Packets.video(9000),
            singleWord(14 * TICKS_PER_SECOND));

    for (long splitBytes : new long[] {1024, 1 << 20}) {
      assertTimes(
          ReadApi.V2.read(splitBytes, file),
          "2011-12-09T11:59:59Z",
          "2011-12-09T12:00:01Z",
          "2011-12-09T13:00:02Z");
    }
  }

  @Test
  void timeBeforeItsTimePacketIsRoundedDown() throws IOException {
    assertTimes(
        read(
            writeRecording(timeWithDate(TICKS_PER_SECOND, NOON), singleWord(TICKS_PER_SECOND - 1))),
        "2011-12-09T11:59:59.999999Z");
  }

  @Test
  void onlyRtcIsSetWithoutTimePacket() throws IOException {
    Dataset<Row> words = read(writeRecording(singleWord(42)), "year=2011");

    assertThat(collectColumn(words, "timestamp")).containsOnlyNulls();
    assertThat(collectColumn(words, "time_of_year")).containsOnlyNulls();
    assertThat(collectColumn(words, "rtc")).containsExactly(42L);
  }

  @Test
  void sessionTimeZoneDoesNotAffectTimestamps() throws IOException {
    Path file = writeRecording(timeWithoutYear(0, NOON), singleWord(0));

    assertTimes(
        read(TestSpark.getSession("spark.sql.session.timeZone=Asia/Tokyo"), file, "year=2011"),
        NOON);
  }

  private static void assertTimes(Dataset<Row> words, String... times) {
    assertThat(collectColumn(words, "timestamp"))
        .isEqualTo(Arrays.stream(times).map(Instant::parse).toList());
  }

  private Path writeRecording(Packet... packets) throws IOException {
    return Recording.write(directory.resolve("flight.c10"), packets);
  }
}
