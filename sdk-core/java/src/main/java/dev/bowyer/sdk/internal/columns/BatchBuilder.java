package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.ReadRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Holds the declared columns, and builds batches of those that a query needs. */
public final class BatchBuilder {
  /** A batch ends at about this size, which bounds memory if rows are large. */
  public static final int MAX_BATCH_BYTES = 8 << 20;

  private final List<ColumnType.Field> fields = new ArrayList<>();
  private final List<ColumnBuffer> declaredColumns = new ArrayList<>();
  private final RowPosition position = new RowPosition();
  private ColumnBuffer[] columns = {};
  private ColumnBuffer[] storedColumns = {};
  private ColumnBuffer[] filteredColumns = {};

  /** The stored columns that are not a {@link FixedWidthBuffer}. */
  private ColumnBuffer[] measuredColumns = {};

  /** The minimum capacity of the stored columns. */
  private int capacity = ColumnBuffer.INITIAL_CAPACITY;

  /** Adds a column, which the caller has {@linkplain ColumnTypes#validate validated}. */
  public ColumnBuffer declare(ColumnType.Field field) {
    ColumnBuffer column = ColumnBuffer.create(field.name(), field.type());
    fields.add(field);
    declaredColumns.add(column);
    return column;
  }

  public List<ColumnType.Field> getFields() {
    return fields;
  }

  /** Prepares for a range, and returns an empty batch with its columns. The caller closes it. */
  public VectorSchemaRoot reset(ReadRequest request) {
    List<ColumnType.Field> storedFields = reset(request.columns(), request.filters());
    return VectorSchemaRoot.create(ColumnTypes.toArrowSchema(storedFields), request.allocator());
  }

  /** Prepares for a range, and returns the columns that its batches have. */
  public List<ColumnType.Field> reset(List<String> selectedNames, Map<String, Filter> filters) {
    truncate(0);
    Set<String> selected = new HashSet<>(selectedNames);
    List<ColumnType.Field> storedFields = new ArrayList<>();
    columns = declaredColumns.toArray(ColumnBuffer[]::new);
    for (int i = 0; i < columns.length; i++) {
      String name = columns[i].path;
      columns[i].setPosition(new RowPosition());
      columns[i].reset(selected.contains(name), filters.get(name));
      if (columns[i].isStored()) {
        columns[i].setPosition(position);
        storedFields.add(fields.get(i));
      }
    }
    storedColumns = selectColumns(columns, ColumnBuffer::isStored);
    filteredColumns = selectColumns(columns, ColumnBuffer::isFiltered);
    measuredColumns = selectColumns(storedColumns, column -> !(column instanceof FixedWidthBuffer));
    ensureCapacity();
    return storedFields;
  }

  /** Adds the current row if it matches the filters, and otherwise discards it. */
  public void endRow() {
    for (ColumnBuffer column : filteredColumns) {
      if (!column.isValid() || !column.valueMatchesFilter()) {
        discardCurrentRow();
        return;
      }
    }
    if (++position.rowCount == capacity) {
      capacity = Math.multiplyExact(capacity, 2);
      ensureCapacity();
    }
    for (ColumnBuffer column : measuredColumns) {
      column.clearValue();
    }
    position.hasValues = false;
  }

  public int getRowCount() {
    return position.rowCount;
  }

  /** Returns the approximate number of heap bytes of the completed rows. */
  public long getByteCount() {
    long byteCount =
        (long) getRowCount() * Long.BYTES * (storedColumns.length - measuredColumns.length);
    for (ColumnBuffer column : measuredColumns) {
      byteCount += column.getByteCount();
    }
    return byteCount;
  }

  public void discardCurrentRow() {
    if (position.hasValues) {
      truncate(position.rowCount);
    }
  }

  public void truncate(int newRowCount) {
    for (ColumnBuffer column : storedColumns) {
      column.clearValidity(newRowCount);
    }
    position.rowCount = newRowCount;
    position.hasValues = false;
    for (ColumnBuffer column : measuredColumns) {
      column.clearValue();
    }
  }

  /** Moves the completed rows to {@code batch}, and discards the current row. */
  public void flushTo(VectorSchemaRoot batch) {
    discardCurrentRow();
    for (int i = 0; i < storedColumns.length; i++) {
      storedColumns[i].copyTo(batch.getVector(i));
    }
    batch.setRowCount(position.rowCount);
    truncate(0);
  }

  ColumnBuffer[] getColumns() {
    return columns;
  }

  private void ensureCapacity() {
    for (ColumnBuffer column : storedColumns) {
      if (column.getCapacity() < capacity) {
        column.resize(capacity);
      }
    }
  }

  private static ColumnBuffer[] selectColumns(
      ColumnBuffer[] candidates, Predicate<ColumnBuffer> predicate) {
    return Arrays.stream(candidates).filter(predicate).toArray(ColumnBuffer[]::new);
  }
}
