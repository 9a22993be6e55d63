package dev.bowyer.sdk;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A file on any Hadoop file system, decompressed if its name has a compression suffix.
 *
 * <p>Small reads come from a block cache, and reads that go forward share one request, so read in
 * file order where there is a choice. An {@link IOException} is a failure of the storage, not of
 * the file: the SDK fails the task with it, even if a decoder catches it. Any thread may read it.
 */
public interface Input {
  /** Returns the file's full path, not URL-encoded. */
  String path();

  /** Returns the file's name, without directories or a compression suffix. */
  default String name() {
    return path().substring(path().lastIndexOf('/') + 1);
  }

  /** Returns the length in bytes. For a compressed file the first call reads all of it. */
  long length() throws IOException;

  /**
   * Fills what remains of {@code target} with the bytes from {@code position} on.
   *
   * @return the number of bytes read, which is short only at the end of the file
   */
  int read(long position, ByteBuffer target) throws IOException;
}
