package dev.bowyer.hdf5.file;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The chunk index of the oldest file format, which most files still use. */
final class BTreeV1ChunkIndex implements ChunkIndex {
  /** A node and its keys, as {@code rank} chunk coordinates for each child. */
  @SuppressWarnings("ArrayRecordComponent")
  private record ParsedNode(BTreeV1Node node, long[] keys) {}

  private final AddressSpace addressSpace;
  private final long rootAddress;
  private final long[] chunkShape;
  private final int rank;
  private final LruCache<ParsedNode> nodeCache =
      new LruCache<>(256 << 10, parsed -> 2L * parsed.node.entries().size() + 128);

  BTreeV1ChunkIndex(AddressSpace addressSpace, long rootAddress, long[] chunkShape) {
    this.addressSpace = addressSpace;
    this.rootAddress = rootAddress;
    this.chunkShape = chunkShape;
    this.rank = chunkShape.length;
  }

  @Override
  public @Nullable ChunkLocation findChunk(long[] coordinates) {
    ParsedNode current = loadNode(rootAddress);
    while (true) {
      int index = findFloorIndex(current, coordinates);
      if (index < 0) {
        return null;
      }
      if (current.node.level() == 0) {
        if (compareKeys(current.keys, index, coordinates, 0) != 0) {
          return null;
        }
        Cursor key = current.node.getKey(index);
        return new ChunkLocation(
            current.node.getChildAddress(index), key.readUInt32(), (int) key.readUInt32());
      }
      ParsedNode child = loadNode(current.node.getChildAddress(index));
      Cursor entries = child.node.checkChildOf(current.node).entries();
      entries.checkAtLeast("child count", child.node.childCount(), 1);
      if (compareKeys(child.keys, 0, current.keys, index) < 0) {
        throw entries.createError(
            "first key",
            formatKey(child.keys, 0),
            "at least the key in the parent node, " + formatKey(current.keys, index));
      }
      current = child;
    }
  }

  /**
   * Returns the index of the last key that is at most {@code coordinates}, or -1 if there is none.
   */
  private int findFloorIndex(ParsedNode parsed, long[] coordinates) {
    int low = 0;
    int high = parsed.node.childCount();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compareKeys(parsed.keys, middle, coordinates, 0) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  private int compareKeys(long[] left, int i, long[] right, int j) {
    return Arrays.compare(left, i * rank, (i + 1) * rank, right, j * rank, (j + 1) * rank);
  }

  private String formatKey(long[] keys, int index) {
    return "chunk " + Arrays.toString(Arrays.copyOfRange(keys, index * rank, (index + 1) * rank));
  }

  private ParsedNode loadNode(long address) {
    return nodeCache.getOrLoad(address, () -> parseNode(address));
  }

  /**
   * Validates the keys: a node has no checksum, and a corrupt key would read as an unwritten chunk.
   */
  private ParsedNode parseNode(long address) {
    BTreeV1Node node =
        BTreeV1Node.read(addressSpace, address, BTreeV1Node.CHUNK_NODE_TYPE, 8 + 8 * (rank + 1));
    long[] keys = new long[node.childCount() * rank];
    for (int i = 0; i < node.childCount(); i++) {
      Cursor key = node.getKey(i).skip(8);
      for (int axis = 0; axis < rank; axis++) {
        long start = key.readUnsigned(8);
        if (start % chunkShape[axis] != 0) {
          throw key.createError(
              "chunk offset on axis " + axis, start, "a multiple of " + chunkShape[axis]);
        }
        keys[i * rank + axis] = start / chunkShape[axis];
      }
      if (i > 0 && compareKeys(keys, i - 1, keys, i) >= 0) {
        throw key.createError(
            "key " + i, formatKey(keys, i), "a key after " + formatKey(keys, i - 1));
      }
    }
    return new ParsedNode(node, keys);
  }
}
