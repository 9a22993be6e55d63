package dev.bowyer.hdf5.filter;

import dev.bowyer.sdk.BadFileException;

/** The checks and errors that filters share. {@link FilterPipeline} adds the name of the filter. */
final class FilterErrors {
  private FilterErrors() {}

  static BadFileException createError(String field, Object actual, String expected) {
    return new BadFileException("Invalid %s: %s. Expected %s.".formatted(field, actual, expected));
  }

  static BadFileException createOverflowError(int capacity) {
    return createError(
        "decompressed size",
        "over " + capacity + " bytes",
        "at most the size of the chunk or block");
  }

  static BadFileException createChecksumError(int stored, int computed) {
    return createError("checksum", "0x%08x".formatted(stored), "0x%08x".formatted(computed));
  }

  /** Returns {@code actual} if it is positive. */
  static int checkPositive(String field, int actual) {
    if (actual <= 0) {
      throw createError(field, actual, "a positive value");
    }
    return actual;
  }

  static void checkRange(String field, long actual, long minimum, long maximum) {
    if (actual < minimum || actual > maximum) {
      throw createError(field, actual, minimum + " to " + maximum);
    }
  }

  /** Checks that the parameters of a filter describe a chunk of {@code chunkSize} bytes. */
  static void checkChunkSize(int elementCount, int elementSize, int chunkSize) {
    if ((long) elementCount * elementSize != chunkSize) {
      throw createError(
          "chunk size parameters",
          elementCount + " elements of " + elementSize + " bytes",
          chunkSize + " bytes in total");
    }
  }
}
