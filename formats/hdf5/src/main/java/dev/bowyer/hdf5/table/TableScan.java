package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.column.ColumnWriter;
import dev.bowyer.hdf5.column.ColumnWriterFactory;
import dev.bowyer.hdf5.column.Utf16String;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Slice;
import dev.bowyer.hdf5.filter.ScratchBuffer;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.ReadRequest;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Reads the regions of one table that belong to a task, one batch at a time. */
final class TableScan implements AutoCloseable {
  /** Small enough that a batch stays in the CPU cache until Spark has consumed it. */
  private static final long TARGET_BATCH_BYTES = 2 << 20;

  /** A row source and the rows that it returned for the current batch. */
  private static final class SourceState {
    final RowSource source;
    final String name;
    Slice rows = Slice.EMPTY;
    int stride;

    SourceState(RowSource source, String name) {
      this.source = source;
      this.name = name;
    }
  }

  private record OutputColumn(SourceState input, int offsetInRow, ColumnWriter writer) {
    int getValueOffset(int row) {
      return input.rows.offset() + row * input.stride + offsetInRow;
    }
  }

  private final Projection projection;
  private final ScanContext context;
  private final ColumnWriterFactory writerFactory;
  private final Map<ColumnSource, SourceState> sourceStates = new LinkedHashMap<>();
  private final List<OutputColumn> columns;
  private final long maxBatchRowCount;
  private List<OutputColumn> measuredColumns;

  private final Iterator<Hyperslab> regions;
  private Iterator<Hyperslab> selectedRanges = Collections.emptyIterator();
  private Iterator<Hyperslab> batches = Collections.emptyIterator();
  private Hyperslab batch = Hyperslab.ofShape(new long[] {0});
  private CorruptRows corruptRows;

  /** The index within {@link #batch} of the first row that is neither returned nor reported. */
  private int nextRow;

  TableScan(
      Hdf5File file,
      Projection projection,
      Iterator<Hyperslab> regions,
      RowIndexFilter rowFilter,
      boolean repairsStrings,
      ReadRequest request) {
    this.projection = projection;
    this.regions = regions;
    int sourceCount =
        (int) projection.columns.stream().map(Table.Column::source).distinct().count();
    context = new ScanContext(file, request.report(), rowFilter, sourceCount);
    writerFactory = new ColumnWriterFactory(file, request.allocator(), repairsStrings);
    columns =
        projection.columns.stream()
            .map(column ->
                new OutputColumn(
                    sourceStates.computeIfAbsent(column.source(), this::openSource),
                    column.offset(),
                    writerFactory.createWriter(column.type())))
            .toList();
    measuredColumns = findMeasuredColumns();
    maxBatchRowCount =
        Math.max(
            1, Math.min(request.batchSize(), TARGET_BATCH_BYTES / Math.max(1, projection.rowSize)));
    corruptRows = new CorruptRows(batch, rowFilter);
  }

  private SourceState openSource(ColumnSource source) {
    if (source instanceof ColumnSource.DatasetValues values) {
      return new SourceState(openDataset(values.dataset, values.rowAxes), values.dataset.path());
    } else if (source instanceof ColumnSource.RowIndex index) {
      return new SourceState(
          new RowSource.RowIndex(index.axis(), new ScratchBuffer()),
          Table.getIndexColumnName(index.axis()));
    }
    return new SourceState(new RowSource.Empty(), "a constant");
  }

  private RowSource openDataset(Dataset dataset, int[] rowAxes) {
    long[] rowShape = projection.table.rowShape();
    if (dataset.source() != null
        && (dataset.type() instanceof Utf16String || dataset.getRank() == 0)) {
      return new CharMatrixRowSource(context, dataset.source(), rowShape);
    }
    return rowAxes.length == 0 || rowAxes.length == rowShape.length
        ? RowSource.open(context, dataset, rowAxes.length)
        : new BroadcastRowSource(context, dataset, rowAxes, rowShape);
  }

