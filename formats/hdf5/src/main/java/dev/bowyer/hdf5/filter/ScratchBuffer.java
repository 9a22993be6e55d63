package dev.bowyer.hdf5.filter;

import dev.bowyer.hdf5.file.Slice;

/** A reusable byte array that is reallocated when it is too small. */
public final class ScratchBuffer {
  private byte[] bytes = new byte[0];

  /** Returns an array of at least {@code size} bytes, with unspecified content. */
  public byte[] reserve(long size) {
    if (bytes.length < size) {
      // Geometric growth avoids one allocation for each slightly larger compressed chunk.
      bytes = new byte[Math.toIntExact(Math.max(size, bytes.length + bytes.length / 8L))];
    }
    return bytes;
  }

  /** Returns whether {@code slice} is backed by this buffer, so that the next use overwrites it. */
  @SuppressWarnings("ReferenceEquality")
  public boolean contains(Slice slice) {
    return slice.array() == bytes;
  }
}
