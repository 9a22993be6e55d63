package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.Input;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;

/** The stream that a parser reads. It buffers one chunk of the file. */
final class ChunkedInputStream extends InputStream {
  static final int CHUNK_SIZE = 256 << 10;

  private final Input file;
  private final byte[] chunk;
  private final Runnable chunkLoader;
  private long chunkOffset;
  private int position;
  private int limit;
  private boolean lastChunk;

  /** {@code chunkLoader} must call {@link #loadChunk}, on any thread, or throw. */
  ChunkedInputStream(Input file, byte[] chunk, Runnable chunkLoader) {
    this.file = file;
    this.chunk = chunk;
    this.chunkLoader = chunkLoader;
  }

  long getOffset() {
    return chunkOffset + position;
  }

  /** Reads the chunk that follows the buffered one. */
  void loadChunk() throws IOException {
    int count = file.read(chunkOffset + limit, ByteBuffer.wrap(chunk));
    chunkOffset += limit;
    position = 0;
    limit = count;
    lastChunk = count < chunk.length;
  }

  /** Makes the next read call the chunk loader, even at the end of the file. */
  void discardChunk() {
    limit = position;
    lastChunk = false;
  }

  /** Returns 0 only at the end of the file, because many parsers detect the end by that. */
  @Override
  public int available() {
    if (position == limit && !lastChunk) {
      chunkLoader.run();
    }
    return limit - position;
  }

  @Override
  public int read() {
    return position < limit || available() > 0 ? chunk[position++] & 0xFF : -1;
  }

  /** Returns fewer than {@code length} bytes only at the end of the file, as a file stream does. */
  @Override
  public int read(byte[] target, int start, int length) {
    Objects.checkFromIndexSize(start, length, target.length);
    int total = 0;
    while (total < length && available() > 0) {
      int count = Math.min(length - total, limit - position);
      System.arraycopy(chunk, position, target, start + total, count);
      position += count;
      total += count;
    }
    return total == 0 && length > 0 ? -1 : total;
  }

  @Override
  public long skip(long length) {
    long total = 0;
    while (total < length && available() > 0) {
      int count = (int) Math.min(length - total, limit - position);
      position += count;
      total += count;
    }
    return total;
  }
}
