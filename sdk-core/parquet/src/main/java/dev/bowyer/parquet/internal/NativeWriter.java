package dev.bowyer.parquet.internal;

import dev.bowyer.sdk.internal.jni.LibraryLoader;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The encoder in {@code native/}. A handle belongs to one thread at a time. */
final class NativeWriter {
  /** The library's name of each codec that it has, by Parquet's name. */
  private static final Map<String, String> CODECS =
      Map.of("SNAPPY", "SNAPPY", "ZSTD", "ZSTD(3)", "UNCOMPRESSED", "UNCOMPRESSED");

  private static boolean isLoaded;

  private NativeWriter() {}

  static boolean supportsCodec(String codec) {
    return CODECS.containsKey(codec);
  }

  /** Loads the library once. Unlike a static initializer, it reports its error on each attempt. */
  static synchronized void loadLibrary() {
    if (!isLoaded) {
      isLoaded =
          LibraryLoader.load(
              NativeWriter.class,
              "parquet",
              file -> {
                System.load(file.toString());
                return true;
              });
    }
  }

  /** Consumes an exported {@code ArrowSchema}, and returns the handle of a new file. */
  static long openFile(long schemaAddress, String codec) {
    loadLibrary();
    return open(schemaAddress, CODECS.getOrDefault(codec, codec));
  }

  private static native long open(long schemaAddress, String compression);

  /**
   * Consumes one exported {@code ArrowArray} for each column, and releases them before it returns.
   * An array of one row is a constant.
   */
  static native void writeBatch(long handle, long arraysAddress, int rowCount);

  /** Returns the memory that the open row group occupies. */
  static native long getBufferedBytes(long handle);

  static native void finishRowGroup(long handle);

  static native void finishFile(long handle);

  /** Returns the file's next bytes, which are valid until the next call, or null if none. */
  static native @Nullable ByteBuffer takeOutput(long handle);

  static native void close(long handle);
}
