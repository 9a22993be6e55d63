package dev.bowyer.sdk.internal.sequential;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.SequentialFormat;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs a decoder on the calling thread until it declares the selected table. */
final class SchemaInference extends DecoderRun {
  /** The number of table names in the reason for a bad file. */
  private static final int MAX_LISTED_COUNT = 100;

  private final @Nullable String table;
  private final Set<String> candidates = new TreeSet<>();
  private @Nullable List<ColumnType.Field> columns;
  private @Nullable Exception storageFailure;
  private @Nullable String firstCorruption;

  SchemaInference(Input file, byte[] chunk, @Nullable String table) {
    super(file, chunk);
    this.table = table;
  }

  /** Returns the columns of the selected table. */
  List<ColumnType.Field> inferColumns(SequentialFormat format) throws IOException {
    String failure = decode(format);
    if (storageFailure instanceof IOException e) {
      throw e;
    } else if (storageFailure instanceof RuntimeException e) {
      throw e;
    } else if (columns != null) {
      validateColumns(String.valueOf(table), columns);
      return columns;
    } else if (failure != null) {
      badRecord(offset(), 0, failure);
    }
    if (firstCorruption == null || (table == null && !candidates.isEmpty())) {
      throw new MissingTableException(List.copyOf(candidates));
    } else if (candidates.isEmpty()) {
      throw new BadFileException(firstCorruption);
    }
    String listed = String.join(", ", candidates.stream().limit(MAX_LISTED_COUNT).toList());
    // The corrupt data may have declared the table, so the file must not be skipped silently.
    throw BadFileException.forMissingSelection(
        "%s. The table %s is not among those that could be read: %s%s"
            .formatted(
                firstCorruption,
                table,
                listed,
                candidates.size() > MAX_LISTED_COUNT ? ", ..." : ""));
  }

  @Override
  void requestChunk() {
    checkRunning();
    try {
      stream.loadChunk();
    } catch (IOException | RuntimeException e) {
      storageFailure = e;
      throw new StopSignal();
    }
  }

  @Override
  public Table declareTable(String name, List<ColumnType.Field> declaredColumns) {
    checkRunning();
    if (name.equals(table)) {
      columns = List.copyOf(declaredColumns);
      stream.discardChunk();
      throw new StopSignal();
    }
    addTableName(candidates, name);
    return UNSELECTED;
  }

  @Override
  public void badRecord(long offset, long length, String reason) {
    if (firstCorruption == null) {
      firstCorruption = "at offset " + offset + ", " + reason;
    }
  }

  @Override
  public void count(Counter counter, long amount) {}

  @Override
  public void harmlessDamage(long offset, long length, String reason) {}

  @Override
  public void warn(String message) {}

  private void checkRunning() {
    if (columns != null || storageFailure != null) {
      throw new StopSignal();
    }
  }
}
