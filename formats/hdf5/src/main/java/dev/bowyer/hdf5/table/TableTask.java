package dev.bowyer.hdf5.table;

import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Reads the rows that belong to one byte range of a file, one table at a time. */
final class TableTask extends ReadTask {
  private final Hdf5File file;
  private final FileTables fileTables;
  private final TableOptions options;
  private final ReadRequest request;

  /** Each step opens the scan of one table, or reports a wildcard match that cannot be read. */
  private final Deque<Runnable> pendingSteps = new ArrayDeque<>();

  private final VectorSchemaRoot root;
  private @Nullable TableScan currentScan;

  /** Maps the byte range to the same fraction of all rows, regardless of where they are stored. */
  TableTask(Hdf5File file, FileTables fileTables, TableOptions options, ReadRequest request) {
    this.file = file;
    this.fileTables = fileTables;
    this.options = options;
    this.request = request;
    List<Integer> columnIndices =
        request.columns().stream().map(fileTables::getColumnIndex).toList();
    double totalRowCount =
        fileTables.tables.stream().mapToDouble(table -> (double) table.getRowCount()).sum();
    double startRow = toRowPosition(request.start(), file.getSize(), totalRowCount);
    double endRow = toRowPosition(request.end(), file.getSize(), totalRowCount);
    double precedingRowCount = 0;
    for (Table table : fileTables.tables) {
      double rowCount = (double) table.getRowCount();
      if (table.matchPath() == null
          || !(request.filters().get(Table.PATH_COLUMN) instanceof Filter.Strings pathFilter)
          || pathFilter.allows(table.matchPath())) {
        planScan(
            table,
            columnIndices,
            (startRow - precedingRowCount) / rowCount,
            (endRow - precedingRowCount) / rowCount);
      }
      precedingRowCount += rowCount;
    }
    root =
        VectorSchemaRoot.create(
            new Schema(columnIndices.stream().map(fileTables.schema.getFields()::get).toList()),
            request.allocator());
  }

  private static double toRowPosition(long offset, long fileSize, double totalRowCount) {
    return offset >= fileSize
        ? Double.MAX_VALUE
        : totalRowCount * ((double) offset / (double) fileSize);
  }

  private void planScan(
      Table table, List<Integer> columnIndices, double startFraction, double endFraction) {
    boolean hasRows = table.getRowCount() > 0 && endFraction > 0 && startFraction < 1;
    try {
      Projection projection = new Projection(table, columnIndices);
      if (hasRows) {
        pendingSteps.add(() -> currentScan = openScan(projection, startFraction, endFraction));
      }
    } catch (BadFileException e) {
      if (table.matchPath() == null) {
        throw e;
      }
      // The other matches stay readable, as they are if a filter excludes this one.
      if (hasRows && startFraction <= 0) {
        String reason =
            "Cannot read the rows of %s. %s".formatted(table.matchPath(), e.getMessage());
        pendingSteps.add(() -> request.report().badRecord(0, 0, reason));
      }
    }
  }

  private TableScan openScan(Projection projection, double startFraction, double endFraction) {
    TileGrid tiles = new TileGrid(projection.table);
    RowIndexFilter rowFilter =
        RowIndexFilter.of(
            options.rowIndex() ? request.filters().get(Table.FIRST_INDEX_COLUMN) : null);
    for (Map.Entry<String, Filter> entry : request.filters().entrySet()) {
      if (entry.getValue() instanceof Filter.Integers filter) {
        try (ScanContext context = new ScanContext(file, request.report(), rowFilter, 1)) {
          rowFilter =
              CoordinateFilter.restrictIndices(
                  context,
                  tiles.getFirstAxisRange(startFraction, endFraction),
                  projection.table.columns().get(fileTables.getColumnIndex(entry.getKey())),
                  filter);
        }
      }
    }
    return new TableScan(
        file,
        projection,
        tiles.getRegions(startFraction, endFraction),
        rowFilter,
        /* repairsStrings= */ options.maskAndScale(),
        request);
  }

  @Override
  public @Nullable VectorSchemaRoot next() throws IOException {
    try {
      while (currentScan == null || !currentScan.loadNextRun(root)) {
        closeCurrentScan();
        if (pendingSteps.isEmpty()) {
          return null;
        }
        pendingSteps.remove().run();
        if (currentScan == null) {
          // An empty batch keeps the bad record in order with the rows.
          root.clear();
          return root;
        }
      }
      return root;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private void closeCurrentScan() {
    if (currentScan != null) {
      currentScan.close();
      currentScan = null;
    }
  }

  @Override
  public void close() {
    root.close();
    closeCurrentScan();
  }
}
