package dev.bowyer.hdf5.filter;

import dev.bowyer.hdf5.file.Slice;

/** The general-purpose compression algorithms that the filters use. */
enum Codec {
  DEFLATE(1032),
  LZ4(256),
  ZSTD(1 << 16),
  SNAPPY(32),
  LZF(88),
  BLOSCLZ(256);

  private final int maxCompressionRatio;

  Codec(int maxCompressionRatio) {
    this.maxCompressionRatio = maxCompressionRatio;
  }

  /** Returns an upper bound that keeps a corrupt size field from causing a large allocation. */
  long getMaxDecompressedSize(Slice input) {
    return (long) input.length() * maxCompressionRatio;
  }
}
