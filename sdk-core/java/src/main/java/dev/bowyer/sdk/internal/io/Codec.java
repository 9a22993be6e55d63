package dev.bowyer.sdk.internal.io;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** A compression format, selected by the suffix of a file name in any letter case. */
record Codec(String suffix, Decompressor decompressor) {
  /** {@code xz -9} needs 65 MiB. */
  private static final int XZ_MEMORY_LIMIT_KIB = 256 << 10;

  /**
   * These take precedence over Hadoop's codecs. Its bzip2, LZ4 and Snappy streams can end without
   * an error on truncated input, its Zstandard codec needs libhadoop, and it has none for XZ.
   */
  private static final List<Codec> BUILT_IN =
      List.of(
          new Codec(".bz2", Bzip2InputStream::new),
          new Codec(".lz4", HadoopBlockInputStream::forLz4),
          new Codec(".snappy", HadoopBlockInputStream::forSnappy),
          new Codec(".zst", ZstdInputStream::new),
          new Codec(
              ".xz",
              in ->
                  new XZCompressorInputStream(
                      new BufferedInputStream(in), true, XZ_MEMORY_LIMIT_KIB)));

  @FunctionalInterface
  interface Decompressor {
    InputStream open(InputStream compressed) throws IOException;
  }

  static Optional<Codec> find(Path path, CompressionCodecFactory hadoopCodecs) {
    String name = path.getName().toLowerCase(Locale.ROOT);
    return BUILT_IN.stream()
        .filter(codec -> name.endsWith(codec.suffix()))
        .findFirst()
        .or(() ->
            Optional.ofNullable(hadoopCodecs.getCodec(new Path(null, null, "/" + name)))
                .map(codec -> new Codec(codec.getDefaultExtension(), codec::createInputStream)));
  }
}
