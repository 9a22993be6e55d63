package dev.bowyer.hdf5.file;

import org.jspecify.annotations.Nullable;

/** The checksummed blocks and entry pages that the fixed array and the extensible array share. */
abstract class ArrayChunkIndex {
  private static final int MAX_HEADER_SIZE = 80;

  /** The array header, positioned after the entry size field. */
  final Cursor header;

  final AddressSpace addressSpace;
  final int entrySize;

  /** The size of the fields that start each block: signature, version, client, header address. */
  final int prefixSize;

  private final String structureName;
  private final ChunkEntryFormat entryFormat;
  private final LruCache<Cursor> blockCache = LruCache.createBlockCache();

  ArrayChunkIndex(
      AddressSpace addressSpace,
      String structureName,
      String signature,
      long address,
      ChunkEntryFormat entryFormat) {
    this.addressSpace = addressSpace;
    this.structureName = structureName;
    this.entryFormat = entryFormat;
    header =
        addressSpace.readPrefix(structureName, address, MAX_HEADER_SIZE).expectSignature(signature);
    header.readVersion(0, 0);
    entrySize = header.skip(1).readUInt8();
    prefixSize = 6 + addressSpace.addressSize;
  }

  /** Returns the location of the chunk at {@code linearIndex}, or null if it was never written. */
  abstract @Nullable ChunkLocation findChunk(long linearIndex);

  /** Reads {@code size} bytes and verifies the checksum that follows them. */
  final Cursor readBlock(long address, long size) {
    return blockCache
        .getOrLoad(
            address,
            () ->
                addressSpace
                    .readStructure(structureName, address, size + 4)
                    .verifyTrailingChecksum())
        .duplicateAt(0);
  }

  final @Nullable ChunkLocation readEntry(Cursor entries, long index) {
    return entryFormat.readLocation(entries.skip(index * entrySize), entrySize);
  }

  /**
   * Reads entry {@code index} of {@code entryCount} from the pages that start at {@code address}.
   */
  final @Nullable ChunkLocation readPagedEntry(
      long address, long entriesPerPage, long entryCount, long index) {
    long pageIndex = index / entriesPerPage;
    long pageEntryCount = Math.min(entriesPerPage, entryCount - pageIndex * entriesPerPage);
    long pageAddress = address + SizeMath.multiply(pageIndex, entriesPerPage * entrySize + 4);
    return readEntry(readBlock(pageAddress, pageEntryCount * entrySize), index % entriesPerPage);
  }

  static boolean isPageInitialized(Cursor bitmap, long pageIndex) {
    return (bitmap.skip(pageIndex / 8).readUInt8() & 0x80 >> (pageIndex % 8)) != 0;
  }
}
