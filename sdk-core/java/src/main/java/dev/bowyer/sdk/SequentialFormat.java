package dev.bowyer.sdk;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * A format whose files are parsed from their start, and declare their own tables. The SDK provides
 * batching, back-pressure, column pruning, filters, limits, cancellation and schema inference. One
 * task reads each file. A {@link SequentialSource} creates the format.
 *
 * <pre>{@code
 * public void decode(InputStream input, Tables tables) throws IOException {
 *   Tables.Table lines = tables.declareTable("lines", List.of(Scalar.STRING.toField("text")));
 *   BufferedReader reader = new BufferedReader(new InputStreamReader(input, UTF_8));
 *   for (String line; (line = reader.readLine()) != null; ) {
 *     RowWriter row = lines.startRow();
 *     if (row != null) {
 *       row.append(line);
 *       row.finish();
 *     }
 *   }
 * }
 * }</pre>
 */
public interface SequentialFormat {
  /**
   * Parses one file, declares its tables and writes their rows.
   *
   * <p>It is called for one file after another, on any thread, and also to infer a file's schema.
   * Keep a file's state in local variables. When the SDK needs no more, a method of {@code input}
   * or {@code tables} throws an {@link Error}. Let it propagate.
   *
   * <p>An exception, an {@link AssertionError} or a {@link StackOverflowError} from this method is
   * corrupt input: the finished rows are kept, and the rest of the file is a bad record. Throw
   * {@link BadFileException} to choose the reason. A storage error fails the task instead, even if
   * the parser catches it.
   *
   * @param input the decompressed file. It is buffered, and need not be closed
   */
  void decode(InputStream input, Tables tables) throws IOException;

  /** Returns the table that is read if the option {@code table} is not set. */
  default Optional<String> defaultTable() {
    return Optional.empty();
  }
}
