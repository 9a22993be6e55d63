package dev.bowyer.sdk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives the tables, counts and bad records of one file from {@link SequentialFormat#decode}. It
 * is valid only during that call, and is not thread-safe.
 */
public interface Tables {
  /** A declared table. Keep it, for example in an array that is indexed by message type. */
  interface Table {
    /** Starts a row. Returns null if the query does not read this table. */
    @Nullable RowWriter startRow();
  }

  /**
   * Declares a table, at any time before its first row. A file has at most 65,536 tables. A table
   * may be declared again with the same columns; other columns are corrupt input.
   */
  Table declareTable(String name, List<ColumnType.Field> columns);

  /** Returns the file's full path, not URL-encoded. */
  String path();

  /** Returns the number of bytes that have been read from the input stream, or skipped. */
  long offset();

  /** Adds {@code amount} to one of the source's {@linkplain BowyerSource#counters() counters}. */
  void count(Counter counter, long amount);

  /**
   * Reports a corrupt byte range that the parser skips before it continues. It discards a row that
   * is not finished.
   *
   * @param reason the cause, without the path or offset
   */
  void badRecord(long offset, long length, String reason);

  /**
   * Reports corrupt data that loses no row, and fails no query. It discards a row that is not
   * finished.
   */
  void harmlessDamage(long offset, long length, String reason);

  /** Logs a message, once for each query on each executor. */
  void warn(String message);
}
