package dev.bowyer.hdf5.file;

import org.jspecify.annotations.Nullable;

/** The encoding of a chunk location in a fixed array, an extensible array or a version 2 B-tree. */
record ChunkEntryFormat(boolean filtered, long chunkSize) {
  /**
   * The width of the size field varies with the layout version, so it is derived from {@code
   * entrySize}.
   */
  @Nullable ChunkLocation readLocation(Cursor entry, int entrySize) {
    int addressSize = entry.addressSpace.addressSize;
    if (filtered) {
      entry.checkRange(
          "entry size for filtered chunks", entrySize, addressSize + 5L, addressSize + 12L);
    } else {
      entry.checkEquals("entry size for unfiltered chunks", entrySize, addressSize);
    }
    long address = entry.readAddress();
    if (address == AddressSpace.UNDEFINED_ADDRESS) {
      return null;
    }
    return filtered
        ? new ChunkLocation(
            address, entry.readUnsigned(entrySize - addressSize - 4), (int) entry.readUInt32())
        : new ChunkLocation(address, chunkSize, 0);
  }
}