  private List<OutputColumn> findMeasuredColumns() {
    return columns.stream().filter(column -> column.writer.needsMeasuring()).toList();
  }

  /**
   * Loads the next run of valid rows into {@code root}, or reports the next run of corrupt rows and
   * loads no rows. Returns false at the end of the scan.
   */
  boolean loadNextRun(VectorSchemaRoot root) {
    if (nextRow == batch.getElementCount() && !readNextBatch()) {
      return false;
    }
    int rowCount = appendRun();
    nextRow = rowCount > 0 ? nextRow + rowCount : corruptRows.reportRun(nextRow, context.report);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).writer.flushTo(root.getVector(i));
    }
    root.setRowCount(rowCount);
    return true;
  }

  /** Appends the run of valid rows that starts at {@link #nextRow}, and returns its length. */
  private int appendRun() {
    int rowCount = findRunEnd() - nextRow;
    try {
      for (int i = 0; rowCount > 0 && i < columns.size(); i++) {
        OutputColumn column = columns.get(i);
        column.writer.appendValues(
            column.input.rows.array(),
            column.getValueOffset(nextRow),
            column.input.stride,
            rowCount);
      }
      return rowCount;
    } catch (BadFileException e) {
      // A value is not convertible. From now on its column is measured, which finds the row.
      int previousCount = measuredColumns.size();
      measuredColumns = findMeasuredColumns();
      if (measuredColumns.size() == previousCount) {
        throw e;
      }
      columns.forEach(column -> column.writer.discardValues());
      return appendRun();
    }
  }

  private boolean readNextBatch() {
    while (!batches.hasNext()) {
      if (selectedRanges.hasNext()) {
        batches = selectedRanges.next().split(maxBatchRowCount);
      } else if (regions.hasNext()) {
        Hyperslab region = regions.next();
        selectedRanges = context.rowFilter.selectRanges(region).iterator();
        sourceStates.values().forEach(state -> state.source.startRegion(region));
      } else {
        return false;
      }
    }
    batch = batches.next();
    corruptRows = new CorruptRows(batch, context.rowFilter);
    nextRow = 0;
    for (SourceState state : sourceStates.values()) {
      state.rows = state.source.readRows(batch, corruptRows);
      state.stride = state.source.getStride();
    }
    return true;
  }

  /**
   * Returns the end of the run of valid rows that starts at {@link #nextRow}. The run also ends
   * once its indirect data reaches {@link #TARGET_BATCH_BYTES}.
   */
  private int findRunEnd() {
    int maxEnd = corruptRows.findNextRow(nextRow);
    if (measuredColumns.isEmpty()) {
      return maxEnd;
    }
    long totalSize = 0;
    int end = nextRow;
    while (end < maxEnd && totalSize < TARGET_BATCH_BYTES) {
      long size = measureIndirectSize(end);
      if (size < 0) {
        break;
      }
      totalSize += size;
      end++;
    }
    return end;
  }

  /** Returns the size of the indirect data of {@code row}, or -1 after marking the row corrupt. */
  private long measureIndirectSize(int row) {
    long size = 0;
    long limit =
        Projection.MAX_ROW_SIZE - Math.min(projection.fixedRowSize, Projection.MAX_ROW_SIZE);
    for (OutputColumn column : measuredColumns) {
      try {
        size +=
            column.writer.measureIndirectSize(
                column.input.rows.array(), column.getValueOffset(row), limit - size);
        if (size > limit) {
          throw new BadFileException(
              "The row has at least %d bytes, which exceeds the limit of 64 MiB."
                  .formatted(projection.fixedRowSize + size));
        }
      } catch (BadFileException e) {
        String coordinates = Hyperslab.formatCoordinates(batch.toCoordinates(row));
        corruptRows.addRow(
            row,
            0,
            0,
            "Cannot read row %s of %s. %s"
                .formatted(coordinates, column.input.name, e.getMessage()));
        return -1;
      }
    }
    return size;
  }

  @Override
  public void close() {
    writerFactory.close();
    context.close();
  }
}
