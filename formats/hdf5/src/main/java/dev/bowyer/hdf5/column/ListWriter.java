package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Datatype;
import java.util.List;

/** Writes an Arrow list column. */
abstract class ListWriter extends VariableLengthWriter {
  final ColumnWriter elementWriter;

  ListWriter(ColumnWriterFactory factory, Datatype elementType) {
    super(factory);
    elementWriter = factory.createWriter(elementType);
  }

  /** Sums the indirect sizes of {@code count} elements, stopping once it exceeds {@code limit}. */
  final long measureElements(byte[] source, int offset, int stride, int count, long limit) {
    long size = 0;
    for (int i = 0; elementWriter.needsMeasuring() && i < count && size <= limit; i++) {
      size += elementWriter.measureIndirectSize(source, offset + i * stride, limit - size);
    }
    return size;
  }

  @Override
  final List<GrowableBuffer> getBuffers() {
    return List.of(offsetBuffer);
  }

  @Override
  final List<ColumnWriter> getChildWriters() {
    return List.of(elementWriter);
  }
}
