package dev.bowyer.sdk.internal.io;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A temporary copy of a prefix of a file's decompressed content. The operating system deletes it
 * when it is closed, or when the process ends.
 */
final class SpillFile implements Closeable {
  private final String sourcePath;
  private final Path directory = Path.of(System.getProperty("java.io.tmpdir"));
  private @Nullable FileChannel channel;
  private long length;

  SpillFile(String sourcePath) {
    this.sourcePath = sourcePath;
  }

  void append(byte[] source, int count) throws IOException {
    try {
      if (channel == null) {
        Path file = Files.createTempFile(directory, "bowyer-spill-", null);
        channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
      }
      ByteBuffer remainder = ByteBuffer.wrap(source, 0, count);
      while (remainder.hasRemaining()) {
        length += channel.write(remainder, length);
      }
    } catch (IOException e) {
      throw new IOException(
          ("Cannot write a decompressed copy of %s to java.io.tmpdir (%s) after %d bytes: %s. The"
                  + " format needs it for random access. Free disk space, or decompress the file"
                  + " first.")
              .formatted(sourcePath, directory, length, e),
          e);
    }
  }

  /** Reads {@code count} bytes, or fewer at the end of the copy, and returns how many. */
  int read(long position, byte[] target, int count) throws IOException {
    if (channel == null || position >= length) {
      return 0;
    }
    int readLength = (int) Math.min(count, length - position);
    IOUtils.readFully(channel.position(position), ByteBuffer.wrap(target, 0, readLength));
    return readLength;
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
    }
  }
}
