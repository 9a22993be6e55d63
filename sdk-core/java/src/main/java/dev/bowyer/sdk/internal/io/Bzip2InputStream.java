package dev.bowyer.sdk.internal.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The content of a {@code .bz2} file, which returns every byte before a truncation and then throws.
 */
final class Bzip2InputStream extends InputStream {
  private final InputStream content;
  private @Nullable IOException failure;

  Bzip2InputStream(InputStream compressed) throws IOException {
    content = new BZip2CompressorInputStream(new BufferedInputStream(compressed), true);
  }

  @Override
  public int read() throws IOException {
    if (failure != null) {
      throw failure;
    }
    try {
      return content.read();
    } catch (IOException e) {
      failure = e;
      throw e;
    }
  }

  /** Returns the bytes before a failure, which the library's bulk read would drop. */
  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    return super.read(target, offset, length);
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}
