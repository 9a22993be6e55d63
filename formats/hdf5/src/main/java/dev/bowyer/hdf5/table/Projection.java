package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.column.ArrowTypes;
import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.sdk.BadFileException;
import java.util.List;

/** The columns of a table that one query reads, validated against the row size limit. */
final class Projection {
  static final long MAX_ROW_SIZE = 64 << 20;

  /** Lets a dataset row of exactly {@link #MAX_ROW_SIZE} have list offsets and index columns. */
  private static final long ROW_SIZE_TOLERANCE = 64 << 10;

  final Table table;
  final List<Table.Column> columns;

  /** The Arrow size of a row in bytes, excluding indirect data. */
  final long fixedRowSize;

  /** The maximum of {@link #fixedRowSize} and the stored size of a row. */
  final long rowSize;

  Projection(Table table, List<Integer> columnIndices) {
    this.table = table;
    columns = columnIndices.stream().map(table.columns()::get).toList();
    for (Table.Column column : columns) {
      if (column.source() instanceof ColumnSource.Unreadable unreadable) {
        throw new BadFileException(
            unreadable.reason()
                + " List the other datasets in the option dataset or, in FAILFAST mode, select the other columns.");
      }
    }
    fixedRowSize = getFixedRowSize(columns);
    long storedRowSize =
        columns.stream()
            .map(Table.Column::source)
            .distinct()
            .mapToLong(source ->
                source instanceof ColumnSource.DatasetValues values
                    ? values.dataset.getRowSize(table.rowShape().length)
                    : 0)
            .reduce(0, SizeMath::add);
    rowSize = Math.max(fixedRowSize, storedRowSize);
    if (rowSize > MAX_ROW_SIZE + ROW_SIZE_TOLERANCE) {
      throw new BadFileException(
          "A row has %d bytes, which exceeds the limit of 64 MiB. Increase rowDims (%d), list fewer datasets in the option dataset or, in FAILFAST mode, select fewer columns."
              .formatted(rowSize, table.rowShape().length));
    }
  }

  static long getFixedRowSize(List<Table.Column> columns) {
    return columns.stream()
        .mapToLong(column -> ArrowTypes.getFixedSize(column.type()))
        .reduce(0, SizeMath::add);
  }
}
