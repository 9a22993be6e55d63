package dev.bowyer.sdk.internal.io;

import dev.bowyer.sdk.Input;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SDK's {@link Input}. It caches blocks for small reads, and remembers a storage failure. Any
 * thread may use it.
 */
public final class HadoopInput implements Input, Closeable {
  static final int BLOCK_SIZE = 128 << 10;
  private static final int MAX_CACHED_BLOCKS = 64;
  private static final int HEAD_LENGTH = 64 << 10;

  private final String path;
  private final String name;
  private final ByteSource source;

  /** Shared with the task's other inputs, and locked after {@code this} while it holds data. */
  private final byte[] transferBuffer;

  private final Runnable cancellationCheck;
  private final Map<Long, byte[]> blocks = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable Exception storageFailure;
  private boolean closed;

  /** A call of a decoder that reads this input. */
  public interface DecoderCall<T> {
    T run() throws IOException;
  }

  HadoopInput(
      String path,
      String name,
      ByteSource source,
      byte[] transferBuffer,
      Runnable cancellationCheck) {
    this.path = path;
    this.name = name;
    this.source = source;
    this.transferBuffer = transferBuffer;
    this.cancellationCheck = cancellationCheck;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public synchronized long length() throws IOException {
    checkOpen();
    try {
      return source.length();
    } catch (IOException | RuntimeException e) {
      storageFailure = e;
      throw e;
    }
  }

  @Override
  public synchronized int read(long position, ByteBuffer target) throws IOException {
    if (position < 0) {
      throw new IllegalArgumentException("Negative position " + position + " in " + path);
    }
    checkOpen();
    boolean bypassCache = target.remaining() >= BLOCK_SIZE;
    int total = 0;
    while (target.hasRemaining()) {
      long offset = position + total;
      byte[] block = blocks.get(offset / BLOCK_SIZE);
      int count;
      if (block == null && bypassCache) {
        synchronized (transferBuffer) {
          count = fillTransferBuffer(offset, Math.min(BLOCK_SIZE, target.remaining()));
          target.put(transferBuffer, 0, count);
        }
      } else {
        block = block == null ? loadBlock(offset / BLOCK_SIZE) : block;
        int from = Math.min((int) (offset % BLOCK_SIZE), block.length);
        count = Math.min(block.length - from, target.remaining());
        target.put(block, from, count);
      }
      if (count == 0) {
        break;
      }
      total += count;
    }
    return total;
  }

  /** Returns up to the first 64 KiB, by which a format is recognized. */
  public byte[] readHead() throws IOException {
    byte[] head = new byte[HEAD_LENGTH];
    return Arrays.copyOf(head, read(0, ByteBuffer.wrap(head)));
  }

  /** Runs {@code call}. A storage failure during it is thrown even if the decoder caught it. */
  public <T> T callDecoder(DecoderCall<T> call) throws IOException {
    T result;
    try {
      result = call.run();
    } catch (IOException | RuntimeException e) {
      rethrowStorageFailure();
      throw e;
    }
    rethrowStorageFailure();
    return result;
  }

  /** Returns why a compressed file's content ended early, once a read has reached that offset. */
  public synchronized Optional<String> getDecompressionError() {
    return source instanceof DecompressedSource decompressed
        ? decompressed.getError()
        : Optional.empty();
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    blocks.clear();
    source.close();
  }

  private void checkOpen() throws IOException {
    if (closed) {
      throw new IOException("Cannot read " + path + " after its read task was closed.");
    }
  }

  private synchronized void rethrowStorageFailure() throws IOException {
    if (storageFailure instanceof IOException e) {
      throw e;
    }
    if (storageFailure instanceof RuntimeException e) {
      throw e;
    }
  }

  private byte[] loadBlock(long index) throws IOException {
    byte[] block;
    synchronized (transferBuffer) {
      block = Arrays.copyOf(transferBuffer, fillTransferBuffer(index * BLOCK_SIZE, BLOCK_SIZE));
    }
    if (blocks.size() == MAX_CACHED_BLOCKS) {
      blocks.remove(blocks.keySet().iterator().next());
    }
    blocks.put(index, block);
    return block;
  }

  private int fillTransferBuffer(long position, int count) throws IOException {
    rethrowStorageFailure();
    try {
      cancellationCheck.run();
      return source.read(position, transferBuffer, count);
    } catch (IOException | RuntimeException e) {
      storageFailure = e;
      throw e;
    }
  }
}
