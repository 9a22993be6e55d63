package dev.bowyer.sdk.internal.io;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.util.DirectBufferPool;

/**
 * The content of a {@code .zst} file, which throws on truncated input. The library's own stream
 * ends without an error if a frame after the first is truncated in its first block.
 */
final class ZstdInputStream extends InputStream {
  private static final int BUFFER_SIZE = 64 << 10;
  private static final DirectBufferPool BUFFERS = new DirectBufferPool();

  private final InputStream compressed;
  private final ZstdDecompressCtx context = new ZstdDecompressCtx();
  private final ByteBuffer input = BUFFERS.getBuffer(BUFFER_SIZE).flip();
  private final ByteBuffer output = BUFFERS.getBuffer(BUFFER_SIZE).flip();
  private boolean atFrameEnd;

  ZstdInputStream(InputStream compressed) {
    this.compressed = compressed;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    while (!output.hasRemaining() && length > 0) {
      if (!input.hasRemaining()) {
        input.clear().put(compressed.readNBytes(BUFFER_SIZE)).flip();
      }
      boolean endOfInput = !input.hasRemaining();
      if (endOfInput && atFrameEnd) {
        return -1;
      }
      try {
        atFrameEnd = context.decompressDirectByteBufferStream(output.clear(), input);
      } catch (ZstdException e) {
        throw new IOException(e.getMessage(), e);
      } finally {
        output.flip();
      }
      if (endOfInput && !atFrameEnd && !output.hasRemaining()) {
        throw new IOException("the file ends inside a frame");
      }
    }
    int count = Math.min(length, output.remaining());
    output.get(target, offset, count);
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] single = new byte[1];
    return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
  }

  /** Call it once: the buffers are then used by other streams. */
  @Override
  public void close() throws IOException {
    context.close();
    BUFFERS.returnBuffer(input);
    BUFFERS.returnBuffer(output);
    compressed.close();
  }
}
