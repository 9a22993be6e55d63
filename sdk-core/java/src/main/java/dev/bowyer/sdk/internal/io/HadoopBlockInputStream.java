package dev.bowyer.sdk.internal.io;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.xerial.snappy.Snappy;

/**
 * The content of Hadoop's {@code .snappy} and {@code .lz4} files, which throws on truncated input.
 *
 * <p>A block is the length of its content, and then chunks that each follow their own length.
 */
final class HadoopBlockInputStream extends InputStream {
  /** Hadoop writes chunks of 256 KiB, by default. */
  private static final int MAX_CHUNK_LENGTH = 64 << 20;

  /** The maximum compression ratio of LZ4. */
  private static final int MAX_LZ4_RATIO = 255;

  @FunctionalInterface
  private interface ChunkDecompressor {
    /** Returns a chunk's content, and fails if that is longer than {@code maxLength}. */
    byte[] decompress(byte[] chunk, int maxLength) throws IOException;
  }

  private final DataInputStream compressed;
  private final ChunkDecompressor decompressor;
  private ByteBuffer content = ByteBuffer.allocate(0);
  private int remainingInBlock;

  private HadoopBlockInputStream(InputStream compressed, ChunkDecompressor decompressor) {
    this.compressed = new DataInputStream(compressed);
    this.decompressor = decompressor;
  }

  static HadoopBlockInputStream forLz4(InputStream compressed) {
    LZ4SafeDecompressor lz4 = LZ4Factory.safeInstance().safeDecompressor();
    return new HadoopBlockInputStream(
        compressed,
        (chunk, maxLength) ->
            lz4.decompress(chunk, (int) Math.min(maxLength, (long) MAX_LZ4_RATIO * chunk.length)));
  }

  /** Hadoop's decompressor would let a long chunk write past the end of its native buffer. */
  static HadoopBlockInputStream forSnappy(InputStream compressed) {
    return new HadoopBlockInputStream(
        compressed,
        (chunk, maxLength) -> {
          long length = Integer.toUnsignedLong(Snappy.uncompressedLength(chunk));
          if (length > maxLength) {
            throw new IOException(
                "chunk length "
                    + length
                    + " exceeds the "
                    + maxLength
                    + " bytes left in its block");
          }
          return Snappy.uncompress(chunk);
        });
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    while (!content.hasRemaining() && length > 0) {
      if (remainingInBlock != 0) {
        content = decompress(readExactly(readChunkLength()));
        remainingInBlock -= content.remaining();
        continue;
      }
      int first = compressed.read();
      if (first < 0) {
        return -1;
      }
      remainingInBlock =
          ByteBuffer.allocate(Integer.BYTES).put((byte) first).put(readExactly(3)).getInt(0);
    }
    int count = Math.min(length, content.remaining());
    content.get(target, offset, count);
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] single = new byte[1];
    return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
  }

  @Override
  public void close() throws IOException {
    compressed.close();
  }

  private ByteBuffer decompress(byte[] chunk) throws IOException {
    try {
      return ByteBuffer.wrap(
          decompressor.decompress(chunk, Math.min(remainingInBlock, MAX_CHUNK_LENGTH)));
    } catch (IOException | LZ4Exception e) {
      throw new IOException("corrupt block (" + e.getMessage() + ")", e);
    }
  }

  private int readChunkLength() throws IOException {
    int length = ByteBuffer.wrap(readExactly(Integer.BYTES)).getInt();
    if (remainingInBlock < 0 || length < 1 || length > MAX_CHUNK_LENGTH) {
      throw new IOException(
          ("invalid block length %s or chunk length %s. Expected Hadoop's block format;"
                  + " if a command-line tool wrote the file, decompress it first")
              .formatted(remainingInBlock, length));
    }
    return length;
  }

  private byte[] readExactly(int length) throws IOException {
    byte[] bytes = compressed.readNBytes(length);
    if (bytes.length < length) {
      throw new IOException("the file ends inside a block");
    }
    return bytes;
  }
}
