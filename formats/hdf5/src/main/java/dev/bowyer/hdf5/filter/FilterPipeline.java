package dev.bowyer.hdf5.filter;

import static dev.bowyer.hdf5.filter.FilterErrors.checkPositive;
import static dev.bowyer.hdf5.filter.FilterErrors.createError;

import com.github.luben.zstd.Zstd;
import dev.bowyer.hdf5.file.FilterSpec;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.sdk.BadFileException;
import java.nio.BufferUnderflowException;
import java.util.List;

/** Decodes stored chunks. All datasets of a scan share one instance and its buffers. */
public final class FilterPipeline implements AutoCloseable {
  private final Decompressor decompressor = new Decompressor();
  private final BlockFilters blockFilters = new BlockFilters(decompressor);
  private final ScratchBuffer firstBuffer = new ScratchBuffer();
  private final ScratchBuffer secondBuffer = new ScratchBuffer();

  /**
   * Returns a shared array for a stored chunk. Pass it to the next call of {@link #decodeChunk},
   * which may overwrite it.
   */
  public byte[] borrowInputBuffer(int size) {
    return secondBuffer.reserve(size);
  }

  /**
   * Applies the inverse of each filter to one chunk, in reverse order.
   *
   * @param filterMask has bit i set if filter i was not applied
   * @param chunkSize the decoded size in bytes
   * @param minSize the size up to the last element that is within the dataset. A writer of direct
   *     chunks may omit the padding that follows it.
   * @return a slice of {@code target}, or of {@code storedChunk} unless its array was borrowed
   */
  public Slice decodeChunk(
      List<FilterSpec> filters,
      int filterMask,
      Slice storedChunk,
      int chunkSize,
      int minSize,
      ScratchBuffer target) {
    int lastWriterIndex = findLastWriterIndex(filters, filterMask);
    Slice data = storedChunk;
    for (int i = filters.size() - 1; i >= 0; i--) {
      FilterSpec spec = filters.get(i);
      if ((filterMask >> i & 1) != 0) {
        continue;
      }
      ScratchBuffer output =
          i == lastWriterIndex ? target : firstBuffer.contains(data) ? secondBuffer : firstBuffer;
      try {
        data = decodeFilter(spec, data, output, chunkSize);
      } catch (BadFileException e) {
        throw createFilterError(spec, String.valueOf(e.getMessage()), e);
      } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
        throw createFilterError(
            spec,
            "The input of %d bytes is truncated or has an offset that is out of bounds."
                .formatted(data.length()),
            e);
      }
    }
    if (data.length() < minSize || data.length() > chunkSize) {
      throw createError("decoded chunk size", data.length(), Integer.toString(chunkSize));
    }
    if (firstBuffer.contains(data) || secondBuffer.contains(data)) {
      System.arraycopy(data.array(), data.offset(), target.reserve(chunkSize), 0, data.length());
      return new Slice(target.reserve(chunkSize), 0, data.length());
    }
    return data;
  }

  /**
   * Returns the index of the last decoded filter that writes output. It can write to the target.
   */
  private static int findLastWriterIndex(List<FilterSpec> filters, int filterMask) {
    int i = 0;
    while (i < filters.size() && ((filterMask >> i & 1) != 0 || isDecodedInPlace(filters.get(i)))) {
      i++;
    }
    return i;
  }

  private static boolean isDecodedInPlace(FilterSpec spec) {
    FilterType type = FilterType.of(spec);
    return type == FilterType.FLETCHER32
        || (type == FilterType.SHUFFLE && spec.getParameter(0) == 1);
  }

  private static BadFileException createFilterError(
      FilterSpec spec, String reason, Exception cause) {
    return new BadFileException(
        "Cannot decode the chunk with filter " + FilterType.getDisplayName(spec) + ". " + reason,
        cause);
  }

  private Slice decodeFilter(FilterSpec spec, Slice input, ScratchBuffer target, int chunkSize) {
    // An earlier filter may have added a header or a checksum, or expanded incompressible data.
    int maxSize = chunkSize + chunkSize / 64 + 1024;
    return switch (FilterType.of(spec)) {
      case DEFLATE -> decompress(Codec.DEFLATE, input, target, maxSize);
      case LZF -> decompress(Codec.LZF, input, target, maxSize);
      case ZSTD -> decompress(Codec.ZSTD, input, target, maxSize);
      case LZ4 -> blockFilters.decodeLz4(input, target, maxSize);
      case BITSHUFFLE -> blockFilters.decodeBitshuffle(spec, input, target, maxSize);
      case BLOSC -> blockFilters.decodeBlosc(input, target, maxSize);
      case FLETCHER32 -> Fletcher32.verifyChecksum(input);
      case NBIT -> NBit.decodeChunk(spec, input, target, chunkSize);
      case SCALE_OFFSET -> ScaleOffset.decodeChunk(spec, input, target, chunkSize);
      case SHUFFLE ->
          isDecodedInPlace(spec) ? input : decodeShuffle(input, spec.getParameter(0), target);
    };
  }

  private static Slice decodeShuffle(Slice input, int elementSize, ScratchBuffer target) {
    byte[] output = target.reserve(input.length());
    Shuffle.unshuffleBytes(input, checkPositive("element size parameter", elementSize), output, 0);
    return new Slice(output, 0, input.length());
  }

  private Slice decompress(Codec codec, Slice input, ScratchBuffer target, int maxSize) {
    int capacity = (int) Math.min(maxSize, codec.getMaxDecompressedSize(input));
    if (codec == Codec.ZSTD) {
      long declaredSize = Zstd.getFrameContentSize(input.array(), input.offset(), input.length());
      capacity = declaredSize > 0 ? (int) Math.min(capacity, declaredSize) : capacity;
    }
    byte[] output = target.reserve(capacity);
    return new Slice(output, 0, decompressor.decompress(codec, input, output, 0, capacity));
  }

  @Override
  public void close() {
    decompressor.close();
  }
}
