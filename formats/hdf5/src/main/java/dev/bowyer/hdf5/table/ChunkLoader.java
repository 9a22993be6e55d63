package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.ChunkIndex;
import dev.bowyer.hdf5.file.ChunkLocation;
import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Reads and decodes the chunks of one dataset. It coalesces the reads of adjacent chunks. */
final class ChunkLoader {
  private static final int MAX_STORED_CHUNK_SIZE = 3 << 29;
  private static final int MAX_READ_AHEAD_CHUNK_COUNT = 4096;

  /** The largest gap that a coalesced read spans. Index nodes are stored between chunks. */
  private static final int MAX_GAP_SIZE = 8 << 10;

  /** The result of loading a chunk. */
  sealed interface Chunk {}

  /** The loader reuses the memory of {@code elements} after {@link #releaseChunk}. */
  record DecodedChunk(Slice elements, ScratchBuffer buffer) implements Chunk {}

  record UnwrittenChunk() implements Chunk {}

  record CorruptChunk(long offset, long length, String reason) implements Chunk {}

  private final ScanContext context;
  private final Dataset dataset;
  private final long[] chunkShape;
  private final int chunkSize;
  private final Deque<ScratchBuffer> bufferPool = new ArrayDeque<>();
  private @Nullable ChunkIndex index;

  private byte[] readBuffer = new byte[0];
  private long readBufferAddress;
  private int readBufferLength;

  /** The number of unreleased chunks that needed no decoding and are views of the read buffer. */
  private int readBufferReferenceCount;

  ChunkLoader(ScanContext context, Dataset dataset) {
    this.context = context;
    this.dataset = dataset;
    this.chunkShape = dataset.layout().chunkShape();
    this.chunkSize = (int) (SizeMath.multiplyAll(chunkShape) * dataset.type().size());
  }

  /**
   * Loads the chunk at {@code coordinates}.
   *
   * @param chunkRange the chunks that the caller will load in row-major order, for read-ahead
   */
  Chunk loadChunk(long[] coordinates, Hyperslab chunkRange) {
    ChunkLocation location = null;
    ScratchBuffer buffer = bufferPool.isEmpty() ? new ScratchBuffer() : bufferPool.pop();
    try {
      location = findChunk(coordinates);
      if (location == null) {
        bufferPool.push(buffer);
        return new UnwrittenChunk();
      }
      Slice elements = readStoredChunk(location, coordinates, chunkRange);
      if (dataset.layout().chunked()) {
        context.report.count(TableReader.CHUNKS_READ, 1);
        elements =
            context.filterPipeline.decodeChunk(
                dataset.filters(),
                location.filterMask(),
                elements,
                chunkSize,
                getUnpaddedSize(coordinates),
                buffer);
      }
      readBufferReferenceCount += buffer.contains(elements) ? 0 : 1;
      return new DecodedChunk(elements, buffer);
    } catch (BadFileException e) {
      bufferPool.push(buffer);
      long fileSize = context.file.getSize();
      long offset = location == null ? 0 : Math.max(0, Math.min(location.address(), fileSize));
      return new CorruptChunk(
          offset,
          location == null ? 0 : Math.min(location.size(), fileSize - offset),
          String.valueOf(e.getMessage()));
    }
  }

  /** Returns the size of a chunk up to its last element that is within the dataset. */
  private int getUnpaddedSize(long[] coordinates) {
    long lastIndex = 0;
    for (int axis = 0; axis < coordinates.length; axis++) {
      long remainingLength = dataset.shape()[axis] - coordinates[axis] * chunkShape[axis];
      lastIndex = lastIndex * chunkShape[axis] + Math.min(chunkShape[axis], remainingLength) - 1;
    }
    return (int) ((lastIndex + 1) * dataset.type().size());
  }

  /** Releases {@code chunk}. Its elements stay valid until the next call of {@link #loadChunk}. */
  @SuppressWarnings("ReferenceEquality")
  void releaseChunk(Chunk chunk) {
    if (chunk instanceof DecodedChunk decoded) {
      bufferPool.push(decoded.buffer);
      readBufferReferenceCount -= decoded.elements.array() == readBuffer ? 1 : 0;
    }
  }

  private @Nullable ChunkLocation findChunk(long[] coordinates) {
    if (index == null) {
      index = dataset.layout().indexSupplier().get();
    }
    return index.findChunk(coordinates);
  }

  private Slice readStoredChunk(ChunkLocation location, long[] coordinates, Hyperslab chunkRange) {
    context.file.checkBounds(location);
    long address = location.address();
    if (location.size() > MAX_STORED_CHUNK_SIZE) {
      throw new BadFileException(
          "Invalid size of chunk at byte %d: %d. Expected at most %d."
              .formatted(address, location.size(), MAX_STORED_CHUNK_SIZE));
    }
    int size = (int) location.size();
    if (size > context.maxReadAheadSize
        && dataset.layout().chunked()
        && !dataset.filters().isEmpty()) {
      // The chunk is decoded immediately, so all datasets can share one buffer of this size.
      byte[] sharedBuffer = context.filterPipeline.borrowInputBuffer(size);
      context.file.readBytes(address, sharedBuffer, size);
      return new Slice(sharedBuffer, 0, size);
    }
    if (address < readBufferAddress || address + size > readBufferAddress + readBufferLength) {
      // The read size starts at one chunk and grows, so that a query with a limit reads few bytes.
      long end =
          findReadAheadEnd(
              location,
              coordinates,
              chunkRange,
              Math.min(4L * readBufferLength, context.maxReadAheadSize));
      fillReadBuffer(address, (int) (end - address));
    }
    return new Slice(readBuffer, (int) (address - readBufferAddress), size);
  }

  private void fillReadBuffer(long address, int size) {
    if (readBufferReferenceCount > 0) {
      readBuffer = new byte[size];
      readBufferReferenceCount = 0;
    } else if (readBuffer.length < size) {
      // Allocates extra capacity, because runs of compressed chunks vary in size.
      readBuffer = new byte[(int) Math.max(size, Math.min(2L * size, context.maxReadAheadSize))];
    }
    context.file.readBytes(address, readBuffer, size);
    readBufferAddress = address;
    readBufferLength = size;
  }

  /**
   * Returns the end address of the selected chunks that follow {@code first} within {@code
   * maxSize}.
   */
  private long findReadAheadEnd(
      ChunkLocation first, long[] coordinates, Hyperslab chunkRange, long maxSize) {
    long end = first.address() + first.size();
    long maxEnd = Math.min(context.file.getSize(), first.address() + maxSize);
    long[] next = coordinates.clone();
    try {
      for (int i = 0;
          i < MAX_READ_AHEAD_CHUNK_COUNT && end < maxEnd && chunkRange.advanceCoordinates(next);
          i++) {
        long firstRow = next[0] * chunkShape[0];
        ChunkLocation location =
            context.rowFilter.findNextIndex(firstRow) < firstRow + chunkShape[0]
                ? findChunk(next)
                : null;
        if (location == null
            || location.address() < end
            || location.address() > end + MAX_GAP_SIZE
            || location.size() > maxEnd - location.address()) {
          break;
        }
        end = location.address() + location.size();
      }
      return end;
    } catch (BadFileException corruptIndex) {
      // loadChunk reports the error when it loads the affected chunk.
      return end;
    }
  }
}
