package dev.bowyer.hdf5.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes a column whose Arrow layout has an offset buffer. */
abstract class VariableLengthWriter extends ColumnWriter {
  final GrowableBuffer offsetBuffer;

  VariableLengthWriter(ColumnWriterFactory factory) {
    super(factory);
    offsetBuffer = factory.createBuffer();
    offsetBuffer.reserve(4).putInt(0, 0);
  }

  /** Returns a view for the end offsets of {@code count} new values. Value i uses index 4 * i. */
  final ByteBuffer reserveEndOffsets(int count) {
    return offsetBuffer
        .reserve(4L * (valueCount + count + 1))
        .slice(4 * (valueCount + 1), 4 * count)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  final int getLastEndOffset() {
    return offsetBuffer.reserve(4).getInt(4 * valueCount);
  }
}
