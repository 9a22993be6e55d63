package dev.bowyer.arinc429;

import static dev.bowyer.arinc429.testing.TestSpark.getCorpusFile;
import static dev.bowyer.arinc429.testing.TestSpark.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.ReadApi;
import dev.bowyer.arinc429.testing.Rows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares real recordings with the words that pychapter10 reads from them. */
class RecordingsIT {
  private static final String KC135 = "kc135_1MiB.c10";

  @ParameterizedTest
  @CsvSource({"kc135_1MiB, 4861", "gss100_pcm, 1303"})
  void allWordsMatchReferenceWithDefaultOptions(String name, int wordCount) throws IOException {
    List<String> lines = Files.readAllLines(getCorpusFile(name + ".expected.csv"));
    List<String> header = List.of(lines.get(0).split(",", -1));

    List<Row> rows = Rows.collectInFileOrder(read(getCorpusFile(name + ".c10")));

    assertThat(rows.size()).isEqualTo(wordCount).isEqualTo(lines.size() - 1);
    for (int i = 0; i < wordCount; i++) {
      ExpectedRow expected = new ExpectedRow(header, List.of(lines.get(i + 1).split(",", -1)));
      expected.assertMatches(rows.get(i));
    }
  }

  @ParameterizedTest
  @CsvSource({"kc135_1MiB.c10", "gss100_pcm.c10"})
  void splitReadMatchesUnsplitRead(String name) {
    Rows.assertRows(
        ReadApi.V2.read(20_000, getCorpusFile(name)),
        Rows.collectInFileOrder(read(getCorpusFile(name))));
  }

  @Test
  void yearOptionCompletesKc135Timestamps() {
    assertThat(Rows.collectColumn(read(getCorpusFile(KC135), "year=2011"), "timestamp"))
        .startsWith(Instant.parse("2011-12-09T16:47:12.347335Z"));
  }

  @ParameterizedTest
  @CsvSource({"kc135_1MiB.c10, 6, 0, BUS429-1", "gss100_pcm.c10, 86, 0, ARR100Channel-24-0"})
  void busNamesComeFromTmats(String name, int channel, int bus, String busName) {
    List<Row> rows = Rows.collectInFileOrder(read(getCorpusFile(name)));

    assertThat(rows).noneMatch(row -> row.getAs("bus_name") == null);
    assertThat(rows)
        .filteredOn(row -> row.getAs("channel").equals(channel) && row.getAs("bus").equals(bus))
        .isNotEmpty()
        .allMatch(row -> row.getAs("bus_name").equals(busName));
  }

  @Test
  void truncatedVideoPacketOfKc135IsRecorded(@TempDir Path badRecordsPath) throws IOException {
    assertThat(read(getCorpusFile(KC135), "badRecordsPath=" + badRecordsPath).count())
        .isEqualTo(4861);

    assertThat(JsonLines.readBadRecords(badRecordsPath))
        .singleElement()
        .satisfies(entry -> assertThat(entry.get("offset").asLong()).isEqualTo(1_042_864));
  }

  @Test
  void kc135ResamplesToItsPositionOnlyWithABoundIcd(@TempDir Path directory) throws IOException {
    Path unboundIcd = Path.of("icd/inertial-reference.csv");
    Path boundIcd =
        Files.writeString(
            directory.resolve("icd.csv"),
            Files.readString(unboundIcd).replaceAll("(?m)^(\\w+,\\d+),,,", "$1,7,1,"));
    Function<Path, List<Row>> readPositions =
        icd ->
            read(getCorpusFile(KC135), "table=resampled", "rateHz=50", "icd=" + icd)
                .select("latitude", "longitude")
                .where("latitude IS NOT NULL AND longitude IS NOT NULL")
                .collectAsList();

    assertThat(readPositions.apply(boundIcd))
        .isNotEmpty()
        .allSatisfy(row -> {
          assertThat(row.getDouble(0)).isCloseTo(34.9195, within(1e-3));
          assertThat(row.getDouble(1)).isCloseTo(-117.8869, within(1e-3));
        });
    assertThatThrownBy(() -> readPositions.apply(unboundIcd))
        .hasStackTraceContaining("would mix two buses")
        .hasStackTraceContaining("from (channel=");
  }

  private record ExpectedRow(List<String> header, List<String> cells) {
    void assertMatches(Row row) {
      LocalTime time = LocalTime.parse(getText("time_of_day")).truncatedTo(ChronoUnit.MICROS);
      long word = Long.parseLong(getText("word_hex"), 16);
      assertThat(row.<Object>getAs("timestamp")).isNull();
      assertColumn(
          row,
          "time_of_year",
          Duration.ofDays(getInt("day_of_year") - 1L).plusNanos(time.toNanoOfDay()));
      assertColumn(row, "channel", getInt("channel_id"));
      assertColumn(row, "bus", getInt("bus"));
      assertColumn(row, "label", getText("label_octal"));
      assertColumn(row, "sdi", (byte) getInt("sdi"));
      assertColumn(row, "ssm", (byte) getInt("ssm"));
      assertColumn(row, "data", (int) (word >> 10 & 0x7FFFF));
      assertColumn(row, "word", word);
      assertColumn(row, "parity_ok", getInt("odd_parity") == 1 && getInt("parity_error") == 0);
      assertColumn(row, "format_error", getInt("format_error") == 1);
      assertColumn(row, "high_speed", getInt("high_speed") == 1);
      assertColumn(row, "rtc", Long.parseLong(getText("word_rtc")));
    }

    private void assertColumn(Row row, String column, Object value) {
      assertThat(row.<Object>getAs(column)).as("%s of %s", column, cells).isEqualTo(value);
    }

    private String getText(String column) {
      return cells.get(header.indexOf(column));
    }

    private int getInt(String column) {
      return Integer.parseInt(getText(column));
    }
  }
}
