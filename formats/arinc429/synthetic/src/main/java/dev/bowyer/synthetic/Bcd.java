package dev.bowyer.synthetic;

/** Binary-coded decimal. */
final class Bcd {
  private Bcd() {}

  /** Returns the decimal digits of a non-negative {@code number}, four bits per digit. */
  static int encode(long number) {
    return number == 0 ? 0 : encode(number / 10) << 4 | (int) (number % 10);
  }
}
