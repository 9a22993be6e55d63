package dev.bowyer.synthetic;

/** The file format of a flight. Every format stores words in wire order. */
public enum Container {
  /** IRIG 106 Chapter 10, with TMATS bus names and a time packet each second. */
  CHAPTER10,
  /** Little-endian 32-bit words with no framing. */
  RECORDS,
  /** Little-endian 12-byte records: milliseconds since 1970 in 64 bits, then the word. */
  TIMED_RECORDS,
  /** CSV with the header {@code time,channel,bus,word}: ISO 8601 times and hexadecimal words. */
  TEXT,
  /** One hexadecimal word on each line. */
  HEX_LINES;

  boolean hasBuses() {
    return this == CHAPTER10 || this == TEXT;
  }
}
