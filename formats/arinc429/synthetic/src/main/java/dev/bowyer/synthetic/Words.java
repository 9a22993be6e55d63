package dev.bowyer.synthetic;

/** Assembles ARINC 429 words in wire order: ARINC bit n is bit n-1 of the integer. */
public final class Words {
  private Words() {}

  /**
   * Returns a word with odd parity.
   *
   * @param label three octal digits
   * @param data bits 29-11
   */
  public static int of(String label, int sdi, int data, int ssm) {
    return withOddParity(encodeLabel(label) | sdi << 8 | (data & 0x7FFFF) << 10 | ssm << 29);
  }

  /** Returns the word with its parity bit inverted. */
  public static int withWrongParity(int word) {
    return word ^ 1 << 31;
  }

  static int encodeLabel(String label) {
    return Integer.reverse(Integer.parseInt(label, 8)) >>> 24;
  }

  static int withOddParity(int word) {
    return Integer.bitCount(word) % 2 == 1 ? word : withWrongParity(word);
  }
}
