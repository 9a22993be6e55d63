package dev.bowyer.conformance;

import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.random.RandomGenerator;

/**
 * One change to the bytes of a sample.
 *
 * @param value the bit mask of a flip, the byte of an overwrite, or the seed of noise
 */
record Mutation(Kind kind, int offset, int value) {
  static final int MAX_NOISE_LENGTH = 4096;

  enum Kind {
    TRUNCATED,
    FLIPPED,
    /** Eight bytes are all 0 or all 255, the worst values for a length or a count. */
    OVERWRITTEN,
    NOISE,
    EMPTY
  }

  static Mutation createTruncation(int length) {
    return new Mutation(Kind.TRUNCATED, Math.max(1, length), 0);
  }

  /** Returns an overwrite for every third {@code iteration}, and otherwise a bit flip. */
  static Mutation createInPlace(RandomGenerator random, int length, int iteration) {
    int offset = chooseOffset(random, length, iteration);
    return iteration % 3 == 0
        ? new Mutation(Kind.OVERWRITTEN, offset, random.nextBoolean() ? 0 : 255)
        : new Mutation(Kind.FLIPPED, offset, 1 << random.nextInt(8));
  }

  /** Every other offset is biased toward the start of the file, where the headers are. */
  static int chooseOffset(RandomGenerator random, int length, int iteration) {
    return iteration % 2 == 0
        ? random.nextInt(length)
        : (int) Math.pow(length, random.nextDouble()) - 1;
  }

  /** Returns a changed copy of {@code original}. */
  byte[] applyTo(byte[] original) {
    int length =
        switch (kind) {
          case EMPTY, TRUNCATED -> offset;
          case NOISE -> Math.min(original.length, MAX_NOISE_LENGTH);
          case FLIPPED, OVERWRITTEN -> original.length;
        };
    byte[] copy = Arrays.copyOf(original, length);
    switch (kind) {
      case FLIPPED -> copy[offset] ^= (byte) value;
      case OVERWRITTEN -> Arrays.fill(copy, offset, Math.min(offset + 8, length), (byte) value);
      case NOISE -> new Random(value).nextBytes(copy);
      case EMPTY, TRUNCATED -> {}
    }
    return copy;
  }

  /** Returns the name of the directory for the changed copy of the sample with this index. */
  String getDirectoryName(int sampleIndex) {
    return "%s-%s-at-%d"
        .formatted(
            FormatUnderTest.getSampleDirectoryName(sampleIndex),
            kind.name().toLowerCase(Locale.ROOT),
            offset);
  }
}
