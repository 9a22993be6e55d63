package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;
import dev.bowyer.hdf5.table.ChunkLoader.Chunk;
import dev.bowyer.hdf5.table.ChunkLoader.CorruptChunk;
import dev.bowyer.hdf5.table.ChunkLoader.DecodedChunk;
import dev.bowyer.hdf5.table.ChunkLoader.UnwrittenChunk;
import java.util.Map;
import java.util.TreeMap;

/** Assembles the rows of a dataset from its chunks, and caches each chunk until its last row. */
final class DatasetRowSource implements RowSource {
  private static final long CACHE_ENTRY_OVERHEAD = 256;

  private final ScanContext context;
  private final Dataset dataset;
  private final int rowAxisCount;
  private final int elementSize;
  private final int rowSize;
  private final long[] chunkShape;
  private final Hyperslab datasetBounds;
  private final Hyperslab chunkGrid;
  private final ChunkLoader loader;

  /** The chunks that a later batch needs, by linear index in {@link #chunkGrid}. */
  private final TreeMap<Long, Chunk> chunkCache = new TreeMap<>();

  private final ScratchBuffer rowBuffer = new ScratchBuffer();
  private Hyperslab region;
  private Hyperslab regionChunks;

  DatasetRowSource(ScanContext context, Dataset dataset, int rowAxisCount) {
    this.context = context;
    this.dataset = dataset;
    this.rowAxisCount = Math.min(rowAxisCount, dataset.getRank());
    elementSize = (int) dataset.type().size();
    rowSize = (int) dataset.getRowSize(rowAxisCount);
    chunkShape = dataset.layout().chunkShape();
    datasetBounds = Hyperslab.ofShape(dataset.shape());
    chunkGrid = datasetBounds.getOverlappingCells(chunkShape);
    loader = new ChunkLoader(context, dataset);
    region = datasetBounds;
    regionChunks = chunkGrid;
  }

  @Override
  public int getStride() {
    return dataset.getRank() == 0 ? 0 : rowSize;
  }

  @Override
  public void startRegion(Hyperslab rows) {
    evictChunksBefore(Long.MAX_VALUE);
    region = datasetBounds.intersect(rows);
    regionChunks = region.getOverlappingCells(chunkShape);
  }

  @Override
  public Slice readRows(Hyperslab batch, ChunkErrorHandler errorHandler) {
    if (rowSize == 0) {
      return Slice.EMPTY;
    }
    Hyperslab target = datasetBounds.intersect(batch);
    int size = (int) target.getElementCount() * elementSize;
    Hyperslab batchChunks = target.getOverlappingCells(chunkShape);
    long[] coordinates = batchChunks.start().clone();
    if (coordinates.length > 0) {
      // The row filter may have skipped the last rows of some cached chunks.
      evictChunksBefore(coordinates[0] * (chunkGrid.getElementCount() / chunkGrid.getLength(0)));
    }
    long firstRowOfCorruptChunk = -1;
    do {
      Hyperslab chunkBounds = Hyperslab.ofGridCell(coordinates, chunkShape);
      Hyperslab overlap = chunkBounds.intersect(target);
      long firstRow = batch.getLeadingAxes(rowAxisCount).toLinearIndex(overlap.start());
      if (firstRow == firstRowOfCorruptChunk) {
        continue;
      }
      Chunk chunk = getChunk(coordinates, isLastUse(chunkBounds, target));
      if (chunk instanceof CorruptChunk corrupt) {
        firstRowOfCorruptChunk = firstRow;
        Hyperslab chunkRows = chunkBounds.intersect(datasetBounds).getLeadingAxes(rowAxisCount);
        String rows = rowAxisCount == 0 ? "" : "rows " + chunkRows + " of ";
        String reason = "Cannot read %s%s. %s".formatted(rows, dataset.path(), corrupt.reason());
        errorHandler.addChunk(chunkRows, corrupt.offset(), corrupt.length(), reason);
      } else if (chunk instanceof DecodedChunk decoded) {
        HyperslabCopier copier = new HyperslabCopier(overlap, chunkBounds, target, elementSize);
        if (batchChunks.getElementCount() == 1 && copier.isContiguous()) {
          return copier.sliceSource(decoded.elements());
        }
        copier.copySelection(decoded.elements(), rowBuffer.reserve(size));
      } else {
        new HyperslabCopier(overlap, chunkBounds, target, elementSize)
            .fillSelection(dataset.fillValue(), rowBuffer.reserve(size));
      }
    } while (batchChunks.advanceCoordinates(coordinates));
    return new Slice(rowBuffer.reserve(size), 0, size);
  }

  /** Batches are in row-major order, so the one with the last row of a chunk is its last user. */
  private boolean isLastUse(Hyperslab chunkBounds, Hyperslab target) {
    for (int axis = 0; axis < rowAxisCount; axis++) {
      if (target.end()[axis] < Math.min(chunkBounds.end()[axis], region.end()[axis])) {
        return false;
      }
    }
    return true;
  }

  /** Returns a chunk that stays valid until the next call. */
  private Chunk getChunk(long[] coordinates, boolean isLastUse) {
    long linearIndex = chunkGrid.toLinearIndex(coordinates);
    Chunk chunk = chunkCache.get(linearIndex);
    if (chunk != null) {
      if (isLastUse) {
        evictChunk(linearIndex, chunk);
      }
      return chunk;
    }
    chunk = loader.loadChunk(coordinates, regionChunks);
    if (!isLastUse
        && !(chunk instanceof UnwrittenChunk)
        && (chunkCache.isEmpty() || context.checkCacheCapacity(getCacheSize(chunk)))) {
      chunkCache.put(linearIndex, chunk);
      context.addCachedBytes(getCacheSize(chunk));
    } else {
      loader.releaseChunk(chunk);
    }
    return chunk;
  }

  private void evictChunksBefore(long linearIndex) {
    while (!chunkCache.isEmpty() && chunkCache.firstKey() < linearIndex) {
      Map.Entry<Long, Chunk> first = chunkCache.firstEntry();
      evictChunk(first.getKey(), first.getValue());
    }
  }

  private void evictChunk(long linearIndex, Chunk chunk) {
    chunkCache.remove(linearIndex);
    context.addCachedBytes(-getCacheSize(chunk));
    loader.releaseChunk(chunk);
  }

  private static long getCacheSize(Chunk chunk) {
    return CACHE_ENTRY_OVERHEAD
        + (chunk instanceof DecodedChunk decoded ? decoded.elements().length() : 0);
  }
}
