package dev.bowyer.synthetic;

/**
 * One entry of an ARINC 429 packet.
 *
 * @param bus the bus number, from 0 to 255
 * @param gap the time since the start of the previous word, in ticks of 100 ns
 * @param word the 32 bits, in wire order
 * @param flags any of {@link #HIGH_SPEED}, {@link #PARITY_ERROR} and {@link #FORMAT_ERROR}
 */
public record BusWord(int bus, int gap, int word, int flags) {
  public static final int HIGH_SPEED = 1 << 21;
  public static final int PARITY_ERROR = 1 << 22;
  public static final int FORMAT_ERROR = 1 << 23;
  public static final int MAX_GAP = (1 << 20) - 1;

  /** Checks that {@code bus} and {@code gap} fit their fields in the intra-packet header. */
  public BusWord {
    Ranges.checkRange("bus", bus, 0, 255);
    Ranges.checkRange("gap", gap, 0, MAX_GAP);
  }

  /** Creates an entry without flags. */
  public BusWord(int bus, int gap, int word) {
    this(bus, gap, word, 0);
  }

  int encodeHeader() {
    return bus << 24 | flags | gap;
  }
}
