package dev.bowyer.synthetic;

/** Receives the expected contents of a file, in file order, while the file is written. */
@FunctionalInterface
public interface Oracle {
  /**
   * Receives a word of an intact packet, record or line.
   *
   * @param fileOffset the offset of the word's 32 bits in Chapter 10, or else of its record or line
   */
  void onWord(TransmittedWord word, long fileOffset);

  /** Receives the byte range of a corrupt packet. The adjacent packets are intact. */
  default void onCorruptPacket(ByteRange packet) {}
}
