package dev.bowyer.sdk.internal.jni;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The native methods. Each library binds its own copy of this class: see {@link BridgeLoader}. */
public final class JniBridge implements Bridge {
  /** Loads the library into the class loader of this copy of the class. */
  public JniBridge(String libraryPath) {
    System.load(libraryPath);
  }

  @Override
  public native byte[] getDeclarations();

  @Override
  public native boolean recognizesFile(byte[] name, byte[] head);

  @Override
  public native long getAllocatedBytes();

  @Override
  public native void setLogLevel(int level);

  @Override
  public native byte @Nullable [] drainLog();

  @Override
  public native long openDecoder(byte[] options, byte[] @Nullable [] sideFiles);

  @Override
  public native byte[] getProperties(long decoder);

  @Override
  public native boolean acceptsFilter(long decoder, byte[] column);

  @Override
  public native boolean exportSchema(long decoder, long schemaAddress);

  @Override
  public native void closeDecoder(long decoder);

  @Override
  public native long openFile(long decoder, Object input, byte[] description);

  @Override
  public native void exportFileSchema(long file, long schemaAddress);

  @Override
  public native void closeFile(long file);

  @Override
  public native long openScan(long decoder, long file, byte[] description);

  @Override
  public native long openTables(
      long decoder, Object input, byte[] description, int batchSize, int maxPendingCount);

  @Override
  public native int nextBatch(long scan);

  @Override
  public native long getBatchAddress(long scan);

  @Override
  public native byte[] getTableName(long scan);

  @Override
  public native void exportBatchSchema(long scan, long schemaAddress);

  @Override
  public native boolean hasDamageOrWarnings(long scan);

  @Override
  public native byte[] drainReport(long scan);

  @Override
  public native void closeScan(long scan);

  @Override
  public native long openFunction(byte[] options, byte[] @Nullable [] sideFiles, byte[] fields);

  @Override
  public native byte[] getSignature(long function);

  @Override
  public native ByteBuffer resizeArgumentBuffer(long function, int capacity);

  @Override
  public native int callFunction(long function);

  @Override
  public native ByteBuffer getResultBuffer(long function);

  @Override
  public native void closeFunction(long function);
}
