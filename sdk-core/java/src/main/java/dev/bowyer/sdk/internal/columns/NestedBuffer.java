package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.ColumnType;
import dev.bowyer.sdk.Filter;
import org.jspecify.annotations.Nullable;

/** A column of structs, arrays or maps. */
abstract sealed class NestedBuffer extends ColumnBuffer permits ListBuffer, StructBuffer {
  /** A struct's fields, an array's element, or a map's key and value. */
  final ColumnBuffer[] children;

  NestedBuffer(String path, ColumnType type) {
    super(path, type);
    this.children =
        ColumnTypes.getChildren(type).stream()
            .map(child -> ColumnBuffer.create(path + "." + child.name(), child.type()))
            .toArray(ColumnBuffer[]::new);
  }

  /** Starts the value of the current row, and discards an earlier one. */
  void beginValue() {
    truncate(getRowCount());
    markValid();
  }

  /** Ends the value, when {@code writtenCount} children have been written since the last entry. */
  abstract void endValue(int writtenCount);

  @Override
  final void reset(boolean selected, @Nullable Filter filter) {
    for (ColumnBuffer child : children) {
      child.reset(selected, null);
    }
    super.reset(selected, null);
  }

  @Override
  final long getByteCount() {
    long byteCount = (long) getRowCount() * Integer.BYTES;
    for (ColumnBuffer child : children) {
      byteCount += child.getByteCount();
    }
    return byteCount;
  }
}
