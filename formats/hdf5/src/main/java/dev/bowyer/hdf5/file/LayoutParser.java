package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import java.util.Arrays;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Parses a data layout message of version 1 to 5. */
final class LayoutParser {
  private static final long MAX_CHUNK_SIZE = 1 << 30;
  private static final long CONTIGUOUS_BLOCK_SIZE = 256 << 10;
  private static final int COMPACT = 0;
  private static final int CONTIGUOUS = 1;
  private static final int CHUNKED = 2;
  private static final int VIRTUAL = 3;
  private static final ChunkIndex EMPTY_INDEX = coordinates -> null;

  /** A chunk index whose key is a linear chunk index instead of coordinates. */
  private interface LinearChunkIndex {
    @Nullable ChunkLocation findChunk(long linearIndex);
  }

  private final Cursor message;
  private final AddressSpace addressSpace;
  private final Dataspace dataspace;
  private final long[] shape;
  private final long elementSize;
  private final long datasetSize;
  private final boolean filtered;

  LayoutParser(Cursor message, Dataspace dataspace, long elementSize, boolean filtered) {
    this.message = message;
    this.addressSpace = message.addressSpace;
    this.dataspace = dataspace;
    this.shape = dataspace.shape();
    this.elementSize = elementSize;
    this.datasetSize = SizeMath.multiply(dataspace.getElementCount(), elementSize);
    this.filtered = filtered;
  }

  Layout parseLayout() {
    int version = message.readVersion(1, 5);
    if (version < 3) {
      return parseLegacyLayout();
    }
    int layoutClass = message.readUInt8();
    return switch (layoutClass) {
      case COMPACT -> createCompactLayout(message.readUInt16());
      case CONTIGUOUS -> createContiguousLayout(message.readAddress(), message.readLength());
      case CHUNKED ->
          version == 3
              ? parseBTreeV1Layout(message.readUInt8(), message.readAddress())
              : parseIndexedLayout();
      case VIRTUAL ->
          throw new BadFileException(
              "Virtual datasets are not supported. Read their source datasets.");
      default -> throw message.createError("layout class", layoutClass, "0 to 3");
    };
  }

  /** Parses a message of version 1 or 2. */
  private Layout parseLegacyLayout() {
    int dimensionCount = message.readUInt8();
    int layoutClass = message.readUInt8();
    message.skip(5);
    return switch (layoutClass) {
      case COMPACT -> createCompactLayout(message.skip(4L * dimensionCount).readUInt32());
      case CONTIGUOUS -> createContiguousLayout(message.readAddress(), datasetSize);
      case CHUNKED -> parseBTreeV1Layout(dimensionCount, message.readAddress());
      default -> throw message.createError("layout class", layoutClass, "0 to 2");
    };
  }

  private Layout createCompactLayout(long size) {
    message.checkAtMost("compact data size", size, message.remaining());
    return createContiguousLayout(message.getFileOffset(), size);
  }

