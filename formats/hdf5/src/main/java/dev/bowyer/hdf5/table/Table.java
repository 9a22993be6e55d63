package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.column.ConstantString;
import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.NumericType.IntegerType;
import dev.bowyer.hdf5.file.SizeMath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Datasets that are joined by row index.
 *
 * @param matchPath the path that the wildcard matched, or null if there is no wildcard
 * @param rowShape the lengths of the axes that form rows
 */
@SuppressWarnings("ArrayRecordComponent")
record Table(@Nullable String matchPath, long[] rowShape, List<Column> columns) {
  /** The column that identifies the match of a wildcard. */
  static final String PATH_COLUMN = "path";

  /** The column whose filter skips chunks. */
  static final String FIRST_INDEX_COLUMN = getIndexColumnName(0);

  /** A value of {@code type} at byte {@code offset} of each row of {@code source}. */
  record Column(
      ColumnPath path,
      ColumnSource source,
      int offset,
      Datatype type,
      Map<String, String> metadata) {
    static Column ofConstant(ColumnPath path, @Nullable String value) {
      return new Column(path, new ColumnSource.Constant(), 0, new ConstantString(value), Map.of());
    }
  }

  static Table of(
      @Nullable String matchPath,
      RowAxes axes,
      boolean hasRowIndex,
      List<ResolvedDataset> datasets) {
    List<Column> columns = new ArrayList<>();
    if (matchPath != null) {
      columns.add(Column.ofConstant(ColumnPath.ofGenerated(PATH_COLUMN), matchPath));
    }
    for (int axis = 0; hasRowIndex && axis < axes.shape.length; axis++) {
      ColumnPath path = ColumnPath.ofGenerated(getIndexColumnName(axis));
      Map<String, String> metadata =
          ColumnMetadata.withDimensions(Map.of(), List.of(axes.dimensions.get(axis)), List.of());
      columns.add(
          new Column(path, new ColumnSource.RowIndex(axis), 0, IntegerType.INT64, metadata));
    }
    for (ResolvedDataset dataset : datasets) {
      if (dataset instanceof ResolvedDataset.Valid valid) {
        addDatasetColumns(valid, axes, columns);
      } else {
        String reason = ((ResolvedDataset.Unreadable) dataset).reason();
        columns.add(
            new Column(
                dataset.columnPath(),
                new ColumnSource.Unreadable(reason),
                0,
                new Datatype.Opaque(1),
                Map.of(ColumnMetadata.COMMENT, reason)));
      }
    }
    return new Table(matchPath, axes.shape, columns);
  }

  static String getIndexColumnName(int axis) {
    return "index_" + axis;
  }

  private static void addDatasetColumns(
      ResolvedDataset.Valid valid, RowAxes axes, List<Column> columns) {
    ColumnSource source =
        new ColumnSource.DatasetValues(valid.dataset(), axes.mapAxes(valid), valid.isCoordinate());
    long[] innerShape = valid.dataset().getInnerShape(axes.shape.length);
    List<Dimension> arrayDimensions = valid.dimensions().stream().skip(axes.shape.length).toList();
    List<Datatype.Member> members =
        valid.type() instanceof Datatype.Compound compound
            ? compound.members()
            : List.of(new Datatype.Member("", 0, valid.type()));
    for (int i = 0; i < members.size(); i++) {
      Datatype.Member member = members.get(i);
      columns.add(
          new Column(
              valid.type() instanceof Datatype.Compound
                  ? valid.columnPath().resolveMember(member.name())
                  : valid.columnPath(),
              source,
              member.offset(),
              Datatype.Array.createNested(innerShape, valid.type().size(), member.type()),
              ColumnMetadata.withDimensions(
                  valid.metadata().get(i), axes.dimensions, arrayDimensions)));
    }
  }

  long getRowCount() {
    return SizeMath.multiplyAll(rowShape);
  }

  /** Returns the datasets that have every row axis. */
  List<Dataset> getFullDatasets() {
    return columns.stream()
        .map(Column::source)
        .distinct()
        .flatMap(source ->
            source instanceof ColumnSource.DatasetValues values
                    && values.rowAxes.length == rowShape.length
                ? Stream.of(values.dataset)
                : Stream.empty())
        .toList();
  }

  /** Returns the columns in order by a unique ID, also if a dataset is selected twice. */
  Map<String, Column> getColumnsById() {
    Map<String, Column> columnsById = new LinkedHashMap<>();
    for (Column column : columns) {
      String id = column.path.id();
      for (int suffix = 2; columnsById.putIfAbsent(id, column) != null; suffix++) {
        id = column.path.id() + "#" + suffix;
      }
    }
    return columnsById;
  }
}
