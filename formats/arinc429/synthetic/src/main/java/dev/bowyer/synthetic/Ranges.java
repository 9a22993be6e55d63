package dev.bowyer.synthetic;

/** Validates numeric arguments. */
final class Ranges {
  private Ranges() {}

  /** Rejects a {@code value} that is NaN or outside the inclusive range. */
  static void checkRange(String name, Number value, Number min, Number max) {
    double number = value.doubleValue();
    if (!(number >= min.doubleValue() && number <= max.doubleValue())) {
      throw new IllegalArgumentException(
          "Invalid %s: %s. Expected a number from %s to %s.".formatted(name, value, min, max));
    }
  }
}
