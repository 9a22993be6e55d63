package dev.bowyer.sdk.internal.columns;

import dev.bowyer.sdk.ColumnType;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** A column of structs. Its fields have the same row count as the column. */
final class StructBuffer extends NestedBuffer {
  StructBuffer(String path, ColumnType type) {
    super(path, type);
  }

  @Override
  void endValue(int writtenCount) {
    if (writtenCount < children.length) {
      throw ValueCursor.createMissingValueError(children[writtenCount]);
    }
  }

  @Override
  void grow(int capacity) {
    for (ColumnBuffer field : children) {
      field.resize(capacity);
    }
  }

  @Override
  void clearValue() {
    for (ColumnBuffer field : children) {
      field.truncate(getRowCount());
    }
  }

  @Override
  void copyTo(FieldVector vector) {
    try (ArrowBuf validity = vector.getAllocator().buffer(getBitmapLength())) {
      ArrowFieldNode node = new ArrowFieldNode(getRowCount(), writeValidity(validity));
      vector.loadFieldBuffers(node, List.of(validity));
    }
    List<FieldVector> fields = vector.getChildrenFromFields();
    for (int i = 0; i < children.length; i++) {
      children[i].copyTo(fields.get(i));
    }
  }
}
