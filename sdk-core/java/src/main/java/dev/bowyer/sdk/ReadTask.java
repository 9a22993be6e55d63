package dev.bowyer.sdk;

import java.io.IOException;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** Reads one byte range of one file, a batch at a time. */
public abstract class ReadTask implements AutoCloseable {
  /** Creates the task. */
  protected ReadTask() {}

  /**
   * Returns the next rows, or null after the last.
   *
   * <p>The batch has its row count set and holds at least the requested columns, which are found by
   * name. It may be empty. The task owns it: Spark reads its buffers in place until the next call,
   * after which the task may reuse or free them. Bad records go to the request's {@link Report}.
   *
   * @throws BadFileException if the rest of the range cannot be read. Rows already returned are
   *     kept, and one bad record names the whole range
   */
  public abstract @Nullable VectorSchemaRoot next() throws IOException;

  /**
   * Returns the strings of the last batch's dictionary-encoded columns, which the task owns as it
   * does the batch. Such a column has 32-bit indices into strings, none of them null. To users it
   * is an ordinary string column, and the fastest kind for values that repeat.
   */
  public DictionaryProvider dictionaries() {
    return new DictionaryProvider.MapDictionaryProvider();
  }

  /** Frees the task's vectors. It is called once, also after a limit, failure or cancellation. */
  @Override
  public abstract void close();
}
