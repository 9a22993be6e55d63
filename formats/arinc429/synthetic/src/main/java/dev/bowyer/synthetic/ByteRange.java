package dev.bowyer.synthetic;

/** A byte range in a file. */
public record ByteRange(long offset, long length) {
  /** Returns the exclusive end offset. */
  public long end() {
    return offset + length;
  }
}
