package dev.bowyer.hdf5.file;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** A version 2 B-tree. Both internal nodes and leaf nodes hold records. */
final class BTreeV2 {
  private static final int NODE_PREFIX_SIZE = 6;
  private static final int NODE_OVERHEAD = NODE_PREFIX_SIZE + 4;
  private static final int MAX_DEPTH = 63;

  private record NodePointer(long address, long recordCount, int depth) {}

  final int recordSize;
  private final AddressSpace addressSpace;
  private final NodePointer root;
  private final int countFieldSize;

  /** The size of a child pointer, indexed by the depth of the node that holds it. */
  private final int[] pointerSizes;

  private final LruCache<Cursor> nodeCache = LruCache.createBlockCache();

  BTreeV2(AddressSpace addressSpace, long address, int treeType) {
    this.addressSpace = addressSpace;
    Cursor header =
        addressSpace
            .readStructure(
                "B-tree header", address, 22 + addressSpace.addressSize + addressSpace.lengthSize)
            .expectSignature("BTHD")
            .verifyTrailingChecksum();
    header.readVersion(0, 0);
    header.checkEquals("tree type", header.readUInt8(), treeType);
    long nodeSize = header.readUInt32();
    recordSize = header.readUInt16();
    int depth = header.readUInt16();
    header.checkAtLeast("record size", recordSize, 1);
    header.checkAtLeast("node size", nodeSize, (long) NODE_OVERHEAD + recordSize);
    header.checkAtMost("depth", depth, MAX_DEPTH);
    root = new NodePointer(header.skip(2).readAddress(), header.readUInt16(), depth);

    long payloadSize = nodeSize - NODE_OVERHEAD;
    long subtreeCapacity = payloadSize / recordSize;
    countFieldSize = SizeMath.getFieldSize(subtreeCapacity);
    pointerSizes = new int[depth + 1];
    for (int level = 1; level <= depth; level++) {
      int pointerSize =
          addressSpace.addressSize
              + countFieldSize
              + (level > 1 ? SizeMath.getFieldSize(subtreeCapacity) : 0);
      long nodeCapacity = Math.max(0, payloadSize - pointerSize) / (recordSize + pointerSize);
      subtreeCapacity =
          SizeMath.add(SizeMath.multiply(nodeCapacity + 1, subtreeCapacity), nodeCapacity);
      pointerSizes[level] = pointerSize;
    }
  }

  /** Visits every record, in unspecified order. */
  void forEachRecord(Consumer<Cursor> visitor) {
    if (root.recordCount > 0) {
      visitNode(root, new HashSet<>(), visitor);
    }
  }

  private void visitNode(
      NodePointer pointer, Set<Long> visitedAddresses, Consumer<Cursor> visitor) {
    Cursor node = loadNode(pointer);
    node.checkNotVisited("node address", pointer.address, visitedAddresses);
    for (long i = 0; i < pointer.recordCount; i++) {
      visitor.accept(getRecord(node, i));
    }
    for (long i = 0; pointer.depth > 0 && i <= pointer.recordCount; i++) {
      visitNode(getChildPointer(pointer, node, i), visitedAddresses, visitor);
    }
  }

  /**
   * Finds one record by binary search.
   *
   * @param comparison returns a negative value for a record before the target, zero for the target,
   *     and a positive value for a record after it
   */
  Optional<Cursor> findRecord(ToIntFunction<Cursor> comparison) {
    NodePointer pointer = root;
    while (pointer.recordCount > 0) {
      Cursor node = loadNode(pointer);
      long low = 0;
      long high = pointer.recordCount;
      while (low < high) {
        long middle = (low + high) >>> 1;
        int order = comparison.applyAsInt(getRecord(node, middle));
        if (order == 0) {
          return Optional.of(getRecord(node, middle));
        } else if (order < 0) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      if (pointer.depth == 0) {
        break;
      }
      pointer = getChildPointer(pointer, node, low);
    }
    return Optional.empty();
  }

  private Cursor loadNode(NodePointer pointer) {
    long size =
        NODE_OVERHEAD
            + pointer.recordCount * recordSize
            + (pointer.recordCount + 1) * pointerSizes[pointer.depth];
    Cursor node =
        nodeCache.getOrLoad(
            pointer.address,
            () ->
                addressSpace
                    .readStructure("B-tree node", pointer.address, size)
                    .verifyTrailingChecksum());
    // A cached node has another size only if two different pointers lead to its address.
    node.checkEquals("node size", node.size() + 4L, size);
    return node.duplicateAt(0).expectSignature(pointer.depth == 0 ? "BTLF" : "BTIN");
  }

  private Cursor getRecord(Cursor node, long index) {
    return node.duplicateAt(NODE_PREFIX_SIZE + index * recordSize)
        .readStructure("B-tree record", recordSize);
  }

  private NodePointer getChildPointer(NodePointer parent, Cursor node, long index) {
    Cursor pointer =
        node.duplicateAt(
            NODE_PREFIX_SIZE
                + parent.recordCount * recordSize
                + index * pointerSizes[parent.depth]);
    return new NodePointer(
        pointer.readAddress(), pointer.readUnsigned(countFieldSize), parent.depth - 1);
  }
}
