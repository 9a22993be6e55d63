package dev.bowyer.sdk.internal.sequential;

import static java.util.Objects.requireNonNull;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.SequentialFormat;
import dev.bowyer.sdk.internal.columns.ColumnTypes;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads one table, or all tables, of a {@link SequentialFormat}. */
public final class SequentialReader extends FormatReader implements AllTablesReader {
  private final SequentialFormat format;
  private final @Nullable String table;

  /** The table's columns, if they do not depend on the file. */
  private final @Nullable List<ColumnType.Field> fixedColumns;

  /** The input buffer, which is reused for each file. */
  private final byte[] chunk = new byte[ChunkedInputStream.CHUNK_SIZE];

  /** The result of the last inference, which {@link #open} needs for the same file. */
  private @Nullable Input inferredFile;

  private List<ColumnType.Field> inferredColumns = List.of();

  private SequentialReader(
      SequentialFormat format,
      @Nullable String table,
      @Nullable List<ColumnType.Field> fixedColumns) {
    this.format = format;
    this.table = table;
    this.fixedColumns = fixedColumns;
  }

  public static FormatReader create(
      SequentialFormat format, TableOptions tableOptions, Options options) {
    Optional<String> table = tableOptions.findTable(options);
    if (!tableOptions.isListing(options)) {
      return new SequentialReader(format, table.or(format::defaultTable).orElse(null), null);
    } else if (table.isPresent()) {
      throw new IllegalArgumentException(
          "Cannot set both table (" + table.get() + ") and listTables (true). Remove one.");
    }
    return new SequentialReader(
        (input, output) -> format.decode(input, new TableListing(output)),
        TableListing.NAME,
        TableListing.COLUMNS);
  }

  @Override
  public Optional<Schema> schema() {
    return Optional.ofNullable(fixedColumns).map(ColumnTypes::toArrowSchema);
  }

  @Override
  public Schema schema(Input file) throws IOException {
    return ColumnTypes.toArrowSchema(findColumns(file));
  }

  @Override
  public boolean filters(String column) {
    return true;
  }

  @Override
  public boolean splittable() {
    return false;
  }

  @Override
  public ReadTask open(ReadRequest request) throws IOException {
    List<ColumnType.Field> columns = findColumns(request.input());
    return new SequentialTask(format, requireNonNull(table), columns, request, chunk);
  }

  @Override
  public boolean hasTables() {
    return true;
  }

  @Override
  public ReadTask openAllTables(ReadRequest request) {
    return new AllTablesTask(format, request, chunk);
  }

  @SuppressWarnings("ReferenceEquality") // A path may name another file later.
  private List<ColumnType.Field> findColumns(Input file) throws IOException {
    if (fixedColumns != null) {
      return fixedColumns;
    } else if (file != inferredFile) {
      inferredColumns = new SchemaInference(file, chunk, table).inferColumns(format);
      inferredFile = file;
    }
    return inferredColumns;
  }
}
