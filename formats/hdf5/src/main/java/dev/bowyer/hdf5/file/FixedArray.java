package dev.bowyer.hdf5.file;

import org.jspecify.annotations.Nullable;

/** The chunk index of a dataset without an unlimited axis. */
final class FixedArray extends ArrayChunkIndex {
  private final long entriesPerPage;
  private final long entryCount;
  private final long dataBlockAddress;

  FixedArray(AddressSpace addressSpace, long address, ChunkEntryFormat entryFormat) {
    super(addressSpace, "fixed array chunk index", "FAHD", address, entryFormat);
    int pageBits = header.readUInt8();
    entryCount = header.readLength();
    dataBlockAddress = header.readAddress();
    header.verifyChecksum();
    header.checkAtMost("page bit count", pageBits, 32);
    entriesPerPage = 1L << pageBits;
  }

  @Override
  @Nullable ChunkLocation findChunk(long linearIndex) {
    header.checkAtLeast("entry count", entryCount, linearIndex + 1);
    if (dataBlockAddress == AddressSpace.UNDEFINED_ADDRESS) {
      return null;
    }
    boolean isPaged = entryCount > entriesPerPage;
    long blockSize =
        prefixSize
            + (isPaged ? SizeMath.ceilDiv(entryCount, 8 * entriesPerPage) : entryCount * entrySize);
    Cursor dataBlock =
        readBlock(dataBlockAddress, blockSize).expectSignature("FADB").duplicateAt(prefixSize);
    if (!isPaged) {
      return readEntry(dataBlock, linearIndex);
    }
    return isPageInitialized(dataBlock, linearIndex / entriesPerPage)
        ? readPagedEntry(dataBlockAddress + blockSize + 4, entriesPerPage, entryCount, linearIndex)
        : null;
  }
}
