package dev.bowyer.synthetic;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One label on one bus, with the parameters that its words carry.
 *
 * @param defined whether the ICD defines the label
 * @param hasData whether the transmitter has data; if not, the SSM is "no computed data"
 */
record Signal(
    Bus bus,
    String label,
    List<Parameter> parameters,
    boolean defined,
    Predicate<FlightState> hasData) {
  private static final int NO_COMPUTED_DATA = 1 << 29;

  record Parameter(String name, @Nullable String unit, FieldEncoder encoder) {}

  Signal(Bus bus, String label, Parameter... parameters) {
    this(bus, label, List.of(parameters), true, state -> true);
  }

  Signal withoutDefinition() {
    return new Signal(bus, label, parameters, false, hasData);
  }

  Signal withDataWhen(Predicate<FlightState> condition) {
    return new Signal(bus, label, parameters, defined, condition);
  }

  /** Returns bits 31-9 at their position in the word. */
  int encode(FlightState state) {
    if (!hasData.test(state)) {
      return NO_COMPUTED_DATA;
    }
    int bits = 0;
    for (Parameter parameter : parameters) {
      bits |= parameter.encoder().encode(state);
    }
    return bits;
  }

  List<Reading> getExpectedReadings(FlightState state, boolean parityOk) {
    boolean isValid = parityOk && hasData.test(state);
    String status = isValid ? "normal" : parityOk ? "no_computed_data" : "parity_error";
    return parameters.stream()
        .filter(parameter -> defined)
        .map(parameter ->
            new Reading(
                parameter.name(),
                isValid ? parameter.encoder().getExpectedValue(state) : null,
                isValid ? parameter.encoder().getExpectedText(state) : null,
                parameter.unit(),
                status))
        .toList();
  }
}
