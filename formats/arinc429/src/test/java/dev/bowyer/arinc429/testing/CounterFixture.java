package dev.bowyer.arinc429.testing;

import static dev.bowyer.arinc429.testing.Packets.CHANNEL;

import dev.bowyer.synthetic.BusWord;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Recording;
import dev.bowyer.synthetic.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** A recording that increments the counters by known amounts. */
public final class CounterFixture {
  public static final Map<String, Long> EXPECTED_COUNTS =
      Map.of(
          "words", 305L,
          "parity_errors", 2L,
          "format_errors", 1L,
          "overflow_flags", 1L,
          "cut_off_files", 1L,
          "bad_records", 1L,
          "skipped_bytes", 777L + 100);

  private CounterFixture() {}

  public static void write(Path file) throws IOException {
    int word = Words.of("310", 0, 1, 3);
    try (Recording recording = new Recording(Files.newOutputStream(file))) {
      recording.add(Packets.timeWithDate(0, "2011-12-09T12:00:00Z"));
      recording.add(
          Packet.arinc429(
              CHANNEL,
              0,
              new BusWord(0, 1, word),
              new BusWord(0, 1, word),
              new BusWord(0, 1, Words.withWrongParity(word)),
              new BusWord(0, 1, word, BusWord.PARITY_ERROR),
              new BusWord(0, 1, word, BusWord.FORMAT_ERROR)));
      recording.add(Packets.sequentialWords(0, 100).flags(Packet.OVERFLOW));
      recording.add(Corruption.randomBytes(777));
      recording.add(Packets.sequentialWords(100, 100));
      recording.add(Packets.sequentialWords(200, 100));
      recording.add(Arrays.copyOf(Packets.video(500).bytes(), 100));
    }
  }

  /** Returns the total under {@code metricsPath} of each counter in {@link #EXPECTED_COUNTS}. */
  public static Map<String, Long> readTotals(Path metricsPath) throws IOException {
    Map<String, Long> totals = new HashMap<>();
    for (String name : EXPECTED_COUNTS.keySet()) {
      totals.put(name, JsonLines.sumCounter(metricsPath, name));
    }
    return totals;
  }
}
