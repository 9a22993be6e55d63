package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.ColumnType;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * A column of arrays or maps. A row of its children is an entry: an element, or a key and value.
 */
final class ListBuffer extends NestedBuffer {
  private final boolean isMap;

  /** The required number of entries, or -1. */
  private final int fixedLength;

  private int[] offsets = new int[INITIAL_CAPACITY + 1];

  /** The number of entries of the current value, even if the column is not stored. */
  private long length;

  ListBuffer(String path, ColumnType type) {
    super(path, type);
    this.isMap = type instanceof ColumnType.MapType;
    this.fixedLength = type instanceof ColumnType.ArrayType array ? array.length().orElse(-1) : -1;
  }

  @Override
  void beginValue() {
    super.beginValue();
    length = 0;
  }

  /** Adds the current values of the children as an entry. */
  void endEntry() {
    length++;
    if (isStored()) {
      for (ColumnBuffer child : children) {
        child.endRow();
      }
      offsets[getRowCount() + 1]++;
    }
  }

  boolean isMap() {
    return isMap;
  }

  @Override
  void endValue(int writtenCount) {
    if (writtenCount == children.length) {
      endEntry();
    } else if (writtenCount > 0) {
      throw ValueCursor.createMissingValueError(children[writtenCount]);
    }
    if (fixedLength >= 0 && length != fixedLength) {
      throw createValueError("has " + length + " elements, and its type has " + fixedLength);
    }
  }

  @Override
  void grow(int capacity) {
    offsets = Arrays.copyOf(offsets, capacity + 1);
  }

  @Override
  void clearValue() {
    offsets[getRowCount() + 1] = offsets[getRowCount()];
    for (ColumnBuffer child : children) {
      child.truncate(offsets[getRowCount()]);
    }
  }

  @Override
  void copyTo(FieldVector vector) {
    try (ArrowBuf validity = vector.getAllocator().buffer(getBitmapLength());
        ArrowBuf offsetBuffer =
            vector.getAllocator().buffer((getRowCount() + 1L) * Integer.BYTES)) {
      writeOffsets(offsetBuffer, offsets);
      ArrowFieldNode node = new ArrowFieldNode(getRowCount(), writeValidity(validity));
      vector.loadFieldBuffers(node, List.of(validity, offsetBuffer));
    }
    List<FieldVector> targets = vector.getChildrenFromFields();
    if (isMap) {
      // For a null count of 0 and an empty bitmap, Arrow marks every entry as valid.
      FieldVector entries = targets.get(0);
      entries.loadFieldBuffers(
          new ArrowFieldNode(offsets[getRowCount()], 0), List.of(vector.getAllocator().getEmpty()));
      targets = entries.getChildrenFromFields();
    }
    for (int i = 0; i < children.length; i++) {
      children[i].copyTo(targets.get(i));
    }
  }
}
