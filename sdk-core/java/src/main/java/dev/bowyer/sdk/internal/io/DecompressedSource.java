package dev.bowyer.sdk.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.TaggedInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that is decompressed as it is read. The content ends where the compressed data is corrupt.
 *
 * <p>A backward read restarts from the beginning. Once restarts have cost more than one pass, the
 * next restart also copies the content to a {@link SpillFile}, which serves all later backward
 * reads. Any sequence of reads therefore takes about four passes at most.
 */
final class DecompressedSource implements ByteSource {
  /** The bytes that restarts may decompress in addition to one pass, such as a file's head. */
  private static final long RESTART_ALLOWANCE = 1 << 20;

  private final FileSystem fileSystem;
  private final Path path;
  private final Codec codec;
  private @Nullable Cursor cursor;
  private @Nullable SpillFile spillFile;
  private long length = Long.MAX_VALUE;

  /** The maximum offset that any cursor has reached. */
  private long maxOffset;

  /** The bytes that all cursors together have decompressed. */
  private long decompressedByteCount;

  private @Nullable String error;

  DecompressedSource(FileSystem fileSystem, Path path, Codec codec) {
    this.fileSystem = fileSystem;
    this.path = path;
    this.codec = codec;
  }

  /** Returns why the content ended early, once a read has reached that offset. */
  Optional<String> getError() {
    return Optional.ofNullable(error);
  }

  @Override
  public long length() throws IOException {
    read(Long.MAX_VALUE - 1, new byte[0], 0);
    return length;
  }

  @Override
  public int read(long position, byte[] target, int count) throws IOException {
    if (position >= length) {
      return 0;
    }
    if (cursor == null || (position < cursor.start && spillFile == null)) {
      closeCursor();
      if (decompressedByteCount > 2 * maxOffset + RESTART_ALLOWANCE) {
        spillFile = new SpillFile(path.toString());
      }
      cursor = new Cursor(new TaggedInputStream(fileSystem.open(path)));
    }
    int total = spillFile == null ? 0 : spillFile.read(position, target, count);
    while (cursor.advanceTo(position + total) && total < count) {
      int from = (int) (position + total - cursor.start);
      int step = Math.min(count - total, cursor.limit - from);
      System.arraycopy(cursor.buffer, from, target, total, step);
      total += step;
    }
    return total;
  }

  @Override
  public void close() throws IOException {
    try {
      closeCursor();
    } finally {
      IOUtils.close(spillFile);
    }
  }

  private void closeCursor() throws IOException {
    Cursor open = cursor;
    cursor = null;
    if (open != null) {
      (open.decompressed == null ? open.compressed : open.decompressed).close();
    }
  }

  /** Decompresses in fixed steps, so that corrupt data always ends the content at one offset. */
  private final class Cursor {
    final TaggedInputStream compressed;
    final byte[] buffer = new byte[64 << 10];
    @Nullable InputStream decompressed;
    long start;
    int limit;

    Cursor(TaggedInputStream compressed) {
      this.compressed = compressed;
    }

    /** Advances until the buffer holds {@code position}, and returns whether it does. */
    boolean advanceTo(long position) throws IOException {
      while (position >= start + limit && start + limit < length) {
        start += limit;
        limit = Math.max(0, fillBuffer());
        decompressedByteCount += limit;
        maxOffset = Math.max(maxOffset, start + limit);
        if (limit == 0) {
          length = start;
        } else if (spillFile != null) {
          spillFile.append(buffer, limit);
        }
      }
      return position < start + limit;
    }

    private int fillBuffer() throws IOException {
      try {
        if (decompressed == null) {
          decompressed = codec.decompressor().open(compressed);
        }
        return decompressed.read(buffer);
      } catch (IOException e) {
        // Storage errors are tagged. Any other exception is the codec's, about the data.
        compressed.throwIfCauseOf(e);
        String cause = e.getMessage() == null ? "unexpected end of input" : e.getMessage();
        error = "cannot decompress as " + codec.suffix() + ": " + cause;
        return -1;
      }
    }
  }
}
