package dev.bowyer.arinc429.report;

import static dev.bowyer.synthetic.Packet.TICKS_PER_SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.synthetic.BusWord;
import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

/** Tests the page for several sources, flights, channels and clock settings. */
class ReportTimelineIT extends ReportTestBase {
  private static final Instant START = Instant.parse("2026-03-03T10:00:00Z");

  /** Writes 30 s of packets at 10 Hz, and a time packet for each second. */
  private Path writeFlight(
      String name, IntFunction<Instant> getTime, IntFunction<List<BusWord>> getWords)
      throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      for (int step = 0; step < 300; step++) {
        long rtc = step * TICKS_PER_SECOND / 10;
        if (step % 10 == 0) {
          recording.add(Packet.time(rtc, getTime.apply(step / 10), DateForm.DATED));
        }
        recording.add(Packet.arinc429(10, rtc, getWords.apply(step)));
      }
    }
    return file;
  }

  private String writeIcd(String rows) throws IOException {
    String header = "name,label,encoding,msb,lsb,resolution\n";
    return "icd=" + Files.writeString(directory.resolve("icd.csv"), header + rows);
  }

  private static BusWord createWord(String label, int sdi, int data, int ssm) {
    return new BusWord(0, 0, Words.of(label, sdi, data, ssm));
  }

  /** Returns label 203, which is absent for the 5 s after {@code lastStep}, and label 204. */
  private static List<BusWord> createWordsWithDropout(int step, int lastStep) {
    boolean isAbsent = step > lastStep && step < lastStep + 50;
    return Stream.of("203", "204")
        .skip(isAbsent ? 1 : 0)
        .map(label -> createWord(label, 0, step, 3))
        .toList();
  }

  @Test
  void eachSdiIsPlottedAndCheckedUnlessItsBitsAreData() throws IOException {
    Path file =
        writeFlight(
            "a.c10",
            START::plusSeconds,
            step -> {
              List<BusWord> words = new ArrayList<>();
              words.add(createWord("346", 1, 95, 3));
              if (step <= 100 || step >= 200) {
                words.add(createWord("346", 2, 20, 3));
              }
              if (step == 7) {
                words.add(new BusWord(0, 0, Words.withWrongParity(Words.of("346", 3, 95, 3))));
              }
              words.add(createWord("310", step / 40 % 4, 0, 3));
              words.add(new BusWord(1, 0, Words.of("310", 0, 0, 3)));
              return words;
            });
    String dropout = "2026-03-03 10:00:10.000|10 s|a.c10|ch 10 bus 0|346 (SDI 2)";

    Document page = generatePage(file, "-o", writeIcd("n1,346,bnr,29,11,1\nx,310,bnr,29,9,1\n"));

    assertThat(page.select("figcaption").eachText())
        .containsExactly("n1 95", "n1 20", "x 0 to 3", "x 0");
    assertThat(page.select("figure > p").eachText())
        .startsWith(
            "346 SDI 1 · ch 10 bus 0 · 301 words · 1 parity error",
            "346 SDI 2 · ch 10 bus 0 · 201 words");
    assertThat(getTableRows(page, "#drop-outs")).containsExactly(dropout);
    assertThat(page.select("#tiles a").eachText()).contains("2 Labels");
    assertThat(getTableRows(generatePage(file, "--overwrite"), "#drop-outs"))
        .as("without an ICD")
        .containsExactly(dropout);
  }

  @Test
  void flightsOnDifferentDaysShareTheAxisAndDropoutsNameTheirFiles() throws IOException {
    Instant laterStart = START.plus(Duration.ofDays(17));
    writeFlight("in/sortie=1/a.c10", START::plusSeconds, step -> createWordsWithDropout(step, 50));
    writeFlight(
        "in/sortie=2/a.c10", laterStart::plusSeconds, step -> createWordsWithDropout(step, 80));

    Document page =
        generatePage(directory.resolve("in"), "-o", writeIcd("altitude,203,bnr,29,11,1\n"));

    assertThat(getTableRows(page, "#drop-outs"))
        .containsExactly(
            "2026-03-03 10:00:05.000|5 s|sortie=1/a.c10|ch 10 bus 0|203",
            "2026-03-20 10:00:08.000|5 s|sortie=2/a.c10|ch 10 bus 0|203");
    assertThat(getAxisSeconds(page)).isBetween(59.8, 62.0);
    LongSummaryStatistics distances =
        Stream.of(page.expectFirst("figure").attr("data-points").split(","))
            .skip(1)
            .mapToLong(point -> Long.parseLong(point.substring(0, point.indexOf(' '))))
            .summaryStatistics();
    assertThat(distances.getCount() + 1).isEqualTo(2 * 251);
    assertThat(distances.getSum() / 1e6).isEqualTo(getAxisSeconds(page));
  }

  @Test
  void clockStepsAreListedAndAreNotDropouts() throws IOException {
    Path file =
        writeFlight(
            "a.c10",
            second ->
                START.plusSeconds(second + (second < 2 ? -200 * 86_400 : second < 20 ? 0 : -8)),
            step -> createWordsWithDropout(step, 220));

    Document page = generatePage(file);

    assertThat(page.select("#tiles a").eachText()).contains("2 Clock steps", "29.9 s Recorded");
    assertThat(getTableRows(page, "#clock-steps"))
        .extracting(row -> row.substring(0, row.lastIndexOf('|')))
        .containsExactly(
            "2026-03-03 10:00:02.000|+200 d 0 h|a.c10", "2026-03-03 10:00:12.000|-8 s|a.c10");
    assertThat(getTableRows(page, "#drop-outs"))
        .containsExactly("2026-03-03 10:00:14.000|5 s|a.c10|ch 10 bus 0|203");
    assertThat(getAxisSeconds(page)).isLessThan(30);
    assertThat(getTableRows(page, "#buses")).containsExactly("ch 10 bus 0|2|551|18.4||");
  }

  @Test
  void textAndDatesAreListedAsText() throws IOException {
    int date = 0x09 << 13 | 0x12 << 8 | 0x11;
    Path file =
        writeFlight(
            "a.c10",
            START::plusSeconds,
            step ->
                List.of(
                    createWord("233", 0, step < 100 ? '<' | 'b' << 7 : 'A' | 1 << 7, 0),
                    createWord("234", 0, '0' + step % 60, 0),
                    createWord("260", 0, date, 0)));

    Document page =
        generatePage(
            file,
            "-o",
            writeIcd("flight,233,iso5,24,11,\nnote,234,iso5,17,11,\ndate,260,bcd_date,,,\n"));

    assertThat(page.select("figcaption").eachText())
        .containsExactly("flight 2 values", "note first 50 of 60 values", "date 2011-12-09");
    assertThat(getTableRows(page, "figure:first-child"))
        .containsExactly("<b|2026-03-03 10:00:00.000|100", "A\\x01|2026-03-03 10:00:10.000|200");
  }

  @Test
  void channelsAndMissingPacketsAreListedBesideOtherContainers() throws IOException {
    Path input = Files.createDirectory(directory.resolve("in"));
    Files.write(input.resolve("b.arinc429"), new byte[] {(byte) 0xC1, (byte) 0xE0, 0x3D, 0x60});
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    List<ByteRange> packetRanges = new ArrayList<>();
    try (Recording recording = new Recording(content)) {
      recording.add(Packet.tmats("R-1\\TK1-1:20;R-1\\DSI-1:" + MARKUP + ";"));
      recording.add(Packet.time(0, START, DateForm.DATED));
      recording.add(Packet.of(Packet.VIDEO, 20, TICKS_PER_SECOND, new byte[8]));
      for (int second = 0; second < 5; second++) {
        packetRanges.add(
            recording.add(
                Packet.arinc429(10, second * TICKS_PER_SECOND, createWord("203", 0, 0, 3))));
      }
    }
    byte[] bytes = content.toByteArray();
    try (OutputStream out = Files.newOutputStream(input.resolve("a.c10"))) {
      int removedEnd = (int) packetRanges.get(2).end();
      out.write(bytes, 0, (int) packetRanges.get(2).offset());
      out.write(bytes, removedEnd, bytes.length - removedEnd);
    }

    Document page = generatePage(input);

    assertThat(page.select("img")).isEmpty();
    assertThat(page.select("#tiles a").eachText()).contains("4 Channels", "1 Missing packets");
    assertThat(page.select("#buses p").text()).endsWith("not decoded: Video (1 channel).");
    assertThat(getTableRows(page, "#missing-packets"))
        .containsExactly("a.c10|10||ARINC 429 (0x38)|1");
    assertThat(getTableRows(page, "#channels"))
        .endsWith(
            "10||ARINC 429 (0x38)|4|160|1|2026-03-03 10:00:00.000|2026-03-03 10:00:04.000",
            "20|" + MARKUP + "|Video (0x40)|1|36||2026-03-03 10:00:01.000|2026-03-03 10:00:01.000");
  }

  private static double getAxisSeconds(Document page) {
    return (Long.parseLong(page.body().attr("data-to"))
            - Long.parseLong(page.body().attr("data-from")))
        / 1e6;
  }
}
