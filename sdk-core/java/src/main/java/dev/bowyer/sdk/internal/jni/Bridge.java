package dev.bowyer.sdk.internal.jni;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import org.jspecify.annotations.Nullable;

/**
 * The functions of a Rust library, defined in {@code host/jni/mod.rs} of the {@code bowyer} crate.
 *
 * <p>Signatures use only JDK types, because the SDK's classes are relocated. A byte array is a JSON
 * string or one of the {@link Messages}, unless it is a file's content. {@link DataFormatException}
 * means a bad file. A handle ({@code decoder}, {@code file}, {@code scan} or {@code function}) must
 * be used by one thread at a time and closed once.
 */
public interface Bridge {
  /** Returns the {@code Declarations}. */
  byte[] getDeclarations();

  boolean recognizesFile(byte[] name, byte[] head);

  long getAllocatedBytes();

  /** Enables the log records of up to {@code level}, from 1 (error) to 5 (trace), or none for 0. */
  void setLogLevel(int level);

  /** Returns the list of queued {@code LogRecord}s, or null if there is none. */
  byte @Nullable [] drainLog();

  /** Takes a list of {@code OptionValue}s and, at the same index, each side file's content. */
  long openDecoder(byte[] options, byte[] @Nullable [] sideFiles) throws DataFormatException;

  /** Returns the {@code DecoderProperties}. */
  byte[] getProperties(long decoder);

  boolean acceptsFilter(long decoder, byte[] column);

  /** Writes an {@code ArrowSchema}, or returns false if the schema depends on the file. */
  boolean exportSchema(long decoder, long schemaAddress);

  void closeDecoder(long decoder);

  /**
   * Takes an {@code Input} and a {@code FileDescription}, and determines the file's schema.
   *
   * @throws java.util.InputMismatchException if it is a bad file that lacks the selection
   * @throws java.util.NoSuchElementException if the file lacks the selected table; the message is
   *     the JSON list of its tables
   */
  long openFile(long decoder, Object input, byte[] description)
      throws IOException, DataFormatException;

  /** Writes the {@code ArrowSchema} that the file's batches are checked against. */
  void exportFileSchema(long file, long schemaAddress);

  void closeFile(long file);

  /** Takes a {@code ScanDescription}. It consumes {@code file}, even if it fails. */
  long openScan(long decoder, long file, byte[] description)
      throws IOException, DataFormatException;

  /** Takes the arguments of {@link #openFile}, and returns a scan of all the file's tables. */
  long openTables(
      long decoder, Object input, byte[] description, int batchSize, int maxPendingCount);

  /** Frees the current batch, and returns the row count of the next, or -1 if there is none. */
  int nextBatch(long scan) throws IOException, DataFormatException;

  /** Returns the address of the current batch's {@code ArrowArray}s. */
  long getBatchAddress(long scan);

  /** Returns the name of the current batch's table, or null if it belongs to no table. */
  byte @Nullable [] getTableName(long scan);

  /** Writes the {@code ArrowSchema} of the current batch. */
  void exportBatchSchema(long scan, long schemaAddress);

  boolean hasDamageOrWarnings(long scan);

  /** Returns a {@code ReportUpdate}. */
  byte[] drainReport(long scan);

  /** Frees the scan and its batch. After it returns, no thread of the library reads the input. */
  void closeScan(long scan);

  /** Takes the arguments of {@link #openDecoder}, and a list of {@code InputField}s. */
  long openFunction(byte[] options, byte[] @Nullable [] sideFiles, byte[] fields);

  /** Returns the {@code FunctionSignature}. */
  byte[] getSignature(long function);

  /** Returns the buffer for the arguments, with its content kept. The previous one is invalid. */
  ByteBuffer resizeArgumentBuffer(long function, int capacity);

  /** Returns the length of the results in bytes, or -1 if the result is null. */
  int callFunction(long function);

  /** Returns the buffer of the results. It is valid until a call fails or exceeds its capacity. */
  ByteBuffer getResultBuffer(long function);

  /** Frees the function and its buffers. */
  void closeFunction(long function);
}
