package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.column.ArrowTypes;
import dev.bowyer.hdf5.column.ColumnNames;
import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.FormatReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/** The tables of one file, which have the same columns, with the names of those columns. */
final class FileTables {
  final List<Table> tables;
  final Schema schema;
  private final Map<String, Integer> indicesByName = new LinkedHashMap<>();

  /**
   * Names the columns.
   *
   * @param isOrderedByOptions whether the options, not the file, define the order of the datasets
   */
  FileTables(List<Table> tables, boolean isOrderedByOptions) {
    this.tables = tables;
    List<Table.Column> columns = tables.get(0).columns();
    long generatedCount =
        columns.stream()
            .map(Table.Column::source)
            .takeWhile(source ->
                source instanceof ColumnSource.Constant || source instanceof ColumnSource.RowIndex)
            .count();
    List<String> names =
        ColumnNames.assignUniqueNames(
            columns.stream().map(column -> column.path().names()).toList(),
            isOrderedByOptions ? columns.size() : (int) generatedCount);
    List<Field> fields = new ArrayList<>();
    tables
        .get(0)
        .getColumnsById()
        .forEach((id, column) -> {
          Map<String, String> metadata = new TreeMap<>(column.metadata());
          metadata.put(FormatReader.FIELD_ID_KEY, id);
          String name = names.get(fields.size());
          indicesByName.put(name, fields.size());
          fields.add(ArrowTypes.createField(name, column.type(), metadata));
        });
    schema = new Schema(fields);
  }

  /** Returns the index of a column in each table and in {@link #schema}. */
  int getColumnIndex(String name) {
    Integer index = indicesByName.get(name);
    if (index == null) {
      throw new BadFileException(
          "Cannot find column %s in the selected datasets. Their columns are %s."
              .formatted(name, RowAxes.abbreviateList(List.copyOf(indicesByName.keySet()))));
    }
    return index;
  }

  /**
   * Returns the row count for Spark's size estimate. Spark assumes that an array has one element,
   * so a row counts once for each 8 bytes that it has per column.
   */
  long estimateRowCount() {
    return tables.stream()
        .mapToLong(table -> {
          long rowWeight =
              Projection.getFixedRowSize(table.columns()) / (8L * table.columns().size());
          return SizeMath.multiply(table.getRowCount(), Math.max(1, rowWeight));
        })
        .reduce(0, SizeMath::add);
  }
}
