package dev.bowyer.sdk.internal.io;

import dev.bowyer.sdk.Input;
import java.nio.ByteBuffer;

/** A file in memory. */
public record MemoryInput(String path, ByteBuffer content) implements Input {
  @Override
  public long length() {
    return content.limit();
  }

  @Override
  public int read(long position, ByteBuffer target) {
    int start = (int) Math.min(position, content.limit());
    int count = Math.min(target.remaining(), content.limit() - start);
    target.put(content.slice(start, count));
    return count;
  }
}
