package dev.bowyer.arinc429.testing;

import dev.bowyer.synthetic.BusWord;
import dev.bowyer.synthetic.DateForm;
import dev.bowyer.synthetic.Packet;
import dev.bowyer.synthetic.Words;
import java.time.Instant;
import java.util.stream.IntStream;

/** Creates Chapter 10 packets with default values for most fields. */
public final class Packets {
  public static final int CHANNEL = 7;
  public static final long TICKS_PER_SECOND = Packet.TICKS_PER_SECOND;

  private Packets() {}

  /** Returns a packet of one word. */
  public static Packet singleWord(long rtc) {
    return Packet.arinc429(CHANNEL, rtc, new BusWord(0, 0, Words.of("203", 0, 1, 3)));
  }

  /**
   * Returns a packet of {@code wordCount} words whose {@code data} increments from {@code first}.
   */
  public static Packet sequentialWords(int first, int wordCount) {
    return Packet.arinc429(
        CHANNEL,
        first * 400L,
        IntStream.range(first, first + wordCount)
            .mapToObj(data -> new BusWord(0, 400, Words.of("203", 0, data, 3)))
            .toList());
  }

  public static Packet timeWithDate(long rtc, String time) {
    return Packet.time(rtc, Instant.parse(time), DateForm.DATED);
  }

  /** Returns a time packet that has no year. */
  public static Packet timeWithoutYear(long rtc, String time) {
    return Packet.time(rtc, Instant.parse(time), DateForm.DAY_OF_YEAR);
  }

  public static Packet video(int bytes) {
    return Packet.of(Packet.VIDEO, 20, 0, new byte[bytes]);
  }
}
