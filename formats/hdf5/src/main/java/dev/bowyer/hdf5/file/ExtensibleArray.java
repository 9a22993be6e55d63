package dev.bowyer.hdf5.file;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The chunk index of a dataset with one unlimited axis.
 *
 * <p>The index block holds the first entries. The other entries are in data blocks, which are
 * grouped into super blocks that each hold twice as many entries as the previous one. The index
 * block points directly to the data blocks of the first ("inline") super blocks, and to one
 * secondary block for each later super block.
 */
final class ExtensibleArray extends ArrayChunkIndex {
  private final int inlineEntryCount;
  private final int minEntriesPerBlock;
  private final int inlineSuperBlockCount;
  private final int inlineDataBlockCount;
  private final int superBlockCount;
  private final int blockPrefixSize;
  private final long entriesPerPage;
  private final long indexBlockAddress;

  ExtensibleArray(AddressSpace addressSpace, long address, ChunkEntryFormat entryFormat) {
    super(addressSpace, "extensible array chunk index", "EAHD", address, entryFormat);
    int indexBits = header.readUInt8();
    inlineEntryCount = header.readUInt8();
    minEntriesPerBlock = header.readUInt8();
    int minPointerCount = header.readUInt8();
    int pageBits = header.readUInt8();
    indexBlockAddress = header.skip(6L * addressSpace.lengthSize).readAddress();
    header.verifyChecksum();
    superBlockCount = 1 + indexBits - SizeMath.log2(minEntriesPerBlock);
    inlineSuperBlockCount = 2 * SizeMath.log2(minPointerCount);
    header.checkAtMost("index bit count", indexBits, 64);
    header.checkAtMost("page bit count", pageBits, 32);
    header.checkPowerOfTwo("minimum data block entry count", minEntriesPerBlock);
    header.checkPowerOfTwo("minimum secondary block pointer count", minPointerCount);
    header.checkAtLeast("super block count", superBlockCount, inlineSuperBlockCount);
    inlineDataBlockCount = 2 * (minPointerCount - 1);
    blockPrefixSize = prefixSize + (indexBits + 7) / 8;
    entriesPerPage = 1L << pageBits;
  }

  private static long countDataBlocks(int superBlockIndex) {
    return 1L << (superBlockIndex / 2);
  }

  @Override
  @Nullable ChunkLocation findChunk(long linearIndex) {
    if (indexBlockAddress == AddressSpace.UNDEFINED_ADDRESS) {
      return null;
    }
    long addressSize = addressSpace.addressSize;
    long pointersOffset = prefixSize + (long) inlineEntryCount * entrySize;
    Cursor indexBlock =
        readBlock(
            indexBlockAddress,
            pointersOffset
                + (inlineDataBlockCount + superBlockCount - inlineSuperBlockCount) * addressSize);
    indexBlock.expectSignature("EAIB");
    if (linearIndex < inlineEntryCount) {
      return readEntry(indexBlock.duplicateAt(prefixSize), linearIndex);
    }
    long relativeIndex = linearIndex - inlineEntryCount;
    int superBlockIndex = SizeMath.log2(relativeIndex / minEntriesPerBlock + 1);
    header.checkAtLeast("super block count", superBlockCount, superBlockIndex + 1L);
    relativeIndex -= minEntriesPerBlock * ((1L << superBlockIndex) - 1);
    long entriesPerBlock = (long) minEntriesPerBlock << ((superBlockIndex + 1) / 2);
    long blockIndex = relativeIndex / entriesPerBlock;
    long entryIndex = relativeIndex % entriesPerBlock;
    long pagesPerBlock = entriesPerBlock > entriesPerPage ? entriesPerBlock / entriesPerPage : 0;

    long dataBlockAddress;
    if (superBlockIndex < inlineSuperBlockCount) {
      long precedingBlockCount =
          IntStream.range(0, superBlockIndex).mapToLong(ExtensibleArray::countDataBlocks).sum();
      dataBlockAddress =
          indexBlock
              .duplicateAt(pointersOffset + (precedingBlockCount + blockIndex) * addressSize)
              .readAddress();
    } else {
      int pointerIndex = inlineDataBlockCount + superBlockIndex - inlineSuperBlockCount;
      long secondaryBlockAddress =
          indexBlock.duplicateAt(pointersOffset + pointerIndex * addressSize).readAddress();
      if (secondaryBlockAddress == AddressSpace.UNDEFINED_ADDRESS) {
        return null;
      }
      long blockCount = countDataBlocks(superBlockIndex);
      long addressesOffset = blockPrefixSize + blockCount * SizeMath.ceilDiv(pagesPerBlock, 8);
      Cursor secondaryBlock =
          readBlock(secondaryBlockAddress, addressesOffset + blockCount * addressSize)
              .expectSignature("EASB");
      if (pagesPerBlock > 0
          && !isPageInitialized(
              secondaryBlock.duplicateAt(blockPrefixSize),
              blockIndex * pagesPerBlock + entryIndex / entriesPerPage)) {
        return null;
      }
      dataBlockAddress =
          secondaryBlock.duplicateAt(addressesOffset + blockIndex * addressSize).readAddress();
    }
    if (dataBlockAddress == AddressSpace.UNDEFINED_ADDRESS) {
      return null;
    }
    if (pagesPerBlock > 0) {
      return readPagedEntry(
          dataBlockAddress + blockPrefixSize + 4, entriesPerPage, entriesPerBlock, entryIndex);
    }
    Cursor dataBlock =
        readBlock(dataBlockAddress, blockPrefixSize + entriesPerBlock * entrySize)
            .expectSignature("EADB");
    return readEntry(dataBlock.duplicateAt(blockPrefixSize), entryIndex);
  }
}
