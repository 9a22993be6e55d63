package dev.bowyer.sdk;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A format with its options applied: the schema, what it can push down, how its files are planned,
 * and the tasks that read them.
 *
 * <p>One thread uses a reader, for one file after another. It is never serialized.
 */
public abstract class FormatReader implements AutoCloseable {
  /**
   * The key of optional field metadata that identifies a column across files, such as its path in
   * the file. Columns that have it are matched by it, and not by name.
   */
  public static final String FIELD_ID_KEY = "bowyer.id";

  /** Creates the reader. */
  protected FormatReader() {}

  /**
   * Returns the schema if it depends only on the options. A format whose files carry their own
   * schema returns nothing here and overrides {@link #schema(Input)}.
   *
   * <p>A field's {@code comment} metadata becomes the column's comment; the rest is passed on.
   */
  public abstract Optional<Schema> schema();

  /**
   * Returns the columns of one file. The driver takes the table's schema from the first readable
   * file. A task calls this just before {@link #open}, with the same {@link Input}, and matches the
   * result with the table's columns: a missing column is null, a narrower number is widened, and
   * any other type makes a bad file.
   *
   * @throws BadFileException if the file is not of this format, or lacks what the options name
   * @throws MissingTableException if the file lacks the selected table
   */
  public Schema schema(Input file) throws IOException {
    return schema()
        .orElseThrow(() -> new IllegalStateException(getClass() + " must override schema(Input)"));
  }

  /**
   * Returns each item that the options select and {@code file} lacks, such as one of several named
   * datasets, with a message. The driver calls it after {@link #schema(Input)}. An item that every
   * file of an inferred schema lacks would have no column, so it makes the options invalid.
   */
  public Map<String, String> findMissingItems(Input file) throws IOException {
    return Map.of();
  }

  /** Returns whether tasks make use of a {@link Filter} on this column. */
  public boolean filters(String column) {
    return false;
  }

  /**
   * Returns whether corrupt data is detected only when its column is decoded, as in a format that
   * stores each column separately. If so, a query that skips corrupt data requests every column, so
   * that its rows do not depend on the columns that it selects. {@code PERMISSIVE} always does.
   */
  public boolean findsCorruptionPerColumn() {
    return false;
  }

  /**
   * Returns the keys of field metadata, such as {@code units}, that give a column's values their
   * meaning. A file whose value for one differs from the table's is a bad file. Only columns with a
   * {@link #FIELD_ID_KEY} are compared.
   */
  public Set<String> invariantMetadataKeys() {
    return Set.of();
  }

  /**
   * Returns the estimated number of rows in {@code file}, from its metadata. The driver calls it
   * for a sample of the files to estimate a table's size, unless {@link #bytesPerRow} has a value.
   */
  public OptionalLong estimateRowCount(Input file) throws IOException {
    return OptionalLong.empty();
  }

  /** Returns whether several tasks can share a file. If not, each request covers a whole file. */
  public boolean splittable() {
    return true;
  }

  /** Returns the estimated stored bytes per row, from which Spark estimates a table's size. */
  public OptionalDouble bytesPerRow() {
    return OptionalDouble.empty();
  }

  /**
   * Starts to read one byte range of one file. The SDK closes the task.
   *
   * @throws BadFileException if no row of the file can be read. It must be thrown for every range
   *     of the file alike, as only the first range records it.
   */
  public abstract ReadTask open(ReadRequest request) throws IOException;

  /** Frees what the reader holds. */
  @Override
  public void close() {}
}
