package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.checkPositive;
import static dev.bowyer.hdf5.filter.FilterErrors.checkRange;
import static dev.bowyer.hdf5.filter.FilterErrors.createError;

import dev.bowyer.hdf5.file.FilterSpec;
import dev.bowyer.hdf5.file.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Decodes the filters that compress a chunk in blocks: lz4, bitshuffle and blosc. */
final class BlockFilters {
  private static final List<Codec> BLOSC_CODECS =
      List.of(Codec.BLOSCLZ, Codec.LZ4, Codec.SNAPPY, Codec.DEFLATE, Codec.ZSTD);

  private final Decompressor decompressor;
  private final ScratchBuffer shuffleBuffer = new ScratchBuffer();

  BlockFilters(Decompressor decompressor) {
    this.decompressor = decompressor;
  }

  Slice decodeLz4(Slice input, ScratchBuffer target, int maxSize) {
    ByteBuffer source = input.asByteBuffer();
    int totalSize = checkDecodedSize(source.getLong(), Codec.LZ4, input, maxSize);
    int blockSize = checkPositive("block size in chunk header", source.getInt());
    byte[] output = target.reserve(totalSize);
    for (int offset = 0, size; offset < totalSize; offset += size) {
      size = Math.min(blockSize, totalSize - offset);
      decompressor.decompressOrCopy(
          Codec.LZ4, readBlock(source, source.getInt()), output, offset, size);
    }
    return new Slice(output, 0, totalSize);
  }

  Slice decodeBitshuffle(FilterSpec spec, Slice input, ScratchBuffer target, int maxSize) {
    int elementSize = checkPositive("element size parameter", spec.getParameter(2));
    Codec codec =
        switch (spec.getParameter(4)) {
          case 0 -> null;
          case 2 -> Codec.LZ4;
          case 3 -> Codec.ZSTD;
          default ->
              throw createError(
                  "compression parameter", spec.getParameter(4), "0 (none), 2 (lz4) or 3 (zstd)");
        };
    ByteBuffer source = input.asByteBuffer();
    int totalSize =
        codec == null ? input.length() : checkDecodedSize(source.getLong(), codec, input, maxSize);
    int elementsPerBlock = codec == null ? spec.getParameter(3) : source.getInt() / elementSize;
    if (elementsPerBlock == 0) {
      elementsPerBlock = Math.max(128, 8192 / elementSize & -8);
    }
    if (elementsPerBlock < 0 || elementsPerBlock % 8 != 0) {
      throw createError("element count of a block", elementsPerBlock, "a positive multiple of 8");
    }
    byte[] output = target.reserve(totalSize);
    int offset = 0;
    for (int remaining = totalSize / elementSize & -8;
        remaining > 0;
        remaining -= elementsPerBlock) {
      int size = Math.min(elementsPerBlock, remaining) * elementSize;
      Slice block;
      if (codec == null) {
        block = readBlock(source, size);
      } else {
        block = new Slice(shuffleBuffer.reserve(size), 0, size);
        decompressor.decompressExactly(
            codec, readBlock(source, source.getInt()), block.array(), 0, size);
      }
      Shuffle.unshuffleBits(block, elementSize, output, offset);
      offset += size;
    }
    source.get(output, offset, totalSize - offset);
    return new Slice(output, 0, totalSize);
  }

  Slice decodeBlosc(Slice input, ScratchBuffer target, int maxSize) {
    ByteBuffer header = input.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    int version = header.getShort() & 0xff;
    int flags = header.get() & 0xff;
    int elementSize = checkPositive("element size in chunk header", header.get() & 0xff);
    checkRange("version in chunk header", version, 0, 2);
    checkRange("compressor code in chunk header", flags >> 5, 0, BLOSC_CODECS.size() - 1L);
    Codec codec = BLOSC_CODECS.get(flags >> 5);
    int totalSize = checkDecodedSize(header.getInt(), codec, input, maxSize);
    int blockSize = checkPositive("block size in chunk header", header.getInt());
    header.position(header.position() + 4);
    boolean isUncompressed = (flags & 2) != 0;
    if (isUncompressed) {
      return readBlock(header, totalSize);
    }
    boolean hasSplitBlocks =
        (flags & 0x10) == 0 && elementSize <= 16 && blockSize / elementSize >= 128;
    byte[] output = target.reserve(totalSize);
    ByteBuffer source = input.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    for (int offset = 0, size; offset < totalSize; offset += size) {
      size = Math.min(blockSize, totalSize - offset);
      boolean isByteShuffled = (flags & 1) != 0 && elementSize > 1;
      boolean isBitShuffled = (flags & 4) != 0 && size / elementSize % 8 == 0;
      Slice block =
          isByteShuffled || isBitShuffled
              ? new Slice(shuffleBuffer.reserve(size), 0, size)
              : new Slice(output, offset, size);
      int streamCount = hasSplitBlocks && size == blockSize ? elementSize : 1;
      if (size % streamCount != 0) {
        throw createError(
            "block size in chunk header", size, "a multiple of the element size, " + streamCount);
      }
      int streamSize = size / streamCount;
      source.position(checkPositive("block offset in chunk header", header.getInt()));
      for (int streamOffset = block.offset();
          streamOffset < block.getEndOffset();
          streamOffset += streamSize) {
        Slice stream = readBlock(source, source.getInt());
        decompressor.decompressOrCopy(codec, stream, block.array(), streamOffset, streamSize);
      }
      if (isByteShuffled) {
        Shuffle.unshuffleBytes(block, elementSize, output, offset);
      } else if (isBitShuffled) {
        Shuffle.unshuffleBits(block, elementSize, output, offset);
      }
    }
    return new Slice(output, 0, totalSize);
  }

  private static Slice readBlock(ByteBuffer source, int size) {
    checkRange("stored block size", size, 1, source.remaining());
    int start = source.position();
    source.position(start + size);
    return new Slice(source.array(), source.arrayOffset() + start, size);
  }

  private static int checkDecodedSize(long size, Codec codec, Slice input, int maxSize) {
    checkRange(
        "decompressed size in chunk header",
        size,
        0,
        Math.min(maxSize, codec.getMaxDecompressedSize(input)));
    return (int) size;
  }
}
