package dev.bowyer.sdk;

import java.io.Serializable;
import java.nio.ByteBuffer;

/** A small file that an option names. The driver reads it and ships its bytes to the tasks. */
public final class SideFile implements Serializable {
  private static final long serialVersionUID = 1;

  private final String path;
  private final byte[] content;

  /** Creates a side file from its content, which the caller must not change afterwards. */
  public SideFile(String path, byte[] content) {
    this.path = path;
    this.content = content;
  }

  /** Returns the path as the user gave it, for messages. */
  public String path() {
    return path;
  }

  /** Returns a read-only view of the content. */
  public ByteBuffer content() {
    return ByteBuffer.wrap(content).asReadOnlyBuffer();
  }
}
