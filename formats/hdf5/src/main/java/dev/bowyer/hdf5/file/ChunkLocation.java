package dev.bowyer.hdf5.file;

/**
 * The byte range of a stored chunk.
 *
 * @param filterMask has bit i set if filter i was not applied to this chunk
 */
public record ChunkLocation(long address, long size, int filterMask) {
  /** The {@code filterMask} of a chunk that is stored without any filter. */
  static final int SKIP_ALL_FILTERS = -1;
}
