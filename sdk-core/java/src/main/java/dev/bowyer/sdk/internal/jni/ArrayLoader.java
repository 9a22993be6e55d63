package dev.bowyer.sdk.internal.jni;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BufferLayout.BufferType;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Points a vector at an {@code ArrowArray} of the C Data Interface, whose producer keeps ownership.
 *
 * <p>Arrow's own importer takes ownership of each buffer, and allocates a validity bitmap for each
 * column that has no nulls. That costs nearly as much as decoding the batch.
 */
final class ArrayLoader {
  /** The size of an {@code ArrowArray} in bytes. */
  static final int STRUCT_SIZE = 80;

  // The offsets of the fields of an ArrowArray, each of which has 64 bits.
  private static final int LENGTH = 0;
  private static final int NULL_COUNT = 8;
  private static final int BUFFER_COUNT = 24;
  private static final int BUFFERS = 40;
  private static final int CHILDREN = 48;

  private static final int VIEW_BIT_WIDTH = 128;

  /** The validity bitmap of any array of up to 262,144 rows that has no nulls. */
  private static final ByteBuffer ALL_VALID = ByteBuffer.allocateDirect(32 << 10);

  static {
    while (ALL_VALID.hasRemaining()) {
      ALL_VALID.putLong(-1);
    }
  }

  /** Arrow's {@code BufferLayout} stores the width in a short, which overflows at 4,096 bytes. */
  private record Layout(BufferType type, long bitWidth) {}

  private final FieldVector vector;
  private final List<Layout> layouts;
  private final List<ArrayLoader> children;

  ArrayLoader(FieldVector vector) {
    this.vector = vector;
    this.layouts = getLayouts(vector.getField());
    this.children = vector.getChildrenFromFields().stream().map(ArrayLoader::new).toList();
  }

  /** Loads the array at {@code arrayAddress}, which has the vector's type and an offset of 0. */
  void load(long arrayAddress) {
    for (int i = 0; i < children.size(); i++) {
      children.get(i).load(readElement(readLong(arrayAddress, CHILDREN), i));
    }
    long rowCount = readLong(arrayAddress, LENGTH);
    long bufferAddresses = readLong(arrayAddress, BUFFERS);
    List<ArrowBuf> buffers = new ArrayList<>(layouts.size());
    long valueCount = rowCount;
    for (Layout layout : layouts) {
      long address = readElement(bufferAddresses, buffers.size());
      long size = (valueCount * layout.bitWidth() + 7) / 8;
      if (layout.type() == BufferType.OFFSET && rowCount > 0) {
        valueCount =
            layout.bitWidth() == Long.SIZE
                ? readLong(address, size)
                : MemoryUtil.getInt(address + size);
        size += layout.bitWidth() / 8;
      } else if (address == 0) {
        address = MemoryUtil.getByteBufferAddress(ALL_VALID);
        // For more rows, Arrow receives an empty bitmap and allocates its own.
        size = size <= ALL_VALID.capacity() ? size : 0;
      }
      buffers.add(wrapBuffer(address, size));
    }
    if (vector instanceof BaseVariableWidthViewVector) {
      // The last buffer has the sizes of the variadic data buffers.
      int lastIndex = (int) readLong(arrayAddress, BUFFER_COUNT) - 1;
      long sizes = readElement(bufferAddresses, lastIndex);
      for (int i = layouts.size(); i < lastIndex; i++) {
        long size = readElement(sizes, i - layouts.size());
        buffers.add(wrapBuffer(readElement(bufferAddresses, i), size));
      }
    }
    long nullCount = readLong(arrayAddress, NULL_COUNT);
    vector.loadFieldBuffers(new ArrowFieldNode(rowCount, nullCount), buffers);
  }

  private static List<Layout> getLayouts(Field field) {
    ArrowType type = field.getType();
    Layout validity = new Layout(BufferType.VALIDITY, 1);
    return switch (type.getTypeID()) {
      case FixedSizeBinary -> {
        long byteWidth = ((ArrowType.FixedSizeBinary) type).getByteWidth();
        yield List.of(validity, new Layout(BufferType.DATA, byteWidth * Byte.SIZE));
      }
      case Utf8View, BinaryView -> List.of(validity, new Layout(BufferType.VIEWS, VIEW_BIT_WIDTH));
      // Unlike other offset buffers, theirs have no entry for the end of the last row.
      case ListView, LargeListView, Union ->
          throw new UnsupportedOperationException(
              "Cannot load field %s of type %s. Give it another type in the decoder's schema."
                  .formatted(field.getName(), type));
      default ->
          TypeLayout.getTypeLayout(type).getBufferLayouts().stream()
              .map(layout -> new Layout(layout.getType(), layout.getTypeBitWidth()))
              .toList();
    };
  }

  private static ArrowBuf wrapBuffer(long address, long size) {
    return new ArrowBuf(ReferenceManager.NO_OP, null, size, address);
  }

  private static long readLong(long address, long offset) {
    return MemoryUtil.getLong(address + offset);
  }

  private static long readElement(long address, int index) {
    return readLong(address, (long) Long.BYTES * index);
  }
}
