package dev.bowyer.sdk.internal.io;

import java.io.Closeable;
import java.io.IOException;

/** A file's content behind one stream, which is opened when it is first read. */
sealed interface ByteSource extends Closeable permits UncompressedSource, DecompressedSource {
  long length() throws IOException;

  /** Reads {@code count} bytes, or fewer at the end, and returns how many. */
  int read(long position, byte[] target, int count) throws IOException;
}
