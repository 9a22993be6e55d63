package dev.bowyer.arinc429.report;

import static dev.bowyer.synthetic.Packet.TICKS_PER_SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bowyer.cli.core.MetricsListener;
import dev.bowyer.synthetic.Bus;
import dev.bowyer.synthetic.BusWord;
import dev.bowyer.synthetic.ByteRange;
import dev.bowyer.synthetic.Container;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.SyntheticFlight;
import dev.bowyer.synthetic.Tmats;
import dev.bowyer.synthetic.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

/** Tests the content of the page. {@code ci/cli} tests its script in a browser. */
class ReportIT extends ReportTestBase {
  private static final Path FLIGHT = Path.of("../../../examples/flight.c10");
  private static final Path ICD = Path.of("../../../examples/icd.csv");

  @Test
  void exampleFlightShowsInjectedFaults() throws IOException {
    assertThat(runBowyer(Stream.of("sql", "SELECT 1"))).as("starts Spark").isZero();
    Document page;
    try (MetricsListener metrics = new MetricsListener(SparkSession.active().sparkContext())) {
      page = generatePage(FLIGHT, "-o", "icd=" + ICD);
      assertThat(metrics.getCounters()).as("four scans").containsEntry("words", 4 * 108_000L);
    }

    assertThat(page.select("#tiles a").eachText())
        .contains(
            "108,000 Words", "64 Labels", "1 Drop-outs", "0 Missing packets", "0 Clock steps");
    assertThat(page.select("figcaption").eachText())
        .contains("date 2024-06-12", "landing_gear UP to DOWN", "utc s 14:30:00 to 14:58:00");
    assertThat(getTableRows(page, "#drop-outs")).singleElement().asString().endsWith("ADC-1|206");
    assertThat(getTableRows(page, "#undefined"))
        .containsExactly("ch 10 bus 0 · IRS-1|350", "ch 10 bus 1 · ADC-1|377");
    assertThat(getTableRows(page, "#unseen"))
        .containsExactly("localizer_deviation|173|ch 11 bus 1");
    assertThat(page.select("figure[data-role=latitude] b").text()).isEqualTo("latitude");
    assertThat(page.select("[src], link, a:not([href^=#])")).isEmpty();
  }