  private Layout createContiguousLayout(long address, long size) {
    long[] blockShape = new long[shape.length];
    long maxLength = Math.max(1, CONTIGUOUS_BLOCK_SIZE / elementSize);
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      blockShape[axis] = Math.max(1, Math.min(shape[axis], maxLength));
      maxLength = blockShape[axis] < shape[axis] ? 1 : maxLength / blockShape[axis];
    }
    if (address == AddressSpace.UNDEFINED_ADDRESS || datasetSize == 0) {
      return new Layout(false, blockShape, () -> EMPTY_INDEX);
    }
    message.checkEquals("data size", size, datasetSize);
    addressSpace.checkBounds("dataset storage", address, size);
    ChunkIndex index =
        coordinates -> {
          long firstElement = 0;
          long elementCount = 1;
          for (int axis = 0; axis < shape.length; axis++) {
            long start = coordinates[axis] * blockShape[axis];
            firstElement = firstElement * shape[axis] + start;
            elementCount *= Math.min(blockShape[axis], shape[axis] - start);
          }
          return new ChunkLocation(
              address + firstElement * elementSize,
              elementCount * elementSize,
              ChunkLocation.SKIP_ALL_FILTERS);
        };
    return new Layout(false, blockShape, () -> index);
  }

  /** Reads the chunk shape. The message stores the element size as one more dimension. */
  private long[] readChunkShape(int dimensionCount, int fieldSize) {
    message.checkAtLeast("rank of a chunked dataset", shape.length, 1);
    message.checkEquals("chunk rank", dimensionCount - 1L, shape.length);
    message.checkAtMost("dimension field size", fieldSize, 8);
    long[] chunkShape =
        LongStream.generate(() -> message.readUnsigned(fieldSize)).limit(shape.length).toArray();
    message.checkEquals("element size", message.readUnsigned(fieldSize), elementSize);
    long chunkSize = computeChunkSize(chunkShape);
    if (chunkSize <= 0) {
      throw message.createError("chunk shape", Arrays.toString(chunkShape), "positive lengths");
    }
    if (chunkSize > MAX_CHUNK_SIZE) {
      throw new BadFileException(
          "A chunk of shape %s has %d bytes, which exceeds the limit of 1 GiB. Rewrite the dataset with smaller chunks using h5repack."
              .formatted(Arrays.toString(chunkShape), chunkSize));
    }
    return chunkShape;
  }

  private long computeChunkSize(long[] chunkShape) {
    return SizeMath.multiply(SizeMath.multiplyAll(chunkShape), elementSize);
  }

  private static Layout createChunkedLayout(
      long[] chunkShape, long indexAddress, Supplier<ChunkIndex> indexSupplier) {
    return new Layout(
        true,
        chunkShape,
        indexAddress == AddressSpace.UNDEFINED_ADDRESS ? () -> EMPTY_INDEX : indexSupplier);
  }

  private Layout parseBTreeV1Layout(int dimensionCount, long address) {
    long[] chunkShape = readChunkShape(dimensionCount, 4);
    return createChunkedLayout(
        chunkShape, address, () -> new BTreeV1ChunkIndex(addressSpace, address, chunkShape));
  }

  /** Parses a chunked layout of version 4 or 5, which has one of five index types. */
  private Layout parseIndexedLayout() {
    int flags = message.readUInt8();
    long[] chunkShape = readChunkShape(message.readUInt8(), message.readUInt8());
    ChunkEntryFormat entryFormat = new ChunkEntryFormat(filtered, computeChunkSize(chunkShape));
    int indexType = message.readUInt8();
    // The skipped bytes are index parameters that the header of the index repeats.
    LongFunction<ChunkIndex> indexFactory =
        switch (indexType) {
          case 1 -> parseSingleChunkIndex(chunkShape, (flags & 2) != 0);
          case 2 -> address -> createImplicitIndex(address, chunkShape);
          case 3 -> {
            message.skip(1);
            yield address ->
                adaptLinearIndex(
                    chunkShape, 0, new FixedArray(addressSpace, address, entryFormat)::findChunk);
          }
          case 4 -> {
            int unlimitedAxis = findUnlimitedAxis();
            message.skip(5);
            yield address ->
                adaptLinearIndex(
                    chunkShape,
                    unlimitedAxis,
                    new ExtensibleArray(addressSpace, address, entryFormat)::findChunk);
          }
          case 5 -> {
            message.skip(6);
            yield address -> openBTreeV2Index(address, entryFormat);
          }
          default -> throw message.createError("chunk index type", indexType, "1 to 5");
        };
    long indexAddress = message.readAddress();
    boolean hasUnfilteredEdgeChunks = (flags & 1) != 0;
    return createChunkedLayout(
        chunkShape,
        indexAddress,
        () -> {
          ChunkIndex index = indexFactory.apply(indexAddress);
          return hasUnfilteredEdgeChunks ? skipFiltersOfEdgeChunks(index, chunkShape) : index;
        });
  }

  private LongFunction<ChunkIndex> parseSingleChunkIndex(long[] chunkShape, boolean isFiltered) {
    for (int axis = 0; axis < shape.length; axis++) {
      message.checkAtLeast("axis length of the single chunk", chunkShape[axis], shape[axis]);
    }
    long size = isFiltered ? message.readLength() : computeChunkSize(chunkShape);
    int filterMask = isFiltered ? (int) message.readUInt32() : 0;
    return address -> coordinates -> new ChunkLocation(address, size, filterMask);
  }

  private ChunkIndex createImplicitIndex(long address, long[] chunkShape) {
    long size = computeChunkSize(chunkShape);
    return adaptLinearIndex(
        chunkShape,
        0,
        linearIndex -> new ChunkLocation(address + SizeMath.multiply(linearIndex, size), size, 0));
  }

  private int findUnlimitedAxis() {
    return IntStream.range(0, shape.length)
        .filter(axis -> dataspace.maxShape()[axis] == SizeMath.MAX_SIZE)
        .findFirst()
        .orElseThrow(() ->
            message.createError(
                "maximum shape for an extensible array index",
                Arrays.toString(dataspace.maxShape()),
                "an unlimited axis"));
  }

  /**
   * Linearizes chunk coordinates over the maximum shape, not the current shape, in row-major order
   * with {@code slowestAxis} moved first.
   */
  private ChunkIndex adaptLinearIndex(long[] chunkShape, int slowestAxis, LinearChunkIndex index) {
    long[] gridShape = new long[chunkShape.length];
    Arrays.setAll(
        gridShape, axis -> SizeMath.ceilDiv(dataspace.maxShape()[axis], chunkShape[axis]));
    return coordinates -> {
      long linearIndex = coordinates[slowestAxis];
      for (int axis = 0; axis < coordinates.length; axis++) {
        if (axis != slowestAxis) {
          linearIndex =
              SizeMath.add(SizeMath.multiply(linearIndex, gridShape[axis]), coordinates[axis]);
        }
      }
      return index.findChunk(linearIndex);
    };
  }

  private ChunkIndex openBTreeV2Index(long address, ChunkEntryFormat entryFormat) {
    BTreeV2 tree = new BTreeV2(addressSpace, address, filtered ? 11 : 10);
    int entrySize = tree.recordSize - 8 * shape.length;
    return coordinates ->
        tree.findRecord(
                candidate -> {
                  candidate.skip(entrySize);
                  int order = 0;
                  for (int axis = 0; order == 0 && axis < coordinates.length; axis++) {
                    order = Long.compare(candidate.readUnsigned(8), coordinates[axis]);
                  }
                  return order;
                })
            .map(entry -> entryFormat.readLocation(entry, entrySize))
            .orElse(null);
  }

  /** Wraps the index of a dataset whose writer stored partial edge chunks without filters. */
  private ChunkIndex skipFiltersOfEdgeChunks(ChunkIndex index, long[] chunkShape) {
    return coordinates -> {
      ChunkLocation location = index.findChunk(coordinates);
      boolean isPartial =
          IntStream.range(0, coordinates.length)
              .anyMatch(axis -> (coordinates[axis] + 1) * chunkShape[axis] > shape[axis]);
      return location != null && isPartial
          ? new ChunkLocation(location.address(), location.size(), ChunkLocation.SKIP_ALL_FILTERS)
          : location;
    };
  }
}
