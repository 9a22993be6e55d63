package dev.bowyer.arinc429;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.arinc429.testing.CounterFixture;
import dev.bowyer.arinc429.testing.JsonLines;
import dev.bowyer.arinc429.testing.Packets;
import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.synthetic.Recording;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The values of the decoder's counters. */
class CountersIT {
  @TempDir Path directory;
  @TempDir Path metricsPath;

  @Test
  void countsAreIndependentOfProjectionAndFilters() throws IOException {
    CounterFixture.write(directory.resolve("a.c10"));

    TestSpark.read(directory, "mode=DROPMALFORMED", "metricsPath=" + metricsPath)
        .where("label = '203'")
        .count();

    assertThat(CounterFixture.readTotals(metricsPath)).isEqualTo(CounterFixture.EXPECTED_COUNTS);
  }

  @Test
  void countsPacketsAndUntimedWords() throws IOException {
    Recording.write(
        directory.resolve("a.c10"), Packets.sequentialWords(0, 3), Packets.sequentialWords(3, 4));

    TestSpark.read(directory, "metricsPath=" + metricsPath).collectAsList();

    assertThat(JsonLines.sumCounter(metricsPath, "packets")).isEqualTo(2);
    assertThat(JsonLines.sumCounter(metricsPath, "untimed_words")).isEqualTo(7);
  }
}
