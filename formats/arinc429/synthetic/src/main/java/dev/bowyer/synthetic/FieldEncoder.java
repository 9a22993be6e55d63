package dev.bowyer.synthetic;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encodes one quantity into a word, and provides the values that a decoder must return. */
sealed interface FieldEncoder {
  /** Returns the field's bits at their position in the word, with the SSM of normal operation. */
  int encode(FlightState state);

  /** Returns the numeric value that {@link #encode} represents. */
  @Nullable Double getExpectedValue(FlightState state);

  /** Returns the text that {@link #encode} represents. */
  default @Nullable String getExpectedText(FlightState state) {
    return null;
  }

  /** Returns the cells that describe the field in an ICD, by column name. */
  Map<String, Object> getIcdCells();

  /** Two's complement in bits 29 to {@code lsb}. */
  record Bnr(double range, int lsb, ToDoubleFunction<FlightState> source) implements FieldEncoder {
    private int getStepCount() {
      return 1 << (29 - lsb);
    }

    private int quantize(FlightState state) {
      long rounded = Math.round(source.applyAsDouble(state) / range * getStepCount());
      return (int) Math.max(-getStepCount(), Math.min(getStepCount() - 1, rounded));
    }

    @Override
    public int encode(FlightState state) {
      return (quantize(state) & (2 * getStepCount() - 1)) << (lsb - 1) | 3 << 29;
    }

    @Override
    public Double getExpectedValue(FlightState state) {
      return quantize(state) * (range / getStepCount());
    }

    @Override
    public Map<String, Object> getIcdCells() {
      return Map.of("encoding", "bnr", "msb", 29, "lsb", lsb, "range", range);
    }
  }

  /** Five decimal digits in bits 29-11, for a non-negative quantity. */
  record BcdNumber(double resolution, ToDoubleFunction<FlightState> source)
      implements FieldEncoder {
    private long quantize(FlightState state) {
      return Math.round(source.applyAsDouble(state) / resolution);
    }

    @Override
    public int encode(FlightState state) {
      return Bcd.encode(quantize(state)) << 10;
    }

    @Override
    public Double getExpectedValue(FlightState state) {
      return quantize(state) * resolution;
    }

    @Override
    public Map<String, Object> getIcdCells() {
      return Map.of("encoding", "bcd", "msb", 29, "lsb", 11, "resolution", resolution);
    }
  }

  /** Named states, in the minimum number of bits starting at {@code lsb}. */
  record Discrete(int lsb, List<String> states, ToIntFunction<FlightState> source)
      implements FieldEncoder {
    @Override
    public int encode(FlightState state) {
      return source.applyAsInt(state) << (lsb - 1);
    }

    @Override
    public Double getExpectedValue(FlightState state) {
      return (double) source.applyAsInt(state);
    }

    @Override
    public String getExpectedText(FlightState state) {
      return states.get(source.applyAsInt(state));
    }

    @Override
    public Map<String, Object> getIcdCells() {
      int msb = lsb + 31 - Integer.numberOfLeadingZeros(states.size() - 1);
      String values =
          IntStream.range(0, states.size())
              .mapToObj(i -> i + "=" + states.get(i))
              .collect(Collectors.joining("|"));
      return Map.of("encoding", "discrete", "msb", msb, "lsb", lsb, "values", values);
    }
  }

  /** Degrees and tenths of a minute in bits 29-9, with the sign in the SSM. */
  record BcdPosition(ToDoubleFunction<FlightState> source) implements FieldEncoder {
    private long toTenthsOfMinute(FlightState state) {
      return Math.round(source.applyAsDouble(state) * 600);
    }

    @Override
    public int encode(FlightState state) {
      long magnitude = Math.abs(toTenthsOfMinute(state));
      return Bcd.encode(magnitude / 600 * 1000 + magnitude % 600) << 8
          | (toTenthsOfMinute(state) < 0 ? 3 << 29 : 0);
    }

    @Override
    public Double getExpectedValue(FlightState state) {
      return toTenthsOfMinute(state) / 600.0;
    }

    @Override
    public Map<String, Object> getIcdCells() {
      return Map.of("encoding", "bcd_position");
    }
  }

  /** A time of day. */
  sealed interface TimeOfDay extends FieldEncoder {
    /** Returns the time at the resolution of the encoding. */
    LocalTime getTime(FlightState state);

    @Override
    default Double getExpectedValue(FlightState state) {
      return (double) getTime(state).toSecondOfDay();
    }

    @Override
    default String getExpectedText(FlightState state) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(getTime(state));
    }
  }

  /** Hours and tenths of a minute, as in label 125. */
  record BcdTime() implements TimeOfDay {
    @Override
    public LocalTime getTime(FlightState state) {
      return LocalTime.ofSecondOfDay(state.utc().toLocalTime().toSecondOfDay() / 6 * 6L);
    }

    @Override
    public int encode(FlightState state) {
      LocalTime time = getTime(state);
      return Bcd.encode(time.getHour() * 1000L + time.getMinute() * 10L + time.getSecond() / 6)
          << 10;
    }

    @Override
    public Map<String, Object> getIcdCells() {
      return Map.of("encoding", "bcd_time");
    }
  }

  /** Hours, minutes and seconds, as in label 150. */
  record BinaryTime() implements TimeOfDay {
    @Override
    public LocalTime getTime(FlightState state) {
      return state.utc().toLocalTime().withNano(0);
    }

    @Override
    public int encode(FlightState state) {
      LocalTime time = getTime(state);
      return time.getHour() << 23 | time.getMinute() << 17 | time.getSecond() << 11 | 3 << 29;
    }

    @Override
    public Map<String, Object> getIcdCells() {
      return Map.of("encoding", "binary_time");
    }
  }

  /** Day, month and a two-digit year, as in label 260. */
  record BcdDate() implements FieldEncoder {
    @Override
    public int encode(FlightState state) {
      LocalDate date = state.utc().toLocalDate();
      return Bcd.encode(date.getDayOfMonth()) << 23
          | Bcd.encode(date.getMonthValue()) << 18
          | Bcd.encode(date.getYear() % 100) << 10;
    }

    @Override
    public @Nullable Double getExpectedValue(FlightState state) {
      return null;
    }

    @Override
    public String getExpectedText(FlightState state) {
      return state.utc().toLocalDate().toString();
    }

    @Override
    public Map<String, Object> getIcdCells() {
      return Map.of("encoding", "bcd_date");
    }
  }
}
