package dev.bowyer.hdf5.file;

/** A node of a version 1 B-tree, which indexes the links of a group or the chunks of a dataset. */
record BTreeV1Node(int level, int childCount, int keySize, Cursor entries) {
  static final int GROUP_NODE_TYPE = 0;
  static final int CHUNK_NODE_TYPE = 1;

  static BTreeV1Node read(AddressSpace addressSpace, long address, int nodeType, int keySize) {
    String structureName = nodeType == GROUP_NODE_TYPE ? "group B-tree node" : "chunk B-tree node";
    int prefixSize = 8 + 2 * addressSpace.addressSize;
    Cursor prefix =
        addressSpace.readStructure(structureName, address, prefixSize).expectSignature("TREE");
    prefix.checkEquals("node type", prefix.readUInt8(), nodeType);
    int level = prefix.readUInt8();
    int childCount = prefix.readUInt16();
    long size = (long) childCount * (keySize + addressSpace.addressSize) + keySize;
    return new BTreeV1Node(
        level,
        childCount,
        keySize,
        addressSpace.readStructure(structureName, address + prefixSize, size));
  }

  Cursor getKey(int index) {
    return entries.duplicateAt((long) index * (keySize + entries.addressSpace.addressSize));
  }

  long getChildAddress(int index) {
    return getKey(index).skip(keySize).readAddress();
  }

  /** Checks that this node is one level below {@code parent}, which rules out a cycle. */
  BTreeV1Node checkChildOf(BTreeV1Node parent) {
    entries.checkEquals("node level", level, parent.level - 1L);
    return this;
  }
}
