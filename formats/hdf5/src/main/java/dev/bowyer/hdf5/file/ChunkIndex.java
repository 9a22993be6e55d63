package dev.bowyer.hdf5.file;

import org.jspecify.annotations.Nullable;

/**
 * Locates the chunks of a dataset. A lookup reads only the index nodes on the path to its chunk.
 */
public interface ChunkIndex {
  /**
   * Returns the location of a chunk, or null if it was never written.
   *
   * @param coordinates the position of the chunk on each axis, in units of chunks
   */
  @Nullable ChunkLocation findChunk(long[] coordinates);
}
