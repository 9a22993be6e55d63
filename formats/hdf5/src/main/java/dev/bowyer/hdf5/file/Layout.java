package dev.bowyer.hdf5.file;

import java.util.function.Supplier;

/**
 * The storage layout of a dataset. Contiguous storage is split into blocks that are read as chunks.
 *
 * @param chunked whether the file stores chunks, which have their full size even at the edges
 * @param chunkShape the shape of a chunk or a block
 */
@SuppressWarnings("ArrayRecordComponent")
public record Layout(boolean chunked, long[] chunkShape, Supplier<ChunkIndex> indexSupplier) {}
