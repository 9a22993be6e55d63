package dev.bowyer.sdk;

import dev.bowyer.sdk.internal.records.Crc32;
import java.nio.ByteBuffer;

/** Checksums for {@link RecordFormat#frame}. */
public final class Checksums {
  private Checksums() {}

  /**
   * Returns the CRC-32 of {@code length} bytes from {@code index}, without changing {@code bytes}.
   * The result equals that of {@link java.util.zip.CRC32}, which is slower for short records.
   *
   * @throws IndexOutOfBoundsException if the range is not within the buffer's limit
   */
  public static int computeCrc32(ByteBuffer bytes, int index, int length) {
    return Crc32.compute(bytes, index, length);
  }
}
