package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.GlobalHeap;
import dev.bowyer.hdf5.file.SizeMath;
import dev.bowyer.hdf5.file.Slice;
import java.nio.ByteBuffer;

/** Writes variable-length sequences, whose elements are in the global heap. */
final class SequenceWriter extends ListWriter {
  private final GlobalHeap heap;
  private final int storedElementSize;
  private final long arrowElementSize;

  SequenceWriter(ColumnWriterFactory factory, Datatype.Sequence type, GlobalHeap heap) {
    super(factory, type.elementType());
    this.heap = heap;
    storedElementSize = (int) type.elementType().size();
    arrowElementSize = ArrowTypes.getFixedSize(type.elementType());
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    ByteBuffer endOffsets = reserveEndOffsets(count);
    for (int i = 0; i < count; i++) {
      Slice elements = heap.readSequence(source, offset + i * stride, storedElementSize);
      elementWriter.appendValues(
          elements.array(),
          elements.offset(),
          storedElementSize,
          elements.length() / storedElementSize);
      endOffsets.putInt(4 * i, elementWriter.valueCount);
    }
  }

  @Override
  public boolean needsMeasuring() {
    return true;
  }

  @Override
  public long measureIndirectSize(byte[] source, int offset, long limit) {
    Slice elements = heap.readSequence(source, offset, storedElementSize);
    int count = elements.length() / storedElementSize;
    long size = SizeMath.multiply(count, arrowElementSize);
    return size
        + measureElements(
            elements.array(), elements.offset(), storedElementSize, count, limit - size);
  }
}
