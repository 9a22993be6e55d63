package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The {@code data} view, which reads datasets as columns. */
public final class TableReader extends FormatReader {
  static final Counter CHUNKS_READ =
      new Counter("chunks_read", "Chunks that were read and decoded.");

  public static final List<Counter> COUNTERS = List.of(CHUNKS_READ);

  private record ResolvedFile(
      Input input, Hdf5File file, FileTables tables, DatasetResolver resolver) {}

  private final TableOptions options;

  /** Cached because the SDK calls {@link #schema(Input)} immediately before {@link #open}. */
  private @Nullable ResolvedFile lastFile;

  public TableReader(TableOptions options) {
    this.options = options;
  }

  @Override
  public Optional<Schema> schema() {
    return Optional.empty();
  }

  @Override
  public Schema schema(Input file) throws IOException {
    return resolveFile(file).tables.schema;
  }

  @Override
  public Map<String, String> findMissingItems(Input file) throws IOException {
    try {
      return resolveFile(file).resolver.describeMissingPaths();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public Set<String> invariantMetadataKeys() {
    return ColumnMetadata.INVARIANT_KEYS;
  }

  @Override
  public OptionalLong estimateRowCount(Input file) throws IOException {
    return OptionalLong.of(resolveFile(file).tables.estimateRowCount());
  }

  /** Only a file tells which of its columns is the coordinate of the first axis. */
  @Override
  public boolean filters(String column) {
    return true;
  }

  /** Each dataset has its own chunks, so a corrupt chunk is found only if its column is read. */
  @Override
  public boolean findsCorruptionPerColumn() {
    return true;
  }

  @Override
  public ReadTask open(ReadRequest request) throws IOException {
    ResolvedFile resolved = resolveFile(request.input());
    resolved.resolver.getWarnings().forEach(request.report()::warn);
    return new TableTask(resolved.file, resolved.tables, options, request);
  }

  private ResolvedFile resolveFile(Input input) throws IOException {
    if (lastFile == null || !lastFile.input.equals(input)) {
      try {
        Hdf5File file = new Hdf5File(input);
        DatasetResolver resolver = new DatasetResolver(file, options);
        lastFile = new ResolvedFile(input, file, resolver.resolveTables(), resolver);
      } catch (UncheckedIOException e) {
        throw e.getCause();
      }
    }
    return lastFile;
  }
}
