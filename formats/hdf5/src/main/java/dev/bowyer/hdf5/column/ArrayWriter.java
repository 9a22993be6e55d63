package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Datatype;
import java.nio.ByteBuffer;

/** Writes fixed-length arrays: an HDF5 array type, or a dataset axis that is not a row axis. */
final class ArrayWriter extends ListWriter {
  private final int length;
  private final int elementStride;

  ArrayWriter(ColumnWriterFactory factory, Datatype.Array type) {
    super(factory, type.elementType());
    length = (int) type.length();
    elementStride = (int) type.stride();
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    ByteBuffer endOffsets = reserveEndOffsets(count);
    for (int i = 0; i < count; i++) {
      endOffsets.putInt(4 * i, elementWriter.valueCount + (i + 1) * length);
    }
    if (stride == length * elementStride) {
      elementWriter.appendValues(source, offset, elementStride, count * length);
    } else {
      for (int i = 0; i < count; i++) {
        elementWriter.appendValues(source, offset + i * stride, elementStride, length);
      }
    }
  }

  @Override
  public boolean needsMeasuring() {
    return elementWriter.needsMeasuring();
  }

  @Override
  public long measureIndirectSize(byte[] source, int offset, long limit) {
    return measureElements(source, offset, elementStride, length, limit);
  }
}
