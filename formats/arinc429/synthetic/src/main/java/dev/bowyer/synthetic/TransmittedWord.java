package dev.bowyer.synthetic;

import java.time.Instant;
import java.util.List;

/** One word of a synthetic flight, with the values that a reader must return for it. */
public final class TransmittedWord {
  static final Instant START = Instant.parse("2024-06-12T14:30:00Z");
  static final long START_RTC = 36_000_000_000L;

  private final Signal signal;
  private final FlightState state;
  private final long ticks;
  private final int word;

  TransmittedWord(Signal signal, FlightState state, long ticks, int word) {
    this.signal = signal;
    this.state = state;
    this.ticks = ticks;
    this.word = word;
  }

  static Instant ticksToInstant(long ticks) {
    return START.plusNanos(ticks * 100);
  }

  /** Returns the transmission time, to 100 ns. A container may store it less precisely. */
  public Instant time() {
    return ticksToInstant(ticks);
  }

  /** Returns the relative time counter at the transmission time. */
  public long rtc() {
    return START_RTC + ticks;
  }

  /** Returns the bus that carried the word. */
  public Bus bus() {
    return signal.bus();
  }

  /** Returns the label, as three octal digits. */
  public String label() {
    return signal.label();
  }

  /** Returns all 32 bits, in wire order. */
  public int word() {
    return word;
  }

  /** Returns whether the parity is odd. */
  public boolean parityOk() {
    return Integer.bitCount(word) % 2 == 1;
  }

  /**
   * Returns a reading for each matching ICD definition, in ICD order. Readings are computed from
   * the state of the aircraft, not from the word's bits.
   */
  public List<Reading> readings() {
    return signal.getExpectedReadings(state, parityOk());
  }
}