  /**
   * Writes four labels at up to 100 Hz for 150 s, and returns the span of the corrupt bytes at the
   * end. Each branch injects one fault.
   */
  private ByteRange writeFaultyRecording(Path file) throws IOException {
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      recording.add(Packet.tmats(Tmats.createForBuses(List.of(new Bus(5, 0, MARKUP, true)), 0)));
      recording.add(Packet.time(0, Instant.parse("2024-03-01T10:00:00Z"), DateForm.DATED));
      for (int step = 0; step <= 15_000; step++) {
        List<BusWord> words = new ArrayList<>();
        int wordWithSpike =
            Words.of("203", 1, step == 7001 ? 9000 : step == 7002 ? 1 : 100, step == 9 ? 1 : 3);
        words.add(
            new BusWord(0, 0, step == 11 ? Words.withWrongParity(wordWithSpike) : wordWithSpike));
        if (step <= 14_000) {
          words.add(new BusWord(0, 0, Words.of("204", 0, 0, 3)));
        }
        if (step % 200 < 25) {
          words.add(new BusWord(0, 0, Words.of("357", 0, 0, 0)));
        }
        if (step % 100 == 0) {
          words.add(new BusWord(0, 0, Words.of("203", 2, 7, 3)));
        }
        if (step <= 3010 || step >= 3060) {
          recording.add(Packet.arinc429(5, step * TICKS_PER_SECOND / 100, words));
        }
      }
      return recording.add(new byte[100]);
    }
  }

  @Test
  void faultsAreReportedExactlyAndMarkupIsEscaped() throws IOException {
    Path file = directory.resolve("a <b> & c.c10");
    ByteRange corruptSpan = writeFaultyRecording(file);
    Path empty = Files.createFile(directory.resolve("empty.c10"));
    Path icd =
        Files.writeString(
            directory.resolve("icd.csv"),
            """
            name,label,sdi,encoding,lsb,resolution,unit
            "%1$s",203,1,bnr,11,1,"%1$s"
            "%1$s",203,2,bnr,11,1,
            "%1$s",203,3,bnr,11,1,
            """
                .formatted(MARKUP.replace("\"", "\"\"")));

    Document page = generatePage(file, empty, "-o", "ICD=" + icd);

    String bus = "ch 5 bus 0 · " + MARKUP;
    assertThat(page.select("img")).isEmpty();
    assertThat(page.select("h1").text()).isEqualTo("a <b> & c.c10 and 1 more file");
    assertThat(page.select(".warning").text()).isEqualTo("Files without ARINC 429 words: 1");
    assertThat(getTableRows(page, "#drop-outs"))
        .containsExactly(
            "2024-03-01 10:00:30.100|500 ms|a <b> & c.c10|" + bus + "|203 (SDI 1) 204",
            "2024-03-01 10:02:20.000|10 s|a <b> & c.c10|" + bus + "|204");
    assertThat(getTableRows(page, "#corrupt-ranges"))
        .singleElement()
        .asString()
        .startsWith("a <b> & c.c10|%,d|100|".formatted(corruptSpan.offset()));
    assertThat(getTableRows(page, "#labels").get(0))
        .endsWith(
            "|15,103|101|1 2|1: <0.1% 3: >99.9%|1||2024-03-01 10:00:00.000|2024-03-01 10:02:30.000");
    assertThat(getTableRows(page, "#undefined")).containsExactly(bus + "|204 357");
    assertThat(getTableRows(page, "#unseen")).containsExactly(MARKUP + "|203 SDI 3|any bus");
    assertThat(page.select("figcaption").eachText())
        .containsExactly(MARKUP + " " + MARKUP + " 1 to 9000", MARKUP + " 7");
    Element plotWithSpike = page.expectFirst("figure");
    assertThat(plotWithSpike.select(".error-text").text())
        .isEqualTo("1 no computed data, 1 parity error");
    assertThat(plotWithSpike.attr("data-points").split(",", -1)).hasSizeLessThanOrEqualTo(10_000);
  }

  @Test
  void icdOptionsAndVersionsApplyToPlots() throws IOException {
    Path file = new SyntheticFlight().words(640).write(directory.resolve("a.c10"));
    Path icd =
        Files.writeString(
            directory.resolve("icd.csv"),
            """
            Mnemonic,label,encoding,lsb,range,unit,bus_name,path_pattern
            altitude,203,bnr,12,131072,ft,ADC-2,
            altitude,203,bnr,12,40000,m,ADC-1,b.c10
            altitude,203,bnr,12,131072,ft,ADC-1,a.c10
            """);

    Document page = generatePage(file, "-o", "icd=" + icd, "-o", "icdColumns=name=Mnemonic");

    assertThat(page.select("figcaption").eachText())
        .singleElement()
        .asString()
        .startsWith("altitude ft");
    assertThat(getTableRows(page, "#unseen"))
        .containsExactly("altitude|203|ADC-2", "altitude|203|ADC-1");
  }

  @Test
  void wordsWithoutTimePacketUseRelativeTimeCounter() throws IOException {
    BusWord word = new BusWord(0, 0, Words.of("203", 0, 0, 3));
    Path file =
        Recording.write(
            directory.resolve("a.c10"),
            Packet.arinc429(5, 0, word),
            Packet.arinc429(5, TICKS_PER_SECOND / 2, word));

    Document page = generatePage(file);

    assertThat(page.select("header p").text()).contains("relative time counter");
    assertThat(getTableRows(page, "#buses")).containsExactly("ch 5 bus 0|1|2|2||");
  }

  @Test
  void wordsWithoutTimestampsUseByteOffset() throws IOException {
    Path file =
        new SyntheticFlight()
            .words(640)
            .container(Container.RECORDS)
            .write(directory.resolve("a.arinc429"));

    Document page = generatePage(file);

    assertThat(getTableRows(page, "#files"))
        .singleElement()
        .asString()
        .contains("|640|byte 0|byte 2,556|");
    assertThat(page.select("#drop-outs p").text())
        .isEqualTo("Drop-outs cannot be detected without timestamps.");
  }

  @Test
  void fileWithoutWordsFailsWithReasonAndWritesNoPage() throws IOException {
    Path file = Files.writeString(directory.resolve("notes.c10"), "Not a recording. ".repeat(9));

    assertThat(runReport(file)).isEqualTo(1);
    assertThat(err.toString()).contains("no ARINC 429 words", "notes.c10: ").hasLineCount(1);
    assertThat(directory.toFile().list()).containsExactly("notes.c10");
  }

  @Test
  void tableOptionIsRejected() {
    assertThat(runReport(FLIGHT, "-o", "table=channels")).isEqualTo(1);
    assertThat(err.toString()).contains("Cannot set table (channels)");
  }

  @Test
  void pageCanBeWrittenInsideInputDirectory() throws IOException {
    writeFaultyRecording(directory.resolve("a.c10"));

    assertThat(getTableRows(generatePage(directory), "#corrupt-ranges")).hasSize(1);
    assertThat(directory.toFile().list()).containsExactlyInAnyOrder("a.c10", "page.html");
  }

  @Test
  void warningsShowConnectorCounters() throws IOException {
    BusWord word = new BusWord(0, 0, Words.of("203", 0, 0, 3));
    Instant start = Instant.parse("2024-03-01T10:00:00Z");
    Path file =
        Recording.write(
            directory.resolve("a.c10"),
            Packet.time(0, start, DateForm.DATED),
            Packet.arinc429(5, 1, word).flags(Packet.OVERFLOW),
            Packet.invalidTime(2, start, DateForm.DATED),
            Packet.arinc429(5, 3, word).flags(Packet.OVERFLOW));
    Files.write(
        file, Packet.of(Packet.VIDEO, 20, 4, new byte[8]).header(36), StandardOpenOption.APPEND);

    assertThat(generatePage(file).select(".warning").eachText())
        .containsExactly(
            "Files that are truncated, so later words may be missing: 1",
            "Packets before which the recorder overflowed and lost data: 2",
            "Time packets that are invalid: 1");
  }

  @Test
  void kc135RecordingHasNoFalseDropouts() throws IOException {
    String corpus = System.getProperty("bowyer.corpus");
    assumeTrue(corpus != null, "Needs -Dbowyer.corpus=DIR");

    Document page = generatePage(Path.of(corpus, "arinc429/kc135_1MiB.c10"));

    assertThat(page.select("#tiles a").eachText())
        .contains(
            "4,861 Words",
            "48 Buses",
            "0 Drop-outs",
            "1 Corrupt ranges",
            "21 Channels",
            "0 Missing packets");
    assertThat(page.select("#buses p").text())
        .endsWith("MIL-STD-1553 (4 channels), Message (1 channel), Video (8 channels).");
    assertThat(page.select("header p").text()).startsWith("day 343 16:47:12.");
  }
}
