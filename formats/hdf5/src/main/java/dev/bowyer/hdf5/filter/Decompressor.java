package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.checkRange;
import static dev.bowyer.hdf5.filter.FilterErrors.createChecksumError;
import static dev.bowyer.hdf5.filter.FilterErrors.createError;
import static dev.bowyer.hdf5.filter.FilterErrors.createOverflowError;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.sdk.BadFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.Adler32;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Decompresses each {@link Codec}, and owns the native contexts of zlib and zstd. */
final class Decompressor implements AutoCloseable {
  /**
   * The zlib header bits for the method, the top bit of the window size and the dictionary flag.
   */
  private static final int ZLIB_HEADER_MASK = 0x8f20;

  private static final int ZLIB_DEFLATE_HEADER = 0x0800;
  private static final int CHECKSUM_BLOCK_SIZE = 4096;

  private @Nullable Inflater inflater;
  private @Nullable ZstdDecompressCtx zstdContext;

  /** Decompresses into at most {@code capacity} bytes, and returns the decompressed size. */
  int decompress(Codec codec, Slice input, byte[] output, int offset, int capacity) {
    Objects.checkFromIndexSize(offset, capacity, output.length);
    try {
      return switch (codec) {
        case DEFLATE -> decompressZlib(input, output, offset, capacity);
        case LZ4 ->
            LZ4Factory.fastestInstance()
                .safeDecompressor()
                .decompress(
                    input.array(), input.offset(), input.length(), output, offset, capacity);
        case ZSTD ->
            getZstdContext()
                .decompressByteArray(
                    output, offset, capacity, input.array(), input.offset(), input.length());
        case SNAPPY -> decompressSnappy(input, output, offset, capacity);
        case LZF -> FastLz.decompress(input, output, offset, capacity, /* isBloscLz= */ false);
        case BLOSCLZ -> FastLz.decompress(input, output, offset, capacity, /* isBloscLz= */ true);
      };
    } catch (DataFormatException | LZ4Exception | ZstdException | IOException e) {
      throw new BadFileException(
          "Invalid %s data of %d bytes: %s.".formatted(codec, input.length(), e.getMessage()), e);
    }
  }

  /** Decompresses a block that must produce exactly {@code size} bytes. */
  void decompressExactly(Codec codec, Slice input, byte[] output, int offset, int size) {
    int actualSize = decompress(codec, input, output, offset, size);
    if (actualSize != size) {
      throw createError("decompressed block size", actualSize, Integer.toString(size));
    }
  }

  /** Like {@link #decompressExactly}, for formats that store an incompressible block verbatim. */
  void decompressOrCopy(Codec codec, Slice input, byte[] output, int offset, int size) {
    if (input.length() == size) {
      System.arraycopy(input.array(), input.offset(), output, offset, size);
    } else {
      decompressExactly(codec, input, output, offset, size);
    }
  }

  /** Verifies the zlib wrapper here, because the JVM's Adler-32 is vectorized and zlib's is not. */
  private int decompressZlib(Slice input, byte[] output, int offset, int capacity)
      throws DataFormatException {
    ByteBuffer stream = input.asByteBuffer();
    int header = stream.getShort() & 0xffff;
    if ((header & ZLIB_HEADER_MASK) != ZLIB_DEFLATE_HEADER || header % 31 != 0) {
      throw createError(
          "zlib header", "0x%04x".formatted(header), "a deflate header such as 0x789c");
    }
    if (inflater == null) {
      inflater = new Inflater(/* nowrap= */ true);
    }
    inflater.reset();
    inflater.setInput(stream);
    int size = inflater.inflate(output, offset, capacity);
    if (!inflater.finished()) {
      throw size == capacity
          ? createOverflowError(capacity)
          : createError(
              "deflate stream", "truncated after " + input.length() + " bytes", "a final block");
    }
    Adler32 checksum = new Adler32();
    // Only JIT-compiled code uses the intrinsic, and one call per chunk does not trigger the JIT.
    for (int position = 0; position < size; position += CHECKSUM_BLOCK_SIZE) {
      checksum.update(output, offset + position, Math.min(CHECKSUM_BLOCK_SIZE, size - position));
    }
    int storedChecksum = stream.getInt();
    if (storedChecksum != (int) checksum.getValue()) {
      throw createChecksumError(storedChecksum, (int) checksum.getValue());
    }
    return size;
  }

  private ZstdDecompressCtx getZstdContext() {
    if (zstdContext == null) {
      zstdContext = new ZstdDecompressCtx();
    }
    return zstdContext;
  }

  private static int decompressSnappy(Slice input, byte[] output, int offset, int capacity)
      throws IOException {
    // snappy-java writes the size that the input declares without checking the array bounds.
    int declaredSize = Snappy.uncompressedLength(input.array(), input.offset(), input.length());
    checkRange("decompressed size in snappy header", declaredSize, 0, capacity);
    return Snappy.uncompress(input.array(), input.offset(), input.length(), output, offset);
  }

  @Override
  public void close() {
    if (inflater != null) {
      inflater.end();
    }
    if (zstdContext != null) {
      zstdContext.close();
    }
  }
}
