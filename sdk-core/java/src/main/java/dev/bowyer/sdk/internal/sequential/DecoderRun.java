package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.BadRecordException;
import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.Tables;
import dev.bowyer.sdk.internal.columns.ColumnTypes;
import dev.bowyer.sdk.internal.columns.DecoderUsageException;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call of {@link SequentialFormat#decode}. A subclass decides what becomes of its output. */
abstract class DecoderRun implements Tables {
  static final Table UNSELECTED = () -> null;

  private static final Logger LOG = LoggerFactory.getLogger(DecoderRun.class);
  private static final int MAX_TABLE_COUNT = 65_536;
  private static final int MAX_NAME_LENGTH = 1024;

  final Input file;
  final ChunkedInputStream stream;

  DecoderRun(Input file, byte[] chunk) {
    this.file = file;
    this.stream = new ChunkedInputStream(file, chunk, this::requestChunk);
  }

  /** Has {@link ChunkedInputStream#loadChunk} called, or throws {@link StopSignal}. */
  abstract void requestChunk();

  @Override
  public final String path() {
    return file.path();
  }

  @Override
  public final long offset() {
    return stream.getOffset();
  }

  /**
   * Runs the decoder until it returns, fails or is stopped.
   *
   * @return why the input is corrupt, or null
   */
  final @Nullable String decode(SequentialFormat format) {
    try {
      format.decode(stream, this);
      return null;
    } catch (StopSignal e) {
      return null;
    } catch (DecoderUsageException e) {
      throw e;
    } catch (Exception | AssertionError | StackOverflowError e) {
      LOG.debug("Cannot parse {} at offset {}", path(), offset(), e);
      return describeFailure(e);
    }
  }

  /** Throws {@link BadFileException} if the table's columns are invalid. */
  static void validateColumns(String table, List<ColumnType.Field> columns) {
    try {
      ColumnTypes.validate(columns);
    } catch (IllegalArgumentException e) {
      throw new BadFileException("the table " + table + " is invalid. " + e.getMessage(), e);
    }
  }

  /** Returns whether the table's columns are valid, and otherwise reports a bad record. */
  static boolean acceptColumns(String table, List<ColumnType.Field> columns, Tables output) {
    try {
      validateColumns(table, columns);
      return true;
    } catch (BadFileException e) {
      output.badRecord(output.offset(), 0, String.valueOf(e.getMessage()));
      return false;
    }
  }

  /** Adds {@code name} to the bounded set {@code names}, and returns whether it is new. */
  static boolean addTableName(Set<String> names, String name) {
    boolean added = names.add(name);
    if (name.length() > MAX_NAME_LENGTH) {
      throw new BadFileException("a table's name has more than " + MAX_NAME_LENGTH + " characters");
    } else if (names.size() > MAX_TABLE_COUNT) {
      throw new BadFileException("the file declares more than " + MAX_TABLE_COUNT + " tables");
    }
    return added;
  }

  private static String describeFailure(Throwable failure) {
    String message = failure.getMessage();
    if (failure instanceof BadFileException || failure instanceof BadRecordException) {
      return String.valueOf(message);
    } else if (failure instanceof EOFException || failure.getCause() instanceof EOFException) {
      return "the file is truncated" + (message == null ? "" : ": " + message);
    } else if (failure instanceof IOException && message != null) {
      return message;
    }
    for (StackTraceElement frame : failure.getStackTrace()) {
      if (frame.getModuleName() == null) {
        return "the parser threw " + failure + " at " + frame;
      }
    }
    return "the parser threw " + failure;
  }
}
