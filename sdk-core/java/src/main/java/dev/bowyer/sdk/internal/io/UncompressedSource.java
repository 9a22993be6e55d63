package dev.bowyer.sdk.internal.io;

import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_SEQUENTIAL;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * An uncompressed file. It reads sequentially whenever it can, because on an object store each seek
 * and each positioned read is a request.
 */
final class UncompressedSource implements ByteSource {
  /** Reading and discarding this many bytes costs less than a request. */
  private static final int MAX_SKIPPED_BYTES = 256 << 10;

  private final FileSystem fileSystem;
  private final Path path;
  private final long length;
  private @Nullable FSDataInputStream stream;
  private long streamPosition;

  UncompressedSource(FileSystem fileSystem, Path path, long length) {
    this.fileSystem = fileSystem;
    this.path = path;
    this.length = length;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public int read(long position, byte[] target, int count) throws IOException {
    int readLength = (int) Math.max(0, Math.min(count, length - position));
    if (readLength == 0) {
      return 0;
    }
    if (stream == null) {
      // Without a policy, S3A switches to one request per read after a backward seek.
      stream =
          FutureIO.awaitFuture(
              fileSystem
                  .openFile(path)
                  .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_SEQUENTIAL)
                  .build());
    }
    long gap = position - streamPosition;
    if (gap < 0 || gap > MAX_SKIPPED_BYTES) {
      stream.seek(position);
    } else {
      for (; gap > 0; gap -= target.length) {
        stream.readFully(target, 0, (int) Math.min(gap, target.length));
      }
    }
    stream.readFully(target, 0, readLength);
    streamPosition = position + readLength;
    return readLength;
  }

  @Override
  public void close() throws IOException {
    if (stream != null) {
      stream.close();
    }
  }
}
