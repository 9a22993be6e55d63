package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;

/** The heap that holds the links or attributes of an object that uses dense storage. */
final class FractalHeap {
  private static final int MAX_HEADER_SIZE = 160;
  private static final int HUGE_OBJECT_BTREE_TYPE = 1;

  private final AddressSpace addressSpace;
  private final boolean hasDirectBlockChecksums;
  private final long hugeObjectTreeAddress;
  private final int tableWidth;
  private final long startingBlockSize;
  private final int directRowCount;
  private final int offsetFieldSize;
  private final int lengthFieldSize;
  private final long rootAddress;
  private final int rootRowCount;

  /** Objects are read in hash order, which is random access, so the cache must hold all blocks. */
  private final LruCache<Cursor> blockCache = new LruCache<>(128 << 20, Cursor::size);

  private long totalObjectSize;

  FractalHeap(AddressSpace addressSpace, long address) {
    this.addressSpace = addressSpace;
    Cursor header =
        addressSpace
            .readPrefix("fractal heap header", address, MAX_HEADER_SIZE)
            .expectSignature("FRHP");
    header.readVersion(0, 0);
    if (header.skip(2).readUInt16() != 0) {
      throw new BadFileException(
          "The %s has a filter pipeline. Compressed links are not supported."
              .formatted(header.describeStructure()));
    }
    hasDirectBlockChecksums = (header.readUInt8() & 2) != 0;
    long maxManagedObjectSize = header.readUInt32();
    hugeObjectTreeAddress = header.skip(addressSpace.lengthSize).readAddress();
    tableWidth = header.skip(9L * addressSpace.lengthSize + addressSpace.addressSize).readUInt16();
    startingBlockSize = header.readLength();
    long maxDirectBlockSize = header.readLength();
    offsetFieldSize = (header.readUInt16() + 7) / 8;
    rootAddress = header.skip(2).readAddress();
    rootRowCount = header.readUInt16();
    header.verifyChecksum();
    header.checkPowerOfTwo("table width", tableWidth);
    header.checkPowerOfTwo("starting block size", startingBlockSize);
    header.checkRange(
        "maximum direct block size", maxDirectBlockSize, startingBlockSize, Integer.MAX_VALUE);
    header.checkAtMost("offset field size", offsetFieldSize, 8);
    directRowCount = SizeMath.log2(maxDirectBlockSize / startingBlockSize) + 2;
    lengthFieldSize =
        Math.min(
            (SizeMath.log2(maxDirectBlockSize) + 7) / 8,
            SizeMath.getFieldSize(maxManagedObjectSize));
  }

  /**
   * Returns the object that the remaining bytes of {@code heapId} identify. Read each object only
   * once: the total size of the objects read is checked against the file size.
   */
  Cursor readObject(String structureName, Cursor heapId) {
    int flags = heapId.readUInt8();
    Cursor object =
        switch (flags >> 4) {
          case 0 ->
              readManagedObject(
                  structureName,
                  heapId.readUnsigned(offsetFieldSize),
                  heapId.readUnsigned(lengthFieldSize));
          case 1 -> readHugeObject(structureName, heapId);
          case 2 -> heapId.readStructure(structureName, (flags & 15) + 1);
          default -> throw heapId.createError("heap ID type", flags >> 4, "0 to 2");
        };
    totalObjectSize += object.size();
    heapId.checkAtMost(
        "total size of fractal heap objects", totalObjectSize, addressSpace.fileSize);
    return object;
  }

  private Cursor readHugeObject(String structureName, Cursor heapId) {
    Cursor location = heapId;
    int locationSize = addressSpace.addressSize + addressSpace.lengthSize;
    if (heapId.remaining() < locationSize) {
      long key = heapId.readUnsigned(Math.min(8, heapId.remaining()));
      location =
          new BTreeV2(addressSpace, hugeObjectTreeAddress, HUGE_OBJECT_BTREE_TYPE)
              .findRecord(candidate -> Long.compare(candidate.skip(locationSize).readLength(), key))
              .orElseThrow(() ->
                  heapId.createError(
                      "huge object ID",
                      key,
                      "an ID in the B-tree at byte " + hugeObjectTreeAddress));
    }
    return addressSpace.readStructure(structureName, location.readAddress(), location.readLength());
  }

  /**
   * Descends the doubling table, in which the block size doubles with each row after the second.
   */
  private Cursor readManagedObject(String structureName, long offset, long length) {
    int prefixSize = 5 + addressSpace.addressSize + offsetFieldSize;
    long firstRowSize = startingBlockSize * tableWidth;
    long address = rootAddress;
    long blockSize = startingBlockSize;
    int rowCount = rootRowCount;
    while (rowCount > 0) {
      Cursor table =
          readIndirectBlock(
              address, prefixSize + (long) rowCount * tableWidth * addressSpace.addressSize + 4);
      int row = offset < firstRowSize ? 0 : SizeMath.log2(offset / firstRowSize) + 1;
      table.checkAtMost("row index of an object", row, rowCount - 1L);
      blockSize = startingBlockSize << Math.max(0, row - 1);
      offset -= row == 0 ? 0 : blockSize * tableWidth;
      long entryIndex = (long) row * tableWidth + offset / blockSize;
      address = table.duplicateAt(prefixSize + entryIndex * addressSpace.addressSize).readAddress();
      offset %= blockSize;
      rowCount = row < directRowCount ? 0 : row - SizeMath.log2(tableWidth);
    }
    return readDirectBlock(address, blockSize, prefixSize)
        .duplicateAt(offset)
        .readStructure(structureName, length);
  }

  private Cursor readIndirectBlock(long address, long size) {
    return blockCache.getOrLoad(
        address,
        () ->
            addressSpace
                .readStructure("fractal heap indirect block", address, size)
                .expectSignature("FHIB")
                .verifyTrailingChecksum());
  }

  private Cursor readDirectBlock(long address, long size, int prefixSize) {
    return blockCache.getOrLoad(
        address,
        () -> {
          Cursor block =
              addressSpace
                  .readStructure("fractal heap direct block", address, size)
                  .expectSignature("FHDB");
          if (hasDirectBlockChecksums) {
            block.duplicateAt(prefixSize).verifyEmbeddedChecksum();
          }
          return block;
        });
  }
}
