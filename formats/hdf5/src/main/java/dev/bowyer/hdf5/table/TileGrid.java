package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.SizeMath;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Partitions the rows of a table into tiles at chunk boundaries. A tile is the unit of work that is
 * assigned to a task.
 *
 * <p>A tile is one chunk long on the first axis and spans the other row axes, so that rows are in
 * row-major order. It is split on the other axes only if it would exceed {@link #MAX_TILE_SIZE}.
 * Tiles depend on the file and the options, never on the query.
 */
final class TileGrid {
  private static final long MAX_TILE_SIZE = 64 << 20;

  /** Tiles align with the chunks of all datasets only if that leaves at least this many tiles. */
  private static final long MIN_ALIGNED_TILE_COUNT = 64;

  /** A dataset is minor if another one has rows that are at least this many times as large. */
  private static final long MINOR_DATASET_RATIO = 16;

  /** The maximum size of a row of chunks that several tasks may decode redundantly. */
  private static final long MAX_REDUNDANT_DECODE_SIZE = 4 << 20;

  private final Hyperslab rows;
  private final long[] tileShape;
  private final Hyperslab grid;

  TileGrid(Table table) {
    rows = Hyperslab.ofShape(table.rowShape());
    List<Dataset> majorDatasets = findMajorDatasets(table);
    List<Dataset> chunkedDatasets =
        majorDatasets.stream().filter(dataset -> dataset.layout().chunked()).toList();
    List<Dataset> alignedDatasets = chunkedDatasets.isEmpty() ? majorDatasets : chunkedDatasets;
    long rowSize =
        alignedDatasets.stream()
            .mapToLong(dataset -> dataset.getRowSize(rows.getRank()))
            .reduce(0, SizeMath::add);
    tileShape = Arrays.stream(table.rowShape()).map(length -> Math.max(1, length)).toArray();
    tileShape[0] = computeAlignment(alignedDatasets, 0);
    for (int axis = 1; axis < tileShape.length; axis++) {
      long tileSize = SizeMath.multiply(SizeMath.multiplyAll(tileShape), rowSize);
      if (tileSize > MAX_TILE_SIZE) {
        long alignment = computeAlignment(alignedDatasets, axis);
        tileShape[axis] =
            Math.max(1, MAX_TILE_SIZE / (tileSize / tileShape[axis]) / alignment) * alignment;
      }
    }
    grid = rows.getOverlappingCells(tileShape);
  }

  /**
   * Returns the datasets whose chunk boundaries determine the tiles. One chunk of labels or
   * timestamps can span gigabytes of another dataset, and decoding it in several tasks is cheaper
   * than assigning all of those rows to one task.
   */
  private static List<Dataset> findMajorDatasets(Table table) {
    List<Dataset> fullDatasets = table.getFullDatasets();
    long maxRowSize =
        fullDatasets.stream().mapToLong(dataset -> dataset.getRowSize(1)).max().orElse(0);
    return fullDatasets.stream()
        .filter(dataset -> {
          long rowsPerChunk = Math.min(dataset.shape()[0], dataset.layout().chunkShape()[0]);
          return dataset.getRowSize(1) > maxRowSize / MINOR_DATASET_RATIO
              || SizeMath.multiply(rowsPerChunk, dataset.getRowSize(1)) > MAX_REDUNDANT_DECODE_SIZE;
        })
        .toList();
  }

  /**
   * Returns the least common multiple of the chunk lengths on {@code axis}, or the maximum chunk
   * length if the multiple leaves too few tiles.
   */
  private long computeAlignment(List<Dataset> datasets, int axis) {
    long axisLength = Math.max(1, rows.getLength(axis));
    long maxChunkLength = 1;
    long commonMultiple = 1;
    for (Dataset dataset : datasets) {
      long chunkLength = dataset.layout().chunkShape()[axis];
      maxChunkLength = Math.max(maxChunkLength, chunkLength);
      long commonDivisor =
          BigInteger.valueOf(commonMultiple).gcd(BigInteger.valueOf(chunkLength)).longValue();
      commonMultiple = SizeMath.multiply(commonMultiple, chunkLength / commonDivisor);
    }
    return Math.min(
        axisLength,
        commonMultiple <= axisLength / MIN_ALIGNED_TILE_COUNT ? commonMultiple : maxChunkLength);
  }

  /**
   * Returns the rows of the tiles between two fractions of the table. The fractions are clamped to
   * the range 0 to 1.
   */
  Iterator<Hyperslab> getRegions(double startFraction, double endFraction) {
    long startTile = toTileIndex(startFraction);
    long endTile = toTileIndex(endFraction);
    if (grid.getElementCount() == grid.getLength(0)) {
      return List.of(getFirstAxisRange(startFraction, endFraction)).iterator();
    }
    return LongStream.range(startTile, endTile)
        .mapToObj(tileIndex ->
            Hyperslab.ofGridCell(grid.toCoordinates(tileIndex), tileShape).intersect(rows))
        .iterator();
  }

  /** Returns the rows whose index on the first axis occurs in {@link #getRegions}. */
  Hyperslab getFirstAxisRange(double startFraction, double endFraction) {
    long tilesPerStep = grid.getElementCount() / grid.getLength(0);
    return rows.restrictFirstAxis(
        toTileIndex(startFraction) / tilesPerStep * tileShape[0],
        SizeMath.ceilDiv(toTileIndex(endFraction), tilesPerStep) * tileShape[0]);
  }

  private long toTileIndex(double fraction) {
    return fraction >= 1
        ? grid.getElementCount()
        : Math.max(0, Math.round(fraction * (double) grid.getElementCount()));
  }
}
