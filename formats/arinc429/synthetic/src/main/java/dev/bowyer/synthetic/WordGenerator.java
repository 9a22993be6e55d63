package dev.bowyer.synthetic;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** Generates the words of a flight in time order, in frames that contain each label once. */
final class WordGenerator {
  /** A shorter recording contains a flight of this duration, compressed in time. */
  private static final double MIN_FLIGHT_SECONDS = 1680;

  private static final double MIN_WORDS_PER_SECOND = 64;
  private static final double MAX_WORDS_PER_SECOND = 2000;
  private static final int WORDS_PER_PARITY_ERROR = 20_000;
  private static final double SPIKE_PROGRESS = 0.45;
  private static final double SPIKE_FEET = 16_384;
  private static final double DROPOUT_START_PROGRESS = 0.55;
  private static final double DROPOUT_END_PROGRESS = 0.57;

  private final List<Signal> signals;
  private final int[] labelBits;
  private final long totalWordCount;
  private final int ticksPerSlot;
  private final Random random;
  private final FlightSimulator simulator;
  private FlightState state;
  private long slotIndex;
  private long generatedWordCount;
  private boolean isSpikeInjected;

  WordGenerator(List<Signal> signals, long totalWordCount, long seed) {
    this.signals = interleaveChannels(signals);
    this.totalWordCount = totalWordCount;
    labelBits =
        this.signals.stream().mapToInt(signal -> Words.encodeLabel(signal.label())).toArray();
    double wordsPerSecond =
        Math.max(
            MIN_WORDS_PER_SECOND,
            Math.min(MAX_WORDS_PER_SECOND, totalWordCount / MIN_FLIGHT_SECONDS));
    ticksPerSlot = (int) (Packet.TICKS_PER_SECOND / wordsPerSecond);
    random = new Random(seed);
    simulator =
        new FlightSimulator(random, Math.max(MIN_FLIGHT_SECONDS, totalWordCount / wordsPerSecond));
    state = advanceSimulation(0);
  }

  TransmittedWord next() {
    while (true) {
      int index = (int) (slotIndex % signals.size());
      long ticks = slotIndex++ * ticksPerSlot + random.nextInt(ticksPerSlot / 8);
      if (index == 0) {
        state = advanceSimulation(ticks);
      }
      Signal signal = signals.get(index);
      if (!isInDropout(signal)) {
        FlightState measuredState = injectSpikeIfDue(signal);
        int word = Words.withOddParity(labelBits[index] | signal.encode(measuredState));
        boolean hasParityError = random.nextInt(WORDS_PER_PARITY_ERROR) == 0;
        generatedWordCount++;
        return new TransmittedWord(
            signal, measuredState, ticks, hasParityError ? Words.withWrongParity(word) : word);
      }
    }
  }

  /** Spaces each channel's labels evenly, so that no gap exceeds {@link BusWord#MAX_GAP}. */
  private static List<Signal> interleaveChannels(List<Signal> signals) {
    Map<Integer, List<Signal>> signalsByChannel =
        signals.stream().collect(Collectors.groupingBy(signal -> signal.bus().channel()));
    Map<String, Double> framePositionByLabel = new HashMap<>();
    for (List<Signal> channel : signalsByChannel.values()) {
      for (int i = 0; i < channel.size(); i++) {
        framePositionByLabel.put(channel.get(i).label(), (double) i / channel.size());
      }
    }
    return signals.stream()
        .sorted(Comparator.comparingDouble(s -> framePositionByLabel.getOrDefault(s.label(), 0.0)))
        .toList();
  }

  private FlightState advanceSimulation(long ticks) {
    return simulator.advanceTo(
        (double) generatedWordCount / Math.max(1, totalWordCount),
        LocalDateTime.ofInstant(TransmittedWord.ticksToInstant(ticks), ZoneOffset.UTC));
  }

  private boolean isInDropout(Signal signal) {
    return generatedWordCount >= DROPOUT_START_PROGRESS * totalWordCount
        && generatedWordCount < DROPOUT_END_PROGRESS * totalWordCount
        && signal.label().equals(Signals.DROPOUT_LABEL);
  }

  private FlightState injectSpikeIfDue(Signal signal) {
    if (isSpikeInjected
        || generatedWordCount < SPIKE_PROGRESS * totalWordCount
        || !signal.label().equals(Signals.SPIKE_LABEL)) {
      return state;
    }
    isSpikeInjected = true;
    return state.withAltitudeOffset(SPIKE_FEET);
  }
}
